package sessions

import (
	"reflect"
	"unsafe"

	"github.com/tickhold/tickhold/internal/prefetch"
)

// Footprint returns the memory that queuing a snapshot touches. It changes seldom, so a map can keep it and load it ahead.
func (s *Session) Footprint() (lines prefetch.Lines) {
	const usualSnapshot = 128 // bytes
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.conn
	if c == nil {
		return lines
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	lines.Add(unsafe.Pointer(&s.mu), unsafe.Offsetof(s.state)-unsafe.Offsetof(s.mu))
	lines.Add(unsafe.Pointer(c), unsafe.Offsetof(c.out)+unsafe.Offsetof(c.out.held))
	lines.Add(unsafe.Pointer(unsafe.SliceData(c.out.bytes)), usualSnapshot)
	if link := reflect.ValueOf(c.link); link.Kind() == reflect.Pointer {
		lines.Add(link.UnsafePointer(), 1)
	}
	return lines
}
