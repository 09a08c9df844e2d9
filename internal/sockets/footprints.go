package sockets

import (
	"unsafe"

	"github.com/tickhold/tickhold/internal/prefetch"
)

const (
	// loadedTogether is how many links have their memory loaded at once. All of it fits the nearest cache.
	loadedTogether = 16
	// A link's buffers settle in its first seconds, and then seldom move.
	earlySweeps, footprintSweeps = 8, 32
)

// footprints is the memory that a link's steady work touches; see package prefetch.
type footprints struct {
	flushing, receiving [40]prefetch.Line
	sweeps              int
}

// trace follows each sweep.
func (k *link) trace() {
	k.sweeps++
	if k.sweeps > earlySweeps && k.sweeps%footprintSweeps != 0 {
		return
	}
	flushing, receiving := prefetch.Into(k.flushing[:]), prefetch.Into(k.receiving[:])
	const socketBuffers = 192 // bytes into gnet's connection
	flushing.AddStart(k, unsafe.Offsetof(k.footprints))
	flushing.AddStart(k.socket, socketBuffers)
	k.conn.AddFlush(&flushing)
	k.conn.AddDatagram(&receiving)
}

// takeForFlush moves the next links from a list to a group, and loads their memory.
func takeForFlush(next *link, group []*link) (rest *link, taken []*link) {
	for next != nil && len(group) < cap(group) {
		k := next
		next, k.next = k.next, nil // before the flush, after which it can be queued again
		prefetch.Slice(k.flushing[:])
		group = append(group, k)
	}
	for _, k := range group {
		prefetch.Load(k.flushing[:])
	}
	return next, group
}

// expectDatagrams loads the memory of some links, any of which may be nil.
func expectDatagrams(links []*link) {
	for _, k := range links {
		if k != nil {
			prefetch.Head(k)
			prefetch.Slice(k.receiving[:])
		}
	}
	for _, k := range links {
		if k != nil {
			prefetch.Load(k.receiving[:])
		}
	}
}
