// Package layout describes a world's ground and the places on it: arrival
// points, creature areas, zones and gates. [Load] reads one from a Tiled map,
// and a game can also fill in a [Layout] in code.
package layout

import (
	"sync/atomic"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/shapes"
)

// Layout never changes once a node has started. Positions are in units.
type Layout struct {
	Terrain terrain.Terrain
	Starts  []Start
	Spawns  []Spawn
	Zones   []Zone
	Gates   []Gate
	// Objects are those of a game's own classes, in the order of the file. Worlds on one file share
	// the list, so to change an object, put a copy of the list in its place.
	Objects []Object

	// Warnings are about things that load but may not work as meant, each with file and place.
	Warnings []string

	classes otherClasses
	art     *art         // nil for a layout built in code
	index   atomic.Value // *index
	split   atomic.Value // *scenes.Split
}

// Start is a named arrival point.
type Start struct {
	Name string
	At   terrain.Point
}

// Spawn is an area that creatures of one kind live in.
type Spawn struct {
	Creature string
	Count    int
	Area     terrain.Rect
	Outline  *Outline // nil for the whole of Area
	Source   string   // file and place, for error messages
}

// Zone is a named part of a world. Its ID is above 0 and stays the same when the map is edited.
type Zone struct {
	ID      uint32
	Name    string
	Area    terrain.Rect
	Outline *Outline // nil for the whole of Area
}

// Gate moves whoever walks or is pushed into its area, or across it.
type Gate struct {
	Name    string
	Area    terrain.Rect
	Outline *Outline // nil for the whole of Area
	To      Destination
	Source  string // file and place, for error messages
}

// Destination is a place in a world: the arrival point called Start, or else At.
type Destination struct {
	World string
	Start string
	At    terrain.Point
	// Return leads to where the character last left a per-server world, whatever the rest says.
	Return bool
}

// layoutEngine has the calls that only a node makes on a layout.
type layoutEngine struct{ *Layout }

// Engine returns the calls that only a node makes.
func (l *Layout) Engine(engine.Key) layoutEngine { return layoutEngine{l} }

// Outline is the true shape of an area that does not fill its rectangle. Its Corners lie within that, and the last
// is joined to the first, unless it is a Line. Nothing is inside a line, but a path can cross it.
type Outline = shapes.Outline

// Contains says whether a point is in the zone.
func (z *Zone) Contains(p terrain.Point) bool { return z.shape().Contains(p) }

func (z *Zone) shape() shapes.Shape { return shapes.Shape{Box: z.Area, Outline: z.Outline} }
func (g *Gate) shape() shapes.Shape { return shapes.Shape{Box: g.Area, Outline: g.Outline} }
