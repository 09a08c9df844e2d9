package main

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
)

const (
	side      = 64
	steepest  = 1.05 // rise for each unit walked; anything steeper is a crag
	eyeHeight = 1.7
)

var camp = terrain.Point{X: side / 2, Y: side / 2}

// A hill has a beacon on its top.
type hill struct {
	Name   string  `json:"name"`
	X      float32 `json:"x"`
	Y      float32 `json:"y"`
	height float64
	width  float64
}

func (h *hill) top() terrain.Point { return terrain.Point{X: h.X, Y: h.Y} }

var hills = [...]hill{
	{"Little Howe", 39.5, 27.5, 4, 4.5},
	{"Raven Pike", 49.5, 13.5, 10, 7},
	{"Old Man", 16.5, 15.5, 12, 8.5},
	{"Sheep Knott", 14.5, 46.5, 8, 6},
	{"Grey Friar", 47.5, 48.5, 11, 8},
}

// fells is the terrain. It takes walking and paths from a grid, and adds height and sight.
type fells struct{ *terrain.Grid }

func (fells) Height(p terrain.Point) float32 {
	x, y := float64(p.X), float64(p.Y)
	height := 0.3 * math.Sin(x/3) * math.Sin(y/4)
	for i := range hills {
		h := &hills[i]
		dx, dy := x-float64(h.X), y-float64(h.Y)
		height += h.height * math.Exp(-(dx*dx+dy*dy)/(h.width*h.width))
	}
	return float32(height)
}

// Sight is blocked by ground that rises above the line between two pairs of eyes.
func (f fells) Sight(from, to terrain.Point) bool {
	start, end, length := f.Height(from)+eyeHeight, f.Height(to)+eyeHeight, from.Distance(to)
	for walked := float32(1); walked < length; walked++ {
		share := walked / length
		at := terrain.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
		if f.Height(at) > start+(end-start)*share {
			return false
		}
	}
	return true
}

// slope is the rise for each unit walked straight uphill.
func (f fells) slope(p terrain.Point) float32 {
	east := f.Height(terrain.Point{X: p.X + 0.5, Y: p.Y}) - f.Height(terrain.Point{X: p.X - 0.5, Y: p.Y})
	south := f.Height(terrain.Point{X: p.X, Y: p.Y + 0.5}) - f.Height(terrain.Point{X: p.X, Y: p.Y - 0.5})
	return float32(math.Hypot(float64(east), float64(south)))
}

// isCrag leaves three gullies on each hill, so that every top can be reached.
func (f fells) isCrag(x, y int) bool {
	at := terrain.Centre(x, y)
	nearest := slices.MinFunc(hills[:], func(a, b hill) int { return cmp.Compare(at.Distance(a.top()), at.Distance(b.top())) })
	bearing := math.Atan2(float64(at.Y-nearest.Y), float64(at.X-nearest.X))
	gully := math.Sin(3*bearing+nearest.height) > 0.5
	return f.slope(at) > steepest && !gully
}

func raiseFells(config *configs.Config) {
	world := config.World("fells")
	if world == nil {
		config.Fault(errors.New("this game needs a world called fells: add [worlds.fells] to the config"))
		return
	}
	world.Layout = &layout.Layout{
		Terrain: fells{terrain.NewGrid(0, 0, side, side, fells{}.isCrag)},
		Starts:  []layout.Start{{Name: "camp", At: camp}},
	}
}
