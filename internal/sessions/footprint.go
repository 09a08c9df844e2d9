package sessions

import (
	"unsafe"

	"github.com/tickhold/tickhold/internal/prefetch"
)

// A footprint is the memory that a step touches. It changes seldom, so whoever takes that step for many clients can keep it, and load it ahead.

const usualSnapshot = 128 // bytes

// Footprint lists what queuing a snapshot touches.
func (s *Session) Footprint(lines []prefetch.Line) {
	f := prefetch.Into(lines)
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.conn; c != nil {
		f.Add(unsafe.Pointer(&s.mu), unsafe.Offsetof(s.state)-unsafe.Offsetof(s.mu))
		f.Add(unsafe.Pointer(c), unsafe.Offsetof(c.out)+unsafe.Offsetof(c.out.held))
		c.addOutput(&f)
		f.AddStart(c.link, 1)
	}
}

func (c *Conn) addOutput(f *prefetch.Footprint) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.AddBytes(c.out.bytes, usualSnapshot)
}

// AddFlush notes what flushing a snapshot touches.
func (c *Conn) AddFlush(f *prefetch.Footprint) {
	f.Add(unsafe.Pointer(c), unsafe.Offsetof(c.peer))
	c.addOutput(f)
	if d := c.datagrams; d != nil {
		f.AddStart(d, 1)
		d.link.AddSending(f)
	}
}

// AddDatagram notes what a move in a datagram touches.
func (c *Conn) AddDatagram(f *prefetch.Footprint) {
	if c.datagrams == nil {
		return
	}
	f.Add(unsafe.Pointer(c), unsafe.Offsetof(c.peer))
	f.AddStart(c.datagrams, 1)
	c.datagrams.link.AddReceiving(f)
	s := c.session.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	f.Add(unsafe.Pointer(s), unsafe.Offsetof(s.lapsed))
	f.AddStart(s.world, 1)
}
