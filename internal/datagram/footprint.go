package datagram

import (
	"unsafe"

	"github.com/tickhold/tickhold/internal/prefetch"
)

// AddSending notes the memory that sending a datagram touches.
func (l *link) AddSending(f *prefetch.Footprint) {
	l.addWith(&l.sealing, f)
	f.AddBytes(l.out.bytes, len(l.out.bytes)+1)
}

// AddReceiving notes the memory that receiving one touches.
func (l *link) AddReceiving(f *prefetch.Footprint) { l.addWith(&l.opening, f) }

func (l *link) addWith(s *seal, f *prefetch.Footprint) {
	f.Add(unsafe.Pointer(l), unsafe.Sizeof(*l))
	f.AddAll(s.block)
	f.AddAll(s.mac)
}
