// Package prefetch asks the processor to start loading memory that will be needed soon.
//
// A large map's players are spread over the heap, and a loop over them would wait for each in turn. A prefetch is
// only a hint: it cannot fault, race or keep anything alive, so an address that is out of date does no harm.
package prefetch

import "unsafe"

// line is the size of a cache line, in bytes.
const line = 64

// Head loads the line that a value starts in.
func Head[T any](value *T) { span(uintptr(unsafe.Pointer(value)), 1) }

// Slice loads the start of a slice. The processor follows a longer one by itself.
func Slice[T any](list []T) {
	const most = 6 * line
	var element T
	span(uintptr(unsafe.Pointer(unsafe.SliceData(list))), min(uintptr(len(list))*unsafe.Sizeof(element), most))
}

// Lines remembers where some memory was, so that all of it can be loaded at once without following pointers.
type Lines struct {
	count     int
	addresses [8]uintptr
}

// Add notes some bytes, as far as there is room.
func (l *Lines) Add(start unsafe.Pointer, size uintptr) {
	for at := uintptr(start) &^ (line - 1); at < uintptr(start)+size && l.count < len(l.addresses); at += line {
		l.addresses[l.count] = at
		l.count++
	}
}

// Load loads what has been noted.
func (l *Lines) Load() { each(&l.addresses[0], l.count) }
