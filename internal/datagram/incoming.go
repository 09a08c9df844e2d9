package datagram

import (
	"bytes"
	"cmp"
	"slices"
)

// maxEarly bounds the spans that wait for a gap before them to be filled.
const maxEarly = 32

// incoming puts the peer's stream together.
type incoming struct {
	received uint64 // all before this offset has been delivered
	early    []span // by offset
}

type span struct {
	offset uint64
	bytes  []byte
}

func (s span) end() uint64 { return s.offset + uint64(len(s.bytes)) }

func (s span) covers(other span) bool { return s.offset <= other.offset && other.end() <= s.end() }

// add delivers all that a span lets follow on, and does not keep its bytes.
func (in *incoming) add(s span, to Host) {
	if s.offset > in.received {
		in.keep(s)
		return
	}
	in.deliver(s, to)
	for len(in.early) > 0 && in.early[0].offset <= in.received {
		in.deliver(in.early[0], to)
		in.early = slices.Delete(in.early, 0, 1)
	}
}

func (in *incoming) deliver(s span, to Host) {
	if s.end() > in.received {
		fresh := s.bytes[in.received-s.offset:]
		in.received = s.end()
		to.Receive(fresh)
	}
}

// keep may drop a span, since the sender repeats all that is not acknowledged.
func (in *incoming) keep(s span) {
	if s.offset-in.received > reach || slices.ContainsFunc(in.early, func(kept span) bool { return kept.covers(s) }) {
		return
	}
	in.early = slices.DeleteFunc(in.early, s.covers)
	at, _ := slices.BinarySearchFunc(in.early, s, func(a, b span) int { return cmp.Compare(a.offset, b.offset) })
	if at < maxEarly {
		in.early = slices.Insert(in.early[:min(len(in.early), maxEarly-1)], at, span{s.offset, bytes.Clone(s.bytes)})
	}
}
