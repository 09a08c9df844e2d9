package datagram

import (
	"cmp"
	"time"
)

const (
	// maxPayload leaves room for the kind and two offsets.
	maxPayload = 1160
	// window is what one flush can carry, in four datagrams.
	window = 4 * maxPayload
	// reach is how far datagrams may run ahead of what is acknowledged.
	reach = 32 << 10

	// A flush that follows another more closely than this repeats nothing. What one flush cannot carry goes on
	// at this pace, so that a region is out of the way before the next snapshot.
	repeatPause = 10 * time.Millisecond
	// With no flush to ride on, urgent bytes are repeated after firstRepeat, and then ever more rarely. The
	// others wait for slowRepeat, because the next move or snapshot and the acknowledgement come sooner.
	firstRepeat = 25 * time.Millisecond
	slowRepeat  = 150 * time.Millisecond
	// On a line that loses datagrams, new bytes are sent again this soon, so that a loss is mended before the next snapshot.
	copyPause = 15 * time.Millisecond
	// stalled is how long datagrams may go with nothing acknowledged before they are given up.
	stalled = 500 * time.Millisecond

	keptBuffer = 2 * window // a larger one is let go once it is empty
)

// outgoing keeps our stream until the peer has it, and chooses what each carrier takes.
type outgoing struct {
	bytes []byte
	// Each offset is the end of what has been...
	acked   uint64 // acknowledged, or left to the connection alone. Bytes begins here
	sent    uint64 // put in a datagram
	twice   uint64 // put in two
	carried uint64 // given to the connection
	flushed uint64 // seen by a flush
	urgent  uint64 // written with a frame that somebody waits for

	progressed, repeated, rewound, repeatAt Time
	pause                                   time.Duration // before the next repeat of urgent bytes
	copyAt                                  Time          // of what has gone only once; 0 if no copy is due
}

func (o *outgoing) end() uint64 { return o.acked + uint64(len(o.bytes)) }

func (o *outgoing) between(from, to uint64) []byte { return o.bytes[from-o.acked : to-o.acked] }

func (o *outgoing) write(frames []byte, urgent bool) {
	o.bytes = append(o.bytes, frames...)
	if urgent {
		o.urgent, o.pause = o.end(), firstRepeat
	}
}

func (o *outgoing) acknowledge(offset uint64, now Time) {
	if offset <= o.acked {
		return
	}
	if rest := o.bytes[offset-o.acked:]; len(rest) > reach {
		o.bytes = rest // or a peer could have a whole backlog moved for each byte
	} else {
		o.bytes = o.bytes[:copy(o.bytes, rest)]
	}
	if len(o.bytes) == 0 && cap(o.bytes) > keptBuffer {
		o.bytes = nil
	}
	o.acked, o.progressed = offset, now
	o.sent, o.carried, o.flushed = max(o.sent, offset), max(o.carried, offset), max(o.flushed, offset)
	o.twice = max(o.twice, offset)
}

// waits says whether bytes that have gone out lack their acknowledgement.
func (o *outgoing) waits() bool { return o.acked < o.flushed }

func (o *outgoing) hasStalled(now Time) bool { return o.waits() && now >= o.progressed+stalled }

// wantsAck says whether the peer should acknowledge without waiting for a datagram of its own.
func (o *outgoing) wantsAck() bool { return o.acked < o.urgent || len(o.bytes) > window/2 }

func (o *outgoing) next() Time {
	if !o.waits() {
		return Never
	}
	if o.isBehind() {
		return min(o.repeated+repeatPause, o.progressed+stalled)
	}
	return min(o.repeatAt, cmp.Or(o.copyAt, Never), o.progressed+stalled)
}

// isBehind says whether datagrams have yet to carry some bytes, or to repeat more than one flush can.
func (o *outgoing) isBehind() bool {
	return min(o.sent, o.twice+window) < min(o.flushed, o.acked+reach)
}

// choose returns the bytes for this flush's datagrams, and how far the connection must have carried the stream.
func (o *outgoing) choose(now Time, lossy bool) (chosen span, carry uint64) {
	end := o.end()
	if end == o.flushed && now < o.next() {
		return span{offset: end}, o.carried
	}
	o.copyAt = 0
	switch {
	case end == o.flushed && now < o.next(): // only the copy was due
		return span{o.twice, o.between(o.twice, o.sent)}, o.carried
	case end > o.flushed && lossy:
		o.copyAt = now + copyPause
	}
	from, limit := o.sent, min(end, o.acked+reach)
	if !o.waits() || now >= o.repeated+repeatPause {
		o.beginRepeat(now)
		// It takes as much that is old as fits, and passes over nothing that has gone only once.
		from = min(o.twice, max(limit, o.acked+window)-window)
		o.twice = max(o.twice, min(o.sent, from+window))
	} else if o.urgent > o.flushed {
		o.repeatAt = min(o.repeatAt, now+firstRepeat)
	}
	to := min(limit, from+window)
	o.sent, o.flushed = max(o.sent, to), end
	switch {
	case o.sent < end:
		carry = end
	case len(o.bytes) > window:
		carry = end - window
	}
	return span{from, o.between(from, to)}, carry
}

func (o *outgoing) beginRepeat(now Time) {
	if !o.waits() {
		o.progressed = now
	}
	if now >= max(o.progressed, o.rewound)+slowRepeat {
		o.sent, o.twice, o.rewound = o.acked, o.acked, now // the peer lacks something that is too old to be repeated
	}
	if now >= o.progressed+stalled/2 && o.urgent <= o.acked {
		o.urgent, o.pause = o.end(), firstRepeat // or two lost acknowledgements would pass for a stall
	}
	if o.isBehind() {
		o.pause = firstRepeat
	}
	o.repeated, o.repeatAt = now, now+slowRepeat
	if o.wantsAck() {
		o.pause = max(o.pause, firstRepeat)
		o.repeatAt = now + o.pause
		o.pause = min(2*o.pause, slowRepeat)
	}
}
