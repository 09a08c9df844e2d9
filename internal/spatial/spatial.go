// Package spatial finds a map's entities by place.
package spatial

import (
	"math/bits"
	"slices"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
)

const (
	cellsPerView = 4  // grid cells that the view radius spans
	fewEntities  = 32 // are quicker to search than to sort
)

// Entry is an entity, or what stands for one, and its place.
type Entry[E any] struct {
	Entity E
	terrain.Point
}

// Neighbour is an entity that was found near a point.
type Neighbour = Entry[ecs.Entity]

// Index is the grid of a map's entities.
type Index = Grid[ecs.Entity]

// Grid finds entities by place. It is rebuilt by sorting, so a row of cells is one run of memory.
// It wraps around, so its size follows the number of entities and not the size of the world.
type Grid[E any] struct {
	tick          uint64 // 1 + the tick that it was built in
	origin        terrain.Point
	perUnit       float32
	columns, rows int      // powers of two
	starts        []uint32 // of each cell in sorted
	added, sorted []Entry[E]
	cells         []uint32 // of added
}

// IsCurrent says whether the index was built in this tick.
func (x *Grid[E]) IsCurrent(m *ecs.Map) bool { return x.tick == m.Ticks()+1 }

// Reset starts a new set of entities.
func (x *Grid[E]) Reset() { x.added = x.added[:0] }

// Reserve makes room for count entities, so that a set which varies below that size never allocates.
func (x *Grid[E]) Reserve(count int) {
	x.added = slices.Grow(x.added, max(count-len(x.added), 0))
	x.sorted, x.cells = slices.Grow(x.sorted[:0], count), slices.Grow(x.cells[:0], count)
}

// Len returns how many entities have been added.
func (x *Grid[E]) Len() int { return len(x.added) }

// Add adds an entity, which can be found after the next Build.
func (x *Grid[E]) Add(e E, at terrain.Point) { x.added = append(x.added, Entry[E]{e, at}) }

// Build sorts what has been added.
func (x *Grid[E]) Build(m *ecs.Map) { x.BuildFrom(m, x.added) }

// BuildFrom is Build for a caller that has its own list, which saves a copy.
func (x *Grid[E]) BuildFrom(m *ecs.Map, list []Entry[E]) {
	count := len(list)
	x.cells = slices.Grow(x.cells[:0], cap(list))[:count]
	x.sorted = slices.Grow(x.sorted[:0], cap(list))[:count]
	x.tick = m.Ticks() + 1
	if count <= fewEntities {
		copy(x.sorted, list)
		return
	}
	bounds := m.World.Layout.Terrain.Bounds()
	x.origin, x.perUnit = bounds.Min, cellsPerView/m.World.ViewRadius
	most := 1 << (bits.Len(uint(count))/2 + 1)
	span := func(units float32) int { return min(most, 1<<bits.Len(uint(units*x.perUnit))) }
	x.columns, x.rows = span(bounds.Max.X-bounds.Min.X), span(bounds.Max.Y-bounds.Min.Y)

	x.starts = slices.Grow(x.starts[:0], x.columns*x.rows+2)[:x.columns*x.rows+2]
	clear(x.starts)
	for i := range list {
		column, row := x.cell(list[i].X, list[i].Y)
		x.cells[i] = uint32(row&(x.rows-1)*x.columns + column&(x.columns-1))
		x.starts[x.cells[i]+2]++
	}
	for i := 2; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	for i, cell := range x.cells {
		x.sorted[x.starts[cell+1]] = list[i]
		x.starts[cell+1]++
	}
}

func (x *Grid[E]) cell(atX, atY float32) (column, row int) {
	return int((atX - x.origin.X) * x.perUnit), int((atY - x.origin.Y) * x.perUnit)
}

// Near appends the entities within radius of a point.
func (x *Grid[E]) Near(found []Entry[E], at terrain.Point, radius float32) []Entry[E] {
	x.Runs(at, radius, func(run []Entry[E]) { found = within(found, run, at, radius) })
	return found
}

// Runs visits parts of the grid that hold all the entities within radius of a point, and some beyond it.
func (x *Grid[E]) Runs(at terrain.Point, radius float32, visit func([]Entry[E])) {
	if len(x.sorted) <= fewEntities {
		visit(x.sorted)
		return
	}
	left, top := x.cell(at.X-radius, at.Y-radius)
	right, bottom := x.cell(at.X+radius, at.Y+radius)
	width := min(right-left+1, x.columns)
	left &= x.columns - 1
	wrapped := max(0, left+width-x.columns)
	for row := top; row <= min(bottom, top+x.rows-1); row++ {
		starts := x.starts[row&(x.rows-1)*x.columns:]
		visit(x.sorted[starts[left]:starts[left+width-wrapped]])
		if wrapped > 0 {
			visit(x.sorted[starts[0]:starts[wrapped]])
		}
	}
}

func within[E any](found, candidates []Entry[E], at terrain.Point, radius float32) []Entry[E] {
	count := len(found)
	found = slices.Grow(found, len(candidates))[:count+len(candidates)]
	for _, candidate := range candidates {
		// Each is written and then kept or not, which needs no branch.
		dx, dy, kept := candidate.X-at.X, candidate.Y-at.Y, 0
		if dx*dx+dy*dy <= radius*radius {
			kept = 1
		}
		found[count], count = candidate, count+kept
	}
	return found[:count]
}
