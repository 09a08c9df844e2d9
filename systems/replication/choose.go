package replication

import (
	"slices"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/internal/prefetch"
	"github.com/tickhold/tickhold/internal/spatial"
)

// placed is a slot in the index.
type placed = spatial.Entry[uint32]

type candidate struct {
	slot  uint32
	rank  float32
	place int32 // in the view, or -1 for one that is not in it
}

// choose drops from a view those that are too far off, and lists in r.candidates those that should enter it.
func (r *replicator) choose(v *viewer) {
	r.mark++
	if r.mark == 0 {
		r.mark = 1
		clear(r.marks)
	}
	world, at := r.m.World, r.places[v.slot]
	r.candidates, r.runs = r.candidates[:0], r.runs[:0]
	if r.indexed {
		r.findRuns(at) // first, so that they load meanwhile
	}
	others := max(r.markStayers(v)-1, 0)
	if !v.fresh && others+1 == r.index.Len() {
		return // it sees all that there is
	}
	if !r.indexed {
		r.index.Build(r.m)
		r.indexed = true
		r.findRuns(at)
	}
	r.unseen = r.unseen[:0]
	for _, run := range r.runs {
		r.unseen = appendUnmarked(r.unseen, run, at, world.ViewRadius, r.marks, r.mark)
	}
	for _, id := range r.unseen {
		r.expect(id)
	}
	for _, id := range r.unseen {
		if r.mayEnter(v, id) {
			r.candidates = append(r.candidates, candidate{slot: id, place: -1})
		}
	}
	if others+len(r.candidates) > world.MaxVisible {
		r.keepNearest(v)
	}
}

func (r *replicator) findRuns(at terrain.Point) {
	r.index.Runs(at, r.m.World.ViewRadius, func(run []placed) {
		prefetch.Slice(run)
		r.runs = append(r.runs, run)
	})
}

// appendUnmarked appends the slots that are within radius of a point and lack a mark.
func appendUnmarked(found []uint32, run []placed, at terrain.Point, radius float32, marks []uint8, mark uint8) []uint32 {
	count, limit := len(found), radius*radius
	found = slices.Grow(found, len(run))[:count+len(run)]
	for i := range run {
		// Each is written and then kept or not, which needs no branch.
		other := &run[i]
		dx, dy := other.X-at.X, other.Y-at.Y
		near, unmarked := 0, 0
		if dx*dx+dy*dy <= limit {
			near = 1
		}
		if marks[other.Entity] != mark {
			unmarked = 1
		}
		found[count] = other.Entity
		count += near & unmarked
	}
	return found[:count]
}

// mayEnter asks the filters only if the round's scan found that one applies. Between rounds any may, and a slot may have
// passed to a newcomer. Those in view are checked at every round.
func (r *replicator) mayEnter(v *viewer, id uint32) bool {
	s := &r.slots[id]
	return !s.renewed && (r.upToDate && !s.guarded || !r.m.Hidden(v.entity, s.entity))
}

// markStayers gives the mark to the viewer and to those that stay in its view, which it counts.
func (r *replicator) markStayers(v *viewer) (stayers int) {
	reach := r.m.World.ViewRadius + r.m.World.ViewMargin
	r.marks[v.slot] = r.mark
	for place := 0; ; place++ {
		near := r.markNear(v.sees[place:], r.places[v.slot], reach)
		place, stayers = place+near, stayers+near
		if place == len(v.sees) {
			return stayers
		}
		if id := v.sees[place]; isBeyond(r.places[id], r.places[v.slot], reach) || r.gone(v, id) {
			r.drop(v, place)
		} else {
			r.marks[id] = r.mark
			stayers++
		}
	}
}

// markNear marks and counts entries until one is beyond reach or irregular. It calls nothing, which keeps it in registers.
func (r *replicator) markNear(sees []uint32, at terrain.Point, reach float32) int {
	places, mark := r.places, r.mark
	marks, codes := r.marks[:len(places)], r.codes[:len(places)]
	for i, id := range sees {
		if isBeyond(places[id], at, reach) || codes[id] == irregularCode {
			return i
		}
		marks[id] = mark
	}
	return len(sees)
}

func isBeyond(p, from terrain.Point, reach float32) bool {
	dx, dy := p.X-from.X, p.Y-from.Y
	return dx*dx+dy*dy > reach*reach
}

// drop leaves a hole in a view, which copyUpdates closes and tells the client of.
func (r *replicator) drop(v *viewer, place int) {
	r.unwatch(v, v.sees[place])
	v.sees[place] = nobody
}

// keepNearest ranks those in a full view against those that would enter it.
func (r *replicator) keepNearest(v *viewer) {
	world, at, all := r.m.World, r.places[v.slot], r.candidates
	for i := range all {
		all[i].rank = at.Distance(r.places[all[i].slot])
	}
	for place, id := range v.sees {
		if id != nobody && id != v.slot {
			// The margin also keeps two at the edge of a full view from swapping to and fro.
			all = append(all, candidate{id, at.Distance(r.places[id]) - world.ViewMargin, int32(place)})
		}
	}
	moveLowestFirst(all, world.MaxVisible)
	r.candidates = all[:0]
	for i, c := range all {
		if kept := i < world.MaxVisible; kept && c.place < 0 {
			r.candidates = append(r.candidates, c)
		} else if !kept && c.place >= 0 {
			r.drop(v, int(c.place))
		}
	}
}

// moveLowestFirst puts the count lowest ranks at the front, in linear time on average.
func moveLowestFirst(list []candidate, count int) {
	for low, high := 0, len(list)-1; low < high; {
		pivot, i, j := list[(low+high)/2].rank, low, high
		for i <= j {
			for list[i].rank < pivot {
				i++
			}
			for list[j].rank > pivot {
				j--
			}
			if i <= j {
				list[i], list[j] = list[j], list[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case count <= j:
			high = j
		case count >= i:
			low = i
		default:
			return
		}
	}
}
