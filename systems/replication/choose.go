package replication

import (
	"math"

	"github.com/tickhold/tickhold/ecs"
)

type candidate struct {
	entity ecs.Entity
	rank   float32
	inView bool
}

// choose lists in r.candidates the others that a viewer should see, and gives them and the viewer the mark r.mark.
func (r *replicator) choose(v *viewer) {
	if r.mark >= math.MaxUint32-2 {
		r.mark = 0
		for i := range r.hot {
			r.hot[i].mark = 0
		}
	}
	seen, chosen := r.mark+1, r.mark+2
	r.mark = chosen
	for _, e := range v.sees {
		if hot := &r.hot[e.ID()]; hot.entity == e {
			hot.mark = seen
		}
	}
	world, at := r.m.World, r.cold[v.entity.ID()].at
	r.near = r.index.Near(r.near[:0], at, world.ViewRadius+world.ViewMargin)
	candidates := r.candidates[:0]
	for _, other := range r.near {
		hot := &r.hot[other.Entity.ID()]
		dx, dy := other.X-at.X, other.Y-at.Y
		c := candidate{other.Entity, dx*dx + dy*dy, hot.mark == seen}
		// Those in view are checked against the filters at every flush.
		if hot.entity == c.entity && c.entity != v.entity &&
			(c.inView || c.rank <= world.ViewRadius*world.ViewRadius && !r.m.Hidden(v.entity, c.entity)) {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) > world.MaxVisible {
		for i := range candidates {
			c := &candidates[i]
			// The margin also keeps two at the edge of a full view from swapping to and fro.
			if c.rank = float32(math.Sqrt(float64(c.rank))); c.inView {
				c.rank -= world.ViewMargin
			}
		}
		moveLowestFirst(candidates, world.MaxVisible)
		candidates = candidates[:world.MaxVisible]
	}
	for _, c := range candidates {
		r.hot[c.entity.ID()].mark = chosen
	}
	r.hot[v.entity.ID()].mark, r.candidates = chosen, candidates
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
