package sessions

import (
	"slices"

	"github.com/tickhold/tickhold/gateway/wire"
)

// maxHeld bounds the topics that wait for one client to catch up. It is above the most friends that a player can have.
const maxHeld = 1024

// heldFrame is the latest word on a topic, for a client that is behind.
type heldFrame struct {
	op    wire.Opcode
	topic string
	frame []byte
}

// SendUnlessBehind is [Session.Send] for what other players can cause, such as chat.
// A client that is falling behind does not get it, which leaves its line to snapshots and answers.
func (s *Session) SendUnlessBehind(message wire.Message) {
	if !s.sheds() {
		s.Send(message)
	}
}

// WriteUnlessBehind is [Session.SendUnlessBehind] for frames that are already encoded.
func (s *Session) WriteUnlessBehind(frames []byte) {
	if !s.sheds() {
		s.Write(frames)
	}
}

func (s *Session) sheds() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.conn
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.congested() {
		return false
	}
	s.gateway.Stats.Shed.Add(1)
	c.wake() // to learn the backlog anew
	return true
}

// WriteLatest is for one frame of state that other players can change. A client that is behind gets only the newest of
// an opcode and topic, once it has caught up. [Session.Write] of that opcode replaces them all. The frame must not change afterwards.
func (s *Session) WriteLatest(topic string, frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if op := opcodeOf(frame); s.conn != nil && !s.conn.hold(heldFrame{op, topic, frame}) {
		s.conn.write(frame, nil, s.urgencyOf(op))
	}
}

func opcodeOf(frames []byte) wire.Opcode {
	frame, _, _ := wire.CutFrame(frames, len(frames)) // they are the server's own
	return frame.Op
}

// congested comes true well before snapshots are skipped. What only waits for the next flush gets more room,
// as a quick client may be sent much in one tick. The lock is held.
func (c *Conn) congested() bool {
	limits, unsent := c.gateway.Limits(), c.out.unsent()
	return c.out.backlog > 0 && unsent >= limits.SkipBacklog/4 || unsent >= limits.MaxBacklog/4 || len(c.out.messages) >= maxUnencoded/4
}

// hold returns false if the frame can go out at once.
func (c *Conn) hold(latest heldFrame) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.out.held) == 0 && !c.congested() {
		return false
	}
	c.dropHeld(func(older heldFrame) bool { return older.op == latest.op && older.topic == latest.topic })
	if len(c.out.held) == maxHeld {
		c.releaseHeld()
	}
	c.out.held = append(c.out.held, latest)
	c.wake()
	return true
}

// supersede drops the held frames that would undo newer ones by coming after them.
func (c *Conn) supersede(frames []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.out.held) > 0 {
		op := opcodeOf(frames)
		c.dropHeld(func(older heldFrame) bool { return older.op == op })
	}
}

func (c *Conn) dropHeld(which func(heldFrame) bool) {
	before := len(c.out.held)
	c.out.held = slices.DeleteFunc(c.out.held, which)
	c.gateway.Stats.Shed.Add(uint64(before - len(c.out.held)))
}

func (c *Conn) releaseHeld() {
	out := &c.out
	for i := 0; i < len(out.held) && !out.closing && !out.overrun; i++ {
		out.bytes = append(out.bytes, out.held[i].frame...)
	}
	out.held = nil
}
