// Package terrain says where things can stand, walk and see. [Terrain] is the
// interface that maps use, and [Grid] is its implementation for tile maps.
package terrain

import "math"

// Point is a place on the ground, in units. One unit is one cell of a tile map;
// x grows to the right and y downwards.
type Point struct{ X, Y float32 }

// Distance returns the length of the straight line from p to q.
func (p Point) Distance(q Point) float32 {
	dx, dy := float64(q.X-p.X), float64(q.Y-p.Y)
	return float32(math.Sqrt(dx*dx + dy*dy))
}

// Rect holds the points from Min up to, but not including, Max.
type Rect struct{ Min, Max Point }

// Contains says whether p is in r.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.Min.X && p.X < r.Max.X && p.Y >= r.Min.Y && p.Y < r.Max.Y
}

// PathResult says how a path search ended.
type PathResult uint8

// The ends of a path search.
const (
	Found       PathResult = iota // the path reaches the goal
	Partial                       // the budget or the room ran out; the path leads towards the goal
	Unreachable                   // no path exists
)

// Terrain is shared by all of a world's maps, so its methods are called
// concurrently. They run in the tick and should not allocate.
type Terrain interface {
	// Bounds holds every passable point.
	Bounds() Rect
	// Passable says whether something can stand at p.
	Passable(p Point) bool
	// Walkable says whether the whole straight line can be walked.
	Walkable(from, to Point) bool
	// Height is the height of the ground at p.
	Height(p Point) float32
	// Sight says whether nothing hides one point from the other.
	Sight(from, to Point) bool
	// Nearest returns p if it is passable, and else the closest free place.
	Nearest(p Point) (free Point, ok bool)
	// Path appends the turning points of a walk to path, never past its
	// capacity, and takes the work that it did off *budget. From is left out,
	// and each leg is Walkable.
	Path(from, to Point, budget *int, path []Point) ([]Point, PathResult)
}
