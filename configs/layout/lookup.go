package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/configs/terrain"
)

// Start finds an arrival point by name, in any letter case. "" means the first.
func (l *Layout) Start(name string) (terrain.Point, bool) {
	for _, start := range l.Starts {
		if name == "" || strings.EqualFold(start.Name, name) {
			return start.At, true
		}
	}
	return terrain.Point{}, false
}

// ZoneAt returns the id of the smallest zone that holds p, or 0.
func (l *Layout) ZoneAt(p terrain.Point) uint32 {
	x := l.indexed()
	if i := x.zones.find(p); i >= 0 {
		return x.zonesBySize[i]
	}
	return 0
}

// HasZone says whether a zone has this id.
func (l *Layout) HasZone(id uint32) bool { return l.indexed().zoneIDs[id] }

// GateAt returns the index in Gates of the first gate that holds p, or -1.
func (l *Layout) GateAt(p terrain.Point) int { return l.indexed().gates.find(p) }

// Prepare indexes the zones and gates. Load calls it; for a layout built in code
// the first lookup does, and is the only one to allocate. Call it again after
// changing a zone or a gate's area in place.
func (l *Layout) Prepare() {
	x := &index{zoneIDs: map[uint32]bool{}}
	size := func(z Zone) float32 { return (z.Area.Max.X - z.Area.Min.X) * (z.Area.Max.Y - z.Area.Min.Y) }
	zones := slices.SortedStableFunc(slices.Values(l.Zones), func(a, b Zone) int { return cmp.Compare(size(a), size(b)) })
	for _, zone := range zones {
		x.zones.areas = append(x.zones.areas, zone.Area)
		x.zonesBySize = append(x.zonesBySize, zone.ID)
		x.zoneIDs[zone.ID] = true
	}
	for _, gate := range l.Gates {
		x.gates.areas = append(x.gates.areas, gate.Area)
	}
	x.zones.fill()
	x.gates.fill()
	l.index.Store(x)
}

type index struct {
	zones, gates buckets
	zonesBySize  []uint32
	zoneIDs      map[uint32]bool
}

func (l *Layout) indexed() *index {
	x, _ := l.index.Load().(*index)
	if x == nil || len(x.gates.areas) != len(l.Gates) || len(x.zones.areas) != len(l.Zones) {
		l.Prepare()
		x, _ = l.index.Load().(*index)
	}
	return x
}

// maxBucketsPerSide bounds the index where every area covers every bucket.
const maxBucketsPerSide = 64

// buckets is a coarse grid over some areas, listing those that touch each square.
type buckets struct {
	areas         []terrain.Rect
	origin, scale terrain.Point
	side          int
	lists         [][]int32
}

func (b *buckets) fill() {
	const farthest = 1 << 20 // keeps the scale finite when an area is not
	low, high := terrain.Point{X: farthest, Y: farthest}, terrain.Point{X: -farthest, Y: -farthest}
	for _, a := range b.areas {
		low.X, low.Y = max(min(low.X, a.Min.X), -farthest), max(min(low.Y, a.Min.Y), -farthest)
		high.X, high.Y = min(max(high.X, a.Max.X), farthest), min(max(high.Y, a.Max.Y), farthest)
	}
	b.side = min(1+2*int(math.Sqrt(float64(len(b.areas)))), maxBucketsPerSide)
	b.origin = low
	b.scale = terrain.Point{X: float32(b.side) / max(high.X-low.X, 1), Y: float32(b.side) / max(high.Y-low.Y, 1)}
	b.lists = make([][]int32, b.side*b.side)
	for i, a := range b.areas {
		left, top := b.square(a.Min)
		right, bottom := b.square(a.Max)
		for y := top; y <= bottom; y++ {
			for x := left; x <= right; x++ {
				b.lists[y*b.side+x] = append(b.lists[y*b.side+x], int32(i))
			}
		}
	}
}

func (b *buckets) square(p terrain.Point) (x, y int) {
	return b.clamp((p.X - b.origin.X) * b.scale.X), b.clamp((p.Y - b.origin.Y) * b.scale.Y)
}

func (b *buckets) clamp(v float32) int {
	switch {
	case v >= float32(b.side):
		return b.side - 1
	case v > 0:
		return int(v)
	}
	return 0 // NaN too
}

// find returns the first area that holds p, or -1.
func (b *buckets) find(p terrain.Point) int {
	x, y := b.square(p)
	for _, i := range b.lists[y*b.side+x] {
		if b.areas[i].Contains(p) {
			return int(i)
		}
	}
	return -1
}
