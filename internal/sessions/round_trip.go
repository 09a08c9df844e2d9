package sessions

import (
	"crypto/rand"
	"encoding/binary"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
)

const (
	// maxRoundTrip is the longest sample. A RoundTripProbe that has no reply by then counts as one, so that silence cannot keep an old, short value.
	maxRoundTrip = 2 * time.Second
	// echoPause is a little under the time between two checks, so that none is missed.
	echoPause = 900 * time.Millisecond
	// Samples say nothing of the line after a gap of this length.
	staleSamples = 5 * time.Second
	keptSamples  = 5
)

// roundTrip is what a session knows of its line. Any goroutine may use it.
type roundTrip struct {
	nanos  atomic.Int64
	wanted atomic.Bool
}

// echoes measures one connection. Only its transport's goroutine touches it.
type echoes struct {
	nonce   uint64
	sent    owner.Time
	samples [keptSamples]time.Duration // newest first
	count   uint8
	offered bool // the client's Hello said that it replies
	due     bool // the next flush sends one
	awaited bool
}

// RoundTrip returns the median of the latest samples, or 0 while there is none. Its first call has more taken.
func (s *Session) RoundTrip() time.Duration {
	if !s.roundTrip.wanted.Load() {
		s.roundTrip.wanted.Store(true)
	}
	return time.Duration(s.roundTrip.nanos.Load())
}

// takeOver keeps the old value if the new connection has none yet.
func (r *roundTrip) takeOver(newer *roundTrip) {
	if nanos := newer.nanos.Load(); nanos != 0 {
		r.nanos.Store(nanos)
	}
}

// MeasureAfresh forgets the connection's samples and takes one, if its client replies.
func (c *Conn) MeasureAfresh() {
	c.echoes = echoes{offered: c.echoes.offered}
	if c.echoes.offered {
		c.askForEcho()
	}
}

func (c *Conn) askForEcho() {
	c.echoes.due = true
	c.Wake()
}

func (c *Conn) checkEchoes(s *Session, now owner.Time) {
	e := &c.echoes
	if !e.offered || e.due || !s.roundTrip.wanted.Load() {
		return
	}
	since := now.Sub(e.sent)
	if e.awaited && since >= maxRoundTrip {
		c.addSample(s, maxRoundTrip)
	}
	if e.awaited || since < echoPause {
		return
	}
	if since >= staleSamples {
		e.count = 0
	}
	c.askForEcho()
}

// appendRoundTripProbe starts the time at the flush, so that the wait for that is left out.
func (c *Conn) appendRoundTripProbe(dst []byte) []byte {
	e := &c.echoes
	e.nonce, e.sent = c.gateway.Nonce(), c.gateway.Clock.Now()
	e.due, e.awaited = false, true
	dst, _ = wire.Append(dst, wire.RoundTripProbe{Nonce: e.nonce}) // it always encodes
	return dst
}

func (c *Conn) takeEcho(s *Session, reply wire.RoundTripEcho) {
	if e := &c.echoes; e.awaited && reply.Nonce == e.nonce {
		c.addSample(s, min(c.heard.Sub(e.sent), maxRoundTrip))
	}
}

// addSample takes the lower of two middle samples, since a busy client or server only ever adds to one.
func (c *Conn) addSample(s *Session, sample time.Duration) {
	e := &c.echoes
	copy(e.samples[1:], e.samples[:])
	e.samples[0], e.count, e.awaited = sample, min(e.count+1, keptSamples), false
	sorted := e.samples
	slices.Sort(sorted[:e.count])
	s.roundTrip.nanos.Store(int64(sorted[(e.count-1)/2]))
}

func secretNonce() uint64 {
	var nonce [8]byte
	_, _ = rand.Read(nonce[:]) // it never fails
	return binary.LittleEndian.Uint64(nonce[:])
}
