package sessions

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
)

const (
	maxUnencoded = 4096 // messages that wait for one connection's next flush
	leastOutbox  = 1152 // no power of two, whose starts would all fall in the same few sets of the cache
	// A write that outgrows its buffer takes a spare one until the flush, so that a tick need not allocate.
	spareOutboxes, spareOutbox = 32, 8 << 10
	keptOutbox                 = 32 << 10 // a larger buffer is let go once it is little used
	reasonBehind               = "Your connection has fallen too far behind."
)

// outbox is what waits for a connection's next flush. Messages are encoded
// then, off the tick, and spliced between the bytes that were written around them.
type outbox struct {
	bytes       []byte
	messages    []unencoded
	sharedBytes int // bytes of the frames among the messages
	backlog     int
	usesSpare   bool // bytes is a spare
	woken       bool
	closing     bool
	overrun     bool // for good: nothing may follow the gap but the reason for closing
	news        heldNews
	// A snapshot touches only what is above.
	held  []heldFrame
	first [1]unencoded // holds messages until there is a second, so that a tick need not allocate
}

type unencoded struct {
	at      int // in bytes
	message wire.Message
	frames  []byte                  // in place of a message
	answers requestapi.AnswerHeader // goes first, unless its id is 0
	request wire.Opcode             // that the message answers, or 0
}

func (c *Conn) send(message wire.Message) { c.queue(unencoded{message: message}, atOnce) }

// sendShared queues frames without copying them, so that what is large and rare does not size the buffer.
func (c *Conn) sendShared(frames []byte) { c.queue(unencoded{frames: frames}, atOnce) }

// sendAnswer copies the answer's frame.
func (c *Conn) sendAnswer(header requestapi.AnswerHeader, request wire.Opcode, a answer) {
	if a.message != nil {
		c.queue(unencoded{message: a.message, answers: header, request: request}, atOnce)
		return
	}
	c.supersede(a.frame)
	var room [16]byte
	head := appendAnswerHeader(room[:0], header)
	if len(a.frame) > spareOutbox {
		c.sendShared(slices.Concat(head, a.frame))
	} else {
		c.write(head, a.frame, atOnce)
	}
}

func (c *Conn) queue(waiting unencoded, when urgency) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.accepts(len(waiting.frames), when) {
		waiting.at = len(c.out.bytes)
		if c.out.messages == nil {
			c.out.messages = c.out.first[:0]
		}
		c.out.messages = append(c.out.messages, waiting)
		c.out.sharedBytes += len(waiting.frames)
	}
}

func (out *outbox) unsent() int { return out.backlog + out.sharedBytes + len(out.bytes) }

func (c *Conn) write(head, tail []byte, when urgency) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.accepts(len(head)+len(tail), when) {
		return
	}
	out := &c.out
	if size := len(out.bytes) + len(head) + len(tail); size > cap(out.bytes) && size <= spareOutbox {
		select {
		case spare := <-c.gateway.spares:
			out.bytes, out.usesSpare = append(spare, out.bytes...), true
		default:
		}
	}
	out.bytes = append(append(out.bytes, head...), tail...)
}

// returnSpare gives the gateway a spare for the one that was taken, which may have been outgrown too.
func (c *Conn) returnSpare() {
	if out := &c.out; out.usesSpare {
		if cap(out.bytes) != spareOutbox {
			out.bytes = make([]byte, 0, spareOutbox)
		}
		c.gateway.spares <- out.bytes[:0]
		out.bytes, out.usesSpare = nil, false
	}
}

// accepts wakes the transport, unless the new output can wait. That either sends it or, past the limit, drops the client.
func (c *Conn) accepts(size int, when urgency) bool {
	out := &c.out
	if out.closing || out.overrun {
		return false
	}
	out.overrun = out.unsent()+size > c.gateway.Limits().MaxBacklog || len(out.messages) >= maxUnencoded
	if when == atOnce || out.overrun || !c.holdsNews(size) {
		c.wake()
	}
	return !out.overrun
}

// unsent returns how many encoded bytes the client has yet to be sent.
func (c *Conn) unsent() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.out.unsent()
}

// behind says whether snapshots should be skipped for now.
func (c *Conn) behind() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	behind := c.out.unsent() >= c.gateway.Limits().SkipBacklog
	if behind {
		c.wake() // to learn the backlog anew
	}
	return behind
}

// finish has the transport close the connection, after a last message if there is one.
func (c *Conn) finish(last wire.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.out.closing && last != nil {
		c.out.messages = append(c.out.messages, unencoded{at: len(c.out.bytes), message: last})
	}
	c.out.closing = true
	c.wake()
}

func (c *Conn) closing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.out.closing
}

func (c *Conn) wake() {
	if !c.out.woken {
		c.out.woken = true
		c.link.Wake()
	}
}

func (c *Conn) setBacklog(backlog int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.backlog = backlog
	if len(c.out.held) > 0 {
		c.wake()
	}
}

// Flush appends the frames that wait, for one write. Backlog is the number of
// bytes that the transport took earlier and has not yet written. If last is
// set, the transport writes what it can and then closes the connection.
func (c *Conn) Flush(dst []byte, backlog int) (frames []byte, last bool) {
	start := len(dst)
	backlog = c.withUnacknowledged(backlog)
	c.mu.Lock()
	out := &c.out
	out.backlog = backlog
	if len(out.held) > 0 && !c.congested() {
		c.releaseHeld()
	}
	bytes, messages, overrun, last := out.bytes, out.messages, out.overrun, out.closing
	only := out.first
	if len(messages) == 1 && &messages[0] == &out.first[0] {
		messages = only[:]
	}
	out.woken, out.first, out.news.waits = last, [1]unencoded{}, false
	dst, out.bytes, out.messages, out.sharedBytes = append(dst, bytes...), bytes[:0], nil, 0
	c.returnSpare()
	// The buffer is sized here, ahead of need, so that a tick does not have to grow it.
	if room := cap(out.bytes); room < min(2*len(bytes), len(bytes)+keptOutbox/2) || room < leastOutbox || room > keptOutbox && room > 32*len(bytes) {
		out.bytes = make([]byte, 0, max(leastOutbox, min(4*len(bytes), len(bytes)+keptOutbox)))
	}
	c.mu.Unlock()
	if len(messages) > 0 {
		// Encoding must not hold up a tick that writes here, so it works on the copy.
		copied := len(dst)
		dst = c.splice(dst, dst[start:], messages, copied+c.gateway.Limits().MaxBacklog-backlog)
		dst = append(dst[:start], dst[copied:]...)
	}
	if c.echoes.due && !last && !overrun {
		dst = c.appendRoundTripProbe(dst)
	}
	if overrun || backlog+len(dst)-start > c.gateway.Limits().MaxBacklog {
		c.Expel(wire.ClosedLimit, reasonBehind)
	}
	c.gateway.Stats.BytesOut.Add(uint64(len(dst) - start))
	if c.datagrams != nil && !c.released {
		dst = c.datagrams.flush(dst, start, last)
	}
	return dst, last
}

// splice stops encoding once dst is longer than limit, since the client is then dropped.
func (c *Conn) splice(dst, bytes []byte, messages []unencoded, limit int) []byte {
	copied := 0
	for _, waiting := range messages {
		if _, farewell := waiting.message.(wire.Closed); len(dst) > limit && !farewell {
			bytes = bytes[:copied]
			continue
		}
		upTo := min(waiting.at, len(bytes))
		dst, copied = append(dst, bytes[copied:upTo]...), upTo
		dst = c.appendWaiting(dst, waiting)
	}
	return append(dst, bytes[copied:]...)
}

func (c *Conn) appendWaiting(dst []byte, waiting unencoded) []byte {
	dst = appendAnswerHeader(dst, waiting.answers)
	if waiting.message == nil {
		return append(dst, waiting.frames...)
	}
	var err error
	fault := owner.Try(func() { dst, err = wire.Append(dst, waiting.message) })
	switch {
	case fault != nil:
		fault.Log(c.gateway.Log, fmt.Sprintf("encoding %T", waiting.message))
	case err != nil:
		c.gateway.Log.Error("dropped a message to a client", "error", err)
	default:
		return dst
	}
	if waiting.request != 0 {
		c.gateway.Stats.UnknownOutcomes.Add(1)
		dst, _ = wire.Append(dst, RefusalOf(waiting.request, wire.ErrOutcomeUnknown, c.gateway.Log)) // it always encodes
	}
	return dst
}
