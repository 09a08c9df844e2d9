package positions

import (
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
)

// Spot is a point in a world.
type Spot struct {
	World string  `json:"world"`
	X     float32 `json:"x"`
	Y     float32 `json:"y"`
}

// SpotAt returns the spot at a point of a world.
func SpotAt(world string, at terrain.Point) Spot { return Spot{world, at.X, at.Y} }

// Point returns the spot without its world.
func (s Spot) Point() terrain.Point { return terrain.Point{X: s.X, Y: s.Y} }

// Place is where a character is, or will arrive.
type Place struct {
	Spot
	Facing uint8  `json:"facing"`
	Zone   uint32 `json:"zone"`
	// Instance is the id of the private map that the character is in, and Origin where it entered from.
	Instance string `json:"instance,omitempty"`
	Origin   Spot   `json:"origin,omitzero"`
}

// Location is the record that maps feed the realm.
type Location struct {
	Character string
	ecs.Identity
	Server, World string
	Map           ecs.MapID
	Zone          uint32
}

// Located tells the realm where a character has arrived.
type Located struct{ Location }

// Urgent puts the message on the lane that is never full.
func (Located) Urgent() {}

// ZoneChanged tells the realm that a character is in another zone of its map.
type ZoneChanged struct{ Location }

// ZoneEntered is the map's event for a client's word that it is in a zone.
type ZoneEntered struct {
	Player ecs.Entity
	Zone   uint32
}

func (s *Positions) installPlace(r *ecs.Rules) {
	s.Place = ecs.NewSection(r, ecs.SectionSpec[Place]{Name: "place", Version: 1, Restore: s.restore, Capture: s.capture})
	r.OnCreate(func(draft *ecs.Draft) error {
		at, _ := r.Config.World(draft.Start.World).Layout.Start(draft.Start.Start)
		s.Place.Of(draft.Stored).Spot = SpotAt(draft.Start.World, at)
		return nil
	})
	r.OnDescribe(func(stored *ecs.Stored, character *wire.Character) { character.World = s.Place.Of(stored).World })
	r.OnEnter("location", func(m *ecs.Map, p *ecs.Player) { m.Post(Located{s.Location(m, p)}) })
	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, ready *wire.WorldReady) error {
		p.Ready = true
		s.enterZone(m, p, ready.Zone)
		return nil
	})
	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, change *wire.ZoneChange) error {
		s.enterZone(m, p, change.Zone)
		return nil
	})
}

// Location returns a player's location record.
func (s *Positions) Location(m *ecs.Map, p *ecs.Player) Location {
	return Location{p.Character, *p.Identity(), m.Server, m.World.Name, m.ID, s.Place.Of(p.Stored).Zone}
}

func (s *Positions) restore(m *ecs.Map, p *ecs.Player, place *Place) {
	layout := m.World.Layout
	// The content may have changed since the save.
	at, ok := layout.Terrain.Nearest(place.Point())
	if !ok {
		at, _ = layout.Start("")
	}
	if !layout.HasZone(place.Zone) {
		place.Zone = layout.ZoneAt(at)
	}
	position := s.Position.Get(m, p.Entity)
	position.MoveTo(m, at)
	position.Facing = place.Facing
	s.startMover(m, p.Entity, at)
}

func (s *Positions) capture(m *ecs.Map, p *ecs.Player, place *Place) {
	position := s.Position.Get(m, p.Entity)
	if place.Facing = position.Facing; !s.mover.Get(m, p.Entity).departed {
		place.Spot = SpotAt(m.World.Name, position.Point)
	}
}

func (s *Positions) enterZone(m *ecs.Map, p *ecs.Player, zone uint32) {
	if !m.World.Layout.HasZone(zone) {
		return
	}
	s.zoneEntered.Emit(m, ZoneEntered{p.Entity, zone})
	if place := s.Place.Of(p.Stored); place.Zone != zone {
		place.Zone = zone
		m.Post(ZoneChanged{s.Location(m, p)})
	}
}
