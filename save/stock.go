package save

import (
	"reflect"
	"slices"
)

const (
	usualWrites  = 2  // one on its way to the store and one being merged
	usualCells   = 16 // of a character
	spareTallies = 8  // kinds of item that a first save takes without allocating
	spareCounts  = 4  // two counters, in the two seconds that a short wait can touch
	// Saves are spread over their interval, so spares for one record in this many, and a few, are enough.
	recordsPerSpare, fewSpares = 16, 16
	// largeWrite is the room above which a write is not worth keeping.
	largeWrite = 1024
)

// stock holds the spares that all handles share, so that a tick saves without
// allocating. It grows to the most that were ever in use. It is under the queue's lock.
type stock struct {
	writes     []*write
	madeWrites int
	cells      int // the most that a handle can stage: one for each shelf
	shelves    map[shelfKey]any
}

type shelfKey struct {
	typ     reflect.Type
	name    string
	version uint32
}

// shelf holds the spare snapshots of one section.
type shelf[T comparable] struct {
	format Format[T]
	spare  *frozen[T]
	made   int
}

func stockUp[T comparable](s *stock, format Format[T], held int) *shelf[T] {
	key := shelfKey{reflect.TypeFor[T](), format.Name, format.Version}
	sh, _ := s.shelves[key].(*shelf[T])
	if sh == nil {
		sh = &shelf[T]{format: format}
		s.shelves[key] = sh
	}
	wanted := fewSpares + held/recordsPerSpare
	for ; sh.made < wanted; sh.made++ {
		(&frozen[T]{shelf: sh}).recycle()
	}
	if len(s.shelves) > s.cells {
		s.cells = max(len(s.shelves), usualCells)
		for _, w := range s.writes {
			s.makeRoom(w)
		}
	}
	for s.madeWrites < wanted {
		s.madeWrites++
		s.putWrite(&write{})
	}
	return sh
}

func (s *stock) makeRoom(w *write) {
	w.parts, w.tallies = slices.Grow(w.parts, s.cells), slices.Grow(w.tallies, spareTallies)
	w.counts = slices.Grow(w.counts, spareCounts)
	if s.cells > fewParts && w.places == nil {
		w.places = make(map[string]int, manyParts)
	}
}

func (s *stock) takeWrite() (w *write) {
	n := len(s.writes)
	if n == 0 {
		s.madeWrites++
		return &write{}
	}
	w, s.writes[n-1], s.writes = s.writes[n-1], nil, s.writes[:n-1]
	return w
}

func (s *stock) putWrite(w *write) {
	if cap(w.parts)+cap(w.tallies)+cap(w.counts)+cap(w.send)+cap(w.consume)+cap(w.waiters) > largeWrite {
		*w = write{}
	}
	s.makeRoom(w)
	s.writes = append(s.writes, w)
}

func (sh *shelf[T]) freeze(value *T) snapshot {
	f := sh.spare
	if f == nil {
		sh.made++
		return &frozen[T]{shelf: sh, value: *value}
	}
	sh.spare, f.value = f.next, *value
	return f
}

// snapshot is a cell's value as it was at a save.
type snapshot interface {
	encode() (Section, error)
	recycle()
}

type frozen[T comparable] struct {
	shelf *shelf[T]
	next  *frozen[T]
	value T
}

func (f *frozen[T]) encode() (Section, error) { return f.shelf.format.encode(&f.value) }

func (f *frozen[T]) recycle() { f.next, f.shelf.spare = f.shelf.spare, f }
