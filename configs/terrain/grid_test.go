package terrain_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/test/seeded"
)

func pt(x, y float32) terrain.Point { return terrain.Point{X: x, Y: y} }

func drawn(rows ...string) *terrain.Grid {
	return terrain.NewGrid(0, 0, len(rows[0]), len(rows), func(x, y int) bool { return rows[y][x] == '#' })
}

// world is a random grid, wide or tall enough to cross word borders.
type world struct {
	*terrain.Grid
	minX, minY, width, height int
	random                    *rand.Rand
}

func anyWorld(t *rapid.T) world {
	w := world{random: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}
	w.minX, w.minY, w.width, w.height = w.random.IntN(200)-150, w.random.IntN(200)-150, 1+w.random.IntN(140), 1+w.random.IntN(40)
	if w.random.IntN(2) == 0 {
		w.width, w.height = w.height, w.width
	}
	density := rapid.SampledFrom([]float64{0.003, 0.02, 0.1, 0.25, 0.4, 0.97}).Draw(t, "density")
	w.Grid = terrain.NewGrid(w.minX, w.minY, w.width, w.height, func(int, int) bool { return w.random.Float64() < density })
	return w
}

// anyPoint lies on quarters of a cell, so that lines often meet borders and corners exactly.
func (w world) anyPoint() terrain.Point {
	return pt(float32(w.minX)+float32(w.random.IntN(4*w.width))/4, float32(w.minY)+float32(w.random.IntN(4*w.height))/4)
}

func (w world) eachCell(visit func(x, y int)) {
	for y := w.minY; y < w.minY+w.height; y++ {
		for x := w.minX; x < w.minX+w.width; x++ {
			visit(x, y)
		}
	}
}

func cellOf(p terrain.Point) (x, y int) {
	return int(math.Floor(float64(p.X))), int(math.Floor(float64(p.Y)))
}

// walkableBySteps samples the line at and between all its border crossings, which
// for quarter-cell ends fall on multiples of 1/(dx*dy).
func walkableBySteps(g *terrain.Grid, a, b terrain.Point) bool {
	dx, dy := float64(b.X-a.X)*4, float64(b.Y-a.Y)*4
	steps := 2 * max(math.Abs(dx), 1) * max(math.Abs(dy), 1)
	at := func(i float64) (x, y int) {
		return int(math.Floor(float64(a.X) + dx*i/steps/4)), int(math.Floor(float64(a.Y) + dy*i/steps/4))
	}
	lastX, lastY := at(0)
	for i := 1.0; i <= steps+1; i += 2 {
		x, y := at(min(i, steps))
		if g.Blocked(lastX, lastY) || g.Blocked(x, y) || g.Blocked(x, lastY) || g.Blocked(lastX, y) {
			return false
		}
		lastX, lastY = x, y
	}
	return true
}

func TestWalkableAgreesWithSampling(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		w := anyWorld(t)
		for range 200 {
			a := w.anyPoint()
			b := pt(a.X+float32(w.random.IntN(41)-20)/4, a.Y+float32(w.random.IntN(41)-20)/4)
			if want := walkableBySteps(w.Grid, a, b); w.Walkable(a, b) != want || w.Sight(b, a) != want {
				t.Fatalf("%v to %v: want %v both ways", a, b, want)
			}
		}
	})
}

// Steps in the open take a shorter way, so each wall here stands alone, at every distance from the squares that it goes by.
func TestStepsAroundALoneWallAgreeWithSampling(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		left, top, width, height := random.IntN(40)-20, random.IntN(40)-20, 20+random.IntN(120), 20+random.IntN(20)
		wallX, wallY := left+random.IntN(width), top+random.IntN(height)
		g := terrain.NewGrid(left, top, width, height, func(x, y int) bool { return x == wallX && y == wallY })
		quarters := func(reach int) float32 { return float32(random.IntN(8*reach+1)-4*reach) / 4 }
		for range 500 {
			a := pt(float32(wallX)+quarters(6), float32(wallY)+quarters(6))
			b := pt(a.X+quarters(6), a.Y+quarters(6))
			if want := walkableBySteps(g, a, b); g.Walkable(a, b) != want {
				t.Fatalf("%v to %v, with a wall at %d, %d: want %v", a, b, wallX, wallY, want)
			}
		}
	})
}

func TestNothingSlipsBetweenDiagonalWalls(t *testing.T) {
	g := drawn(".#", "#.")
	for _, to := range []terrain.Point{pt(1.5, 1.5), pt(1, 1), pt(1.5, 1.5000001)} {
		if g.Walkable(pt(0.5, 0.5), to) || g.Sight(to, pt(0.5, 0.5)) {
			t.Errorf("slipped through to %v", to)
		}
	}
}

func TestWildPointsAreOutside(t *testing.T) {
	g, inside := drawn("..", ".."), pt(0.5, 0.5)
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 3e38, -3e38, 1 << 32, -1e-30, 2} {
		for _, p := range []terrain.Point{pt(float32(v), 1), pt(1, float32(v))} {
			budget := 100
			_, result := g.Path(inside, p, &budget, make([]terrain.Point, 0, 4))
			if g.Passable(p) || g.Walkable(inside, p) || g.Sight(p, inside) || result != terrain.Unreachable {
				t.Errorf("%v counts as inside", p)
			}
			if free, ok := g.Nearest(p); !ok || !g.Passable(free) {
				t.Errorf("Nearest(%v) = %v, %v", p, free, ok)
			}
		}
	}
	if _, ok := terrain.NewGrid(0, 0, -1, 0, nil).Nearest(inside); ok {
		t.Error("an empty grid has a free cell")
	}
}

func TestNearestAndFreeInAgreeWithLookingEverywhere(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		w := anyWorld(t)
		for range 10 {
			p := w.anyPoint()
			p = pt(p.X+float32(w.random.IntN(9)-4), p.Y+float32(w.random.IntN(9)-4))
			area := terrain.Rect{Min: p, Max: pt(p.X+2.25, p.Y+1.5)}
			best, free := float32(math.MaxFloat32), false
			w.eachCell(func(x, y int) {
				if c := terrain.Centre(x, y); !w.Blocked(x, y) {
					best = min(best, p.Distance(c))
					free = free || (c.X+0.5 > p.X && c.X-0.5 < area.Max.X && c.Y+0.5 > p.Y && c.Y-0.5 < area.Max.Y)
				}
			})
			if w.Passable(p) {
				best = 0
			}
			got, ok := w.Nearest(p)
			if ok != (best < math.MaxFloat32) || (ok && (!w.Passable(got) || p.Distance(got) != best)) {
				t.Fatalf("Nearest(%v) = %v, %v; want a distance of %v", p, got, ok, best)
			}
			if engine.Of(w).FreeIn(area) != free {
				t.Fatalf("FreeIn(%v) is not %v", area, free)
			}
		}
	})
}
