// Package appearanceapi holds the component that says what an entity is, and the Go client's calls for finding creatures by it.
package appearanceapi

import (
	"context"
	"math"
	"slices"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

// Slots is how many visuals an entity wears: body, hair, chest, legs, head, hand, offhand and back.
const Slots = 8

// Visuals holds, for each slot, the id of a visual in the catalog, or 0.
type Visuals [Slots]uint16

// Appearance is the component that clients draw from. Ids are 1 + an index in the catalog, or 0 for none.
type Appearance struct {
	Name     [80]byte `wire:"text"`
	Faction  uint8
	Creature uint16
	Visuals  Visuals
}

// Creatures is the "creatures" key of catalog.json.
type Creatures []CreatureInfo

// CreatureInfo describes a species to clients.
type CreatureInfo struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

// FetchCreatures returns the species of the character's map. Fetch them again as for [client.Client.Catalog].
func FetchCreatures(ctx context.Context, c *client.Client) (Creatures, error) {
	return client.Published[Creatures](ctx, c, "creatures")
}

// Nearest returns the entity id of the nearest creature of a species that is in view, alive or dead, or 0.
func (all Creatures) Nearest(s *client.State, species string) (entity uint32) {
	index := slices.IndexFunc(all, func(info CreatureInfo) bool { return info.Name == species })
	if index < 0 {
		return 0
	}
	x, y := s.Position()
	least := math.Inf(1)
	for _, e := range s.View.Entities {
		look, _ := wire.ComponentOf[Appearance](&s.View, e)
		if apart := math.Hypot(float64(wire.Units(e.X)-x), float64(wire.Units(e.Y)-y)); int(look.Creature) == index+1 && apart < least {
			entity, least = e.ID, apart
		}
	}
	return entity
}
