package core

import "github.com/tickhold/tickhold/ecs"

// Listed is an open map. Only what is safe on any goroutine may be called on it.
type Listed struct {
	*ecs.Map
	Players int
	// Closing says that it takes no more arrivals.
	Closing bool
}

// ListMaps asks a node's core for its maps, in any order: all of them, or the one with an id or a character.
// It is answered by a [Listing], which cannot cross nodes.
type ListMaps struct {
	ID        ecs.MapID
	Character string
}

// Listing answers [ListMaps].
type Listing struct {
	Maps     []Listed
	Draining bool
}

func (c *Core) listMaps(q ListMaps, reply func(Listing, error)) {
	var list []Listed
	add := func(h *hosted) {
		if h != nil {
			list = append(list, Listed{h.Map, len(h.residents), h.closing || h.retired})
		}
	}
	switch v := c.visits[q.Character]; {
	case v != nil:
		add(v.on)
	case q != ListMaps{}:
		add(c.maps[q.ID])
	default:
		list = make([]Listed, 0, len(c.maps))
		for _, h := range c.maps {
			add(h)
		}
	}
	reply(Listing{list, c.Draining()}, nil)
}
