package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
)

// CloseMaps asks a node to move the players off its maps and close them.
// Each field that is set narrows down which. It is answered by [MapsChanged].
type CloseMaps struct {
	ID            ecs.MapID
	World, Server string
	Copy          int
	Retired       bool // only those that a reload has made surplus or outdated
}

// OpenCopies asks the node that hosts a server for more copies of an open world. It is answered by [MapsChanged].
type OpenCopies struct {
	World, Server string
	Count         int
}

// MapsChanged lists the maps that have been opened, or are being closed.
type MapsChanged struct{ Maps []ChangedMap }

// ChangedMap is one map, with the players that it had.
type ChangedMap struct {
	ID      ecs.MapID `json:"id"`
	World   string    `json:"world"`
	Server  string    `json:"server"`
	Copy    int       `json:"copy"`
	Players int       `json:"players"`
}

func (m *MapsChanged) add(h *hosted) {
	m.Maps = append(m.Maps, ChangedMap{h.ID, h.World.Name, h.Server, h.Copy, len(h.residents)})
}

func (m CloseMaps) names(h *hosted) bool {
	return cmp.Or(m.World, h.World.Name) == h.World.Name && cmp.Or(m.ID, h.ID) == h.ID &&
		cmp.Or(m.Server, h.Server) == h.Server && cmp.Or(m.Copy, h.Copy) == h.Copy && (h.retired || !m.Retired)
}

func (c *Core) closeMaps(m CloseMaps, reply func(MapsChanged, error)) {
	var closed MapsChanged
	for _, id := range slices.Sorted(maps.Keys(c.maps)) {
		if h := c.maps[id]; !h.closing && m.names(h) {
			closed.add(h)
			c.evacuate(h)
		}
	}
	c.prewarm()
	reply(closed, nil)
}

func (c *Core) openCopies(m OpenCopies, reply func(MapsChanged, error)) {
	var opened MapsChanged
	world, on := c.mod.Config.World(m.World), c.servers[m.Server]
	err := c.mayOpen(world, on, m)
	for i := 0; err == nil && i < m.Count; i++ {
		var h *hosted
		if h, err = c.open(world, on, ""); err == nil {
			opened.add(h)
		}
	}
	reply(opened, err)
}

func (c *Core) mayOpen(world *configs.World, on *server, m OpenCopies) error {
	refuse := func(format string, args ...any) error {
		return wire.Refusal("cannot_open", fmt.Sprintf(format, args...))
	}
	switch limit := c.mod.Config.Maps.MaxOpen; {
	case world == nil || on == nil:
		return refuse("the node does not have the world %q on the server %q", m.World, m.Server)
	case world.Kind != configs.KindOpen:
		return refuse("%s is of kind %s, whose maps open when a player enters", world.Name, world.Kind)
	case world.Held:
		return refuse("%s is held", world.Name)
	case !world.IsHome() && world.Host != on.Name:
		return refuse("%s is global, and its host is %s", world.Name, world.Host)
	case c.stopped != nil || c.Draining():
		return refuse("the node of %s is draining or stopping", on.Name)
	case m.Count > world.MaxCopies-len(on.copies[world.Name]):
		return refuse("%s has %d copies on %s, and its max_copies is %d", world.Name, len(on.copies[world.Name]), on.Name, world.MaxCopies)
	case m.Count > limit-len(c.maps):
		return refuse("the node has %d maps, and maps.max_open is %d", len(c.maps), limit)
	}
	return nil
}
