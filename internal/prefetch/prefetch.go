// Package prefetch brings memory that will be needed soon into the processor's cache.
//
// Players' memory is spread over the heap and cold by their next turn, so a loop over them would wait for each piece
// of it in turn. Loads that depend on nothing wait together. Their values are thrown away, so they need no lock.
package prefetch

import (
	"reflect"
	"unsafe"
)

const (
	line    = 64 // bytes that the cache loads at once
	longest = 3 * line
)

// Head loads the line that a value starts in.
func Head[T any](value *T) { load(unsafe.Pointer(value), 1) }

// Slice loads the start of a slice. The processor follows a longer one by itself.
func Slice[T any](list []T) {
	var element T
	load(unsafe.Pointer(unsafe.SliceData(list)), min(uintptr(len(list))*unsafe.Sizeof(element), 2*longest))
}

// load returns a sum, and is a call of its own, so that the compiler keeps its loads.
//
//go:noinline
//go:norace
func load(start unsafe.Pointer, size uintptr) (sum byte) {
	for at := uintptr(0); at < size; at += line {
		sum += *(*byte)(unsafe.Add(start, at))
	}
	return sum
}

// Line points into some memory, and keeps it alive. A list of them ends at the first that is nil.
type Line = unsafe.Pointer

// Load loads a list of lines, which another goroutine may be changing.
//
//go:noinline
//go:norace
func Load(lines []Line) (sum byte) {
	for _, at := range lines {
		if at == nil {
			break
		}
		sum += *(*byte)(at)
	}
	return sum
}

// Footprint fills a list of lines, as far as it has room.
type Footprint struct{ free []Line }

// Into empties a list.
func Into(lines []Line) Footprint {
	clear(lines)
	return Footprint{lines}
}

// Add notes bytes that are all in one value.
func (f *Footprint) Add(start unsafe.Pointer, size uintptr) {
	for at := uintptr(0); at < size && len(f.free) > 0; at += line - (uintptr(start)+at)%line {
		f.free[0], f.free = unsafe.Add(start, at), f.free[1:]
	}
}

// AddBytes notes the start of a buffer.
func (f *Footprint) AddBytes(buffer []byte, size int) {
	f.Add(unsafe.Pointer(unsafe.SliceData(buffer)), uintptr(min(size, cap(buffer))))
}

// AddStart notes up to size bytes of what a pointer in an interface points to.
func (f *Footprint) AddStart(pointer any, size uintptr) {
	if value := reflect.ValueOf(pointer); value.Kind() == reflect.Pointer && !value.IsNil() {
		f.Add(value.UnsafePointer(), min(size, value.Type().Elem().Size()))
	}
}

// AddAll notes the start of all that a value leads to, such as a library's keys.
func (f *Footprint) AddAll(value any) { f.follow(reflect.ValueOf(value)) }

func (f *Footprint) follow(value reflect.Value) {
	switch kind := value.Kind(); {
	case kind == reflect.Interface:
		f.follow(value.Elem())
	case kind == reflect.Struct:
		for i := range value.NumField() {
			f.follow(value.Field(i))
		}
	case kind == reflect.Slice:
		f.Add(value.UnsafePointer(), min(uintptr(value.Len())*value.Type().Elem().Size(), longest))
	case kind == reflect.Pointer && !value.IsNil() && value.Type().Elem().Size() > 0 && len(f.free) > 0:
		f.Add(value.UnsafePointer(), min(value.Type().Elem().Size(), longest))
		f.follow(value.Elem())
	}
}
