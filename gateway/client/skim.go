package client

import (
	"encoding/binary"
	"errors"
)

// The blocks of a snapshot, as its first byte lists them.
const (
	blockFresh = 1 << iota
	blockLeaves
	blockEnters
	blockOwn
)

var errShortSnapshot = errors.New("it is cut short")

// skimmer steps over the fields of a snapshot.
type skimmer struct {
	rest []byte
	bad  bool
}

// skim appends a snapshot less all that [State.SelfOnly] leaves out.
func skim(dst, snapshot []byte) ([]byte, error) {
	if len(snapshot) == 0 {
		return dst, errShortSnapshot
	}
	has, k := snapshot[0], skimmer{rest: snapshot[1:]}
	kept := has & (blockFresh | blockOwn)
	if has&blockFresh != 0 {
		kept |= has & blockEnters
	}
	dst = binary.AppendUvarint(append(dst, kept), k.number())
	if kept != 0 {
		dst = k.keepOwn(dst, has)
	}
	if k.bad {
		return dst, errShortSnapshot
	}
	return dst, nil
}

func (k *skimmer) keepOwn(dst []byte, has byte) []byte {
	if has&blockLeaves != 0 {
		k.numbers(k.number())
	}
	if has&blockEnters != 0 {
		for i, count := uint64(0), k.number(); i < count && !k.bad; i++ {
			record := k.rest
			k.numbers(6) // the id, the position and the step
			k.skip(1)    // the facing
			if k.parts(); i == 0 && has&blockFresh != 0 {
				dst = append(append(dst, 1), k.since(record)...)
			}
		}
	}
	if has&blockOwn != 0 {
		own := k.rest
		k.parts()
		dst = append(dst, k.since(own)...)
	}
	return dst
}

func (k *skimmer) since(earlier []byte) []byte { return earlier[:len(earlier)-len(k.rest)] }

func (k *skimmer) skip(size uint64) {
	if k.bad = k.bad || size > uint64(len(k.rest)); !k.bad {
		k.rest = k.rest[size:]
	}
}

func (k *skimmer) number() uint64 {
	value, size := binary.Uvarint(k.rest)
	k.bad = k.bad || size <= 0
	k.skip(uint64(size))
	return value
}

func (k *skimmer) numbers(count uint64) {
	for ; count > 0 && !k.bad; count-- {
		k.number()
	}
}

func (k *skimmer) parts() {
	for count := k.number(); count > 0 && !k.bad; count-- {
		k.number()
		k.skip(max(k.number(), 1) - 1)
	}
}
