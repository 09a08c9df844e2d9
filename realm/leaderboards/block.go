package leaderboards

import (
	"cmp"
	"slices"
	"strings"
)

// place holds what is compared, so that a search need not fetch the entries.
type place struct {
	key, at int64
	entry   *entry
}

func (p place) compare(other place) int {
	switch {
	case p.key != other.key:
		return cmp.Compare(p.key, other.key)
	case p.at != other.at:
		return cmp.Compare(p.at, other.at)
	}
	return strings.Compare(p.entry.character, other.entry.character)
}

func firstNotBefore(places []place, p place) int {
	i, _ := slices.BinarySearchFunc(places, p, place.compare)
	return i
}

// block is a run of a table's places. New ones wait at its end until their order matters,
// so that loading a board does not search and shift a block that is out of the cache for each entry.
type block struct {
	places []place
	sorted int // how many of the first are in order
}

func sortedBlock(places []place) block { return block{places, len(places)} }

// inOrder sorts the places that wait, and returns them all.
func (b *block) inOrder() []place {
	if b.sorted == len(b.places) {
		return b.places
	}
	var few [8]place
	waiting := append(few[:0], b.places[b.sorted:]...)
	slices.SortFunc(waiting, place.compare)
	end := b.sorted
	for i, p := range slices.Backward(waiting) {
		start := firstNotBefore(b.places[:end], p)
		copy(b.places[start+i+1:], b.places[start:end])
		b.places[start+i], end = p, start
	}
	b.sorted = len(b.places)
	return b.places
}
