package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/shapes"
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
func (l layoutEngine) HasZone(id uint32) bool { return l.indexed().zoneIDs[id] }

// PlacesZones says whether any zone has an area. Without one, only a client can tell which zone it is in.
func (l *Layout) PlacesZones() bool { return len(l.Zones) > 0 && l.indexed().zonesPlaced }

// ZonesEntered calls found with each zone that the straight path enters.
func (l layoutEngine) ZonesEntered(from, to terrain.Point, found func(id uint32)) {
	x := l.indexed()
	x.zones.entered(from, to, func(i int, _ float64) { found(x.zonesBySize[i]) })
}

// ZonesAt calls found with each zone that holds p.
func (l layoutEngine) ZonesAt(p terrain.Point, found func(id uint32)) {
	x := l.indexed()
	for _, i := range x.zones.listAt(p) {
		if x.zones.areas[i].Contains(p) {
			found(x.zonesBySize[i])
		}
	}
}

// GateEntered returns the index in Gates of the gate that the straight path enters first, or -1.
// To begin in a gate is not to enter it.
func (l layoutEngine) GateEntered(from, to terrain.Point) int {
	if len(l.Gates) == 0 {
		return -1
	}
	gate, earliest := -1, math.Inf(1)
	l.indexed().gates.entered(from, to, func(i int, at float64) {
		if at < earliest || at == earliest && i < gate {
			gate, earliest = i, at
		}
	})
	return gate
}

// GateAt returns the index in Gates of the first gate that holds p, or -1.
func (l *Layout) GateAt(p terrain.Point) int { return l.indexed().gates.find(p) }

// Prepare indexes the zones and gates. Load calls it; for a layout built in code
// the first lookup does, and is the only one to allocate. Call it again after
// changing a zone or a gate's area in place.
func (l layoutEngine) Prepare() {
	if x, _ := l.index.Load().(*index); x != nil && x.fits(l.Layout) {
		return // copies of a layout go on sharing it
	}
	x := &index{zoneIDs: map[uint32]bool{}}
	size := func(z Zone) float32 { return z.shape().Size() }
	zones := slices.SortedStableFunc(slices.Values(l.Zones), func(a, b Zone) int { return cmp.Compare(size(a), size(b)) })
	for _, zone := range zones {
		x.zones.areas = append(x.zones.areas, zone.shape())
		x.zonesPlaced = x.zonesPlaced || size(zone) > 0
		x.zonesBySize = append(x.zonesBySize, zone.ID)
		x.zoneIDs[zone.ID] = true
	}
	for _, gate := range l.Gates {
		x.gates.areas = append(x.gates.areas, gate.shape())
	}
	x.madeFrom = slices.Clone(l.Zones)
	x.zones.fill()
	x.gates.fill()
	l.index.Store(x)
}

type index struct {
	zones, gates buckets
	zonesBySize  []uint32
	zoneIDs      map[uint32]bool
	zonesPlaced  bool
	madeFrom     []Zone
}

// fits says whether the index is that of the layout's zones and gates as they are now.
func (x *index) fits(l *Layout) bool {
	sameArea := func(area shapes.Shape, gate Gate) bool { return area == gate.shape() }
	return slices.Equal(x.madeFrom, l.Zones) && slices.EqualFunc(x.gates.areas, l.Gates, sameArea)
}

func (l *Layout) indexed() *index {
	x, _ := l.index.Load().(*index)
	if x == nil || len(x.gates.areas) != len(l.Gates) || len(x.zones.areas) != len(l.Zones) {
		engine.Of(l).Prepare()
		x, _ = l.index.Load().(*index)
	}
	return x
}
