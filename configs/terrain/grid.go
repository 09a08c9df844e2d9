package terrain

import (
	"math"

	"github.com/tickhold/tickhold/internal/engine"
)

// Grid is flat terrain made of square cells, each free or blocked. Everything
// outside it is blocked. It never changes, so any number of maps can share it.
type Grid struct {
	minX, minY    int
	width, height int
	rows          plane
	columns       plane // rows transposed, so that vertical scans read whole words too
	regions       regions
	clearings     clearings
}

var _ Terrain = (*Grid)(nil)

// NewGrid asks blocked once about each cell from (minX, minY) up to, but not
// including, (minX+width, minY+height). A negative size counts as 0.
func NewGrid(minX, minY, width, height int, blocked func(x, y int) bool) *Grid {
	width, height = max(width, 0), max(height, 0)
	g := &Grid{
		minX: minX, minY: minY, width: width, height: height,
		rows: newPlane(width, height), columns: newPlane(height, width),
	}
	for y := range height {
		for x := range width {
			if !blocked(minX+x, minY+y) {
				g.rows.clear(x, y)
				g.columns.clear(y, x)
			}
		}
	}
	g.regions = findRegions(&g.rows, width, height)
	g.clearings = findClearings(&g.rows, width, height)
	return g
}

// Centre returns the middle of cell (x, y).
func Centre(x, y int) Point { return Point{float32(x) + 0.5, float32(y) + 0.5} }

// Blocked says whether cell (x, y) is blocked or outside the grid.
func (g *Grid) Blocked(x, y int) bool {
	x, y = x-g.minX, y-g.minY
	return x < 0 || x >= g.width || y < 0 || y >= g.height || g.rows.blocked(x, y)
}

// Bounds covers every cell.
func (g *Grid) Bounds() Rect {
	return Rect{
		Min: Point{float32(g.minX), float32(g.minY)},
		Max: Point{float32(g.minX + g.width), float32(g.minY + g.height)},
	}
}

// Passable says whether p is in a free cell.
func (g *Grid) Passable(p Point) bool {
	_, free := g.freeCell(p)
	return free
}

// Height is 0 everywhere.
func (g *Grid) Height(Point) float32 { return 0 }

// Nearest returns p if it is passable, and else the closest centre of a free
// cell. It fails only on a grid with no free cell. NaN counts as 0.
func (g *Grid) Nearest(p Point) (free Point, ok bool) {
	if g.Passable(p) {
		return p, true
	}
	x, y := tame(p.X)-float64(g.minX), tame(p.Y)-float64(g.minY)
	column := max(0, min(int(x), g.width-1))
	row := max(0, min(int(y), g.height-1))
	best := math.Inf(1)
	for _, step := range [2]int{1, -1} {
		for r := row; r >= 0 && r < g.height; r += step {
			dy := float64(r) + 0.5 - y
			if dy*dy >= best {
				break
			}
			for _, c := range g.regions.freeBeside(column, r) {
				dx := float64(c) + 0.5 - x
				if d := dx*dx + dy*dy; c >= 0 && d < best {
					best, free, ok = d, g.centre(cell{c, r}), true
				}
			}
		}
	}
	return free, ok
}

// FreeIn says whether any passable point lies in area.
func (g gridEngine) FreeIn(area Rect) bool {
	if !(area.Min.X < area.Max.X && area.Min.Y < area.Max.Y) {
		return false
	}
	left := max(int(math.Floor(tame(area.Min.X)))-g.minX, 0)
	right := int(math.Ceil(tame(area.Max.X))) - g.minX
	top := max(int(math.Floor(tame(area.Min.Y)))-g.minY, 0)
	bottom := min(int(math.Ceil(tame(area.Max.Y)))-g.minY, g.height)
	for y := top; y < bottom; y++ {
		if x := g.regions.freeBeside(left, y)[1]; x >= 0 && x < right {
			return true
		}
	}
	return false
}

// tame makes a coordinate safe to square and to turn into an int.
func tame(v float32) float64 {
	const farthest = 1 << 24 // past this a float32 cannot tell cells apart
	if math.IsNaN(float64(v)) {
		return 0
	}
	return float64(max(-farthest, min(v, farthest)))
}

// cell counts from the grid's top left corner.
type cell struct{ x, y int }

func (g *Grid) centre(c cell) Point { return Centre(g.minX+c.x, g.minY+c.y) }

func (g *Grid) freeCell(p Point) (cell, bool) {
	x := math.Floor(float64(p.X)) - float64(g.minX)
	y := math.Floor(float64(p.Y)) - float64(g.minY)
	// Written so that NaN fails.
	if x >= 0 && x < float64(g.width) && y >= 0 && y < float64(g.height) {
		c := cell{int(x), int(y)}
		return c, !g.rows.blocked(c.x, c.y)
	}
	return cell{}, false
}

// gridEngine has the calls that only a node makes on a grid.
type gridEngine struct{ *Grid }

// Engine returns the calls that only a node makes.
func (g *Grid) Engine(engine.Key) gridEngine { return gridEngine{g} }
