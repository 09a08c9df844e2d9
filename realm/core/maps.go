package core

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
)

// Why a world takes nobody.
var (
	errFull     = wire.Refusal("world_full", "That place is full.")
	errHeld     = wire.Refusal("world_held", "That place is closed for now.")
	errStopping = wire.Refusal("stopping", "The server is shutting down.")
)

// hosted is one map as the core knows it.
type hosted struct {
	*ecs.Map
	key       instanceKey
	seats     int               // characters on it or on their way
	residents map[string]*visit // those that it has been handed
	closer    owner.TimerID
	closing   bool
}

type instanceKey struct{ world, key string }

func (c *Core) prewarm() {
	for _, world := range c.mod.Config.Worlds {
		for world.Kind == configs.KindOpen && len(c.copies[world.Name]) < world.Prewarm {
			if _, err := c.open(world, ""); err != nil {
				c.mod.Log.Warn("could not prewarm a map", "world", world.Name, "error", err)
				break
			}
		}
	}
}

// takeSeat keeps a seat in a world: on the instance for key, or else on a copy.
func (c *Core) takeSeat(world *configs.World, key string) (*hosted, error) {
	if err := c.admits(world); err != nil {
		return nil, err
	}
	h := c.byKey[instanceKey{world.Name, key}]
	if world.Kind == configs.KindOpen {
		h = c.copyFor(world, key)
	}
	if h == nil {
		var err error
		if h, err = c.open(world, key); err != nil {
			return nil, err
		}
	}
	return h, c.sitOn(h)
}

func (c *Core) admits(world *configs.World) error {
	switch {
	case c.stopped != nil:
		return errStopping
	case world.Held:
		return errHeld
	}
	return nil
}

func (c *Core) sitOn(h *hosted) error {
	if h.seats >= h.World.MaxPlayers {
		return errFull
	}
	h.seats++
	c.mod.Cancel(h.closer)
	return nil
}

func (c *Core) freeSeat(h *hosted) {
	if h == nil {
		return
	}
	if h.seats--; h.seats == 0 && !h.closing && (h.Instance != "" || h.Copy > h.World.Prewarm) {
		h.closer = c.mod.After(h.World.CloseAfter.Duration, func() { c.close(h) })
	}
}

func (c *Core) open(world *configs.World, key string) (*hosted, error) {
	copies := c.copies[world.Name]
	if len(c.maps) >= c.mod.Config.Maps.MaxOpen || world.Kind == configs.KindOpen && len(copies) >= world.MaxCopies {
		return nil, errFull
	}
	c.lastMap++
	h := &hosted{residents: map[string]*visit{}}
	info := ecs.MapInfo{ID: c.lastMap, World: world, Server: c.mod.Config.Realm.Server, Copy: 1}
	if world.Kind == configs.KindOpen {
		for info.Copy <= len(copies) && copies[info.Copy-1].Copy == info.Copy {
			info.Copy++
		}
		c.copies[world.Name] = slices.Insert(copies, info.Copy-1, h)
	} else {
		info.Instance, info.Key, h.key = c.mod.Saves.NewID(), key, instanceKey{world.Name, key}
		c.instances[info.Instance], c.byKey[h.key] = h, h
	}
	var seed uint64
	_ = binary.Read(c.mod.Random, binary.LittleEndian, &seed) // the source cannot fail
	h.Map = c.mod.Maps.Open(info, seed)
	c.maps[h.ID] = h
	c.openMaps.Add(1)
	return h, nil
}

// close takes a map off the lists, so that nobody else is sent there, and stops it.
func (c *Core) close(h *hosted) {
	if h.closing {
		return
	}
	h.closing = true
	c.mod.Cancel(h.closer)
	if h.Instance == "" {
		c.copies[h.World.Name] = slices.DeleteFunc(c.copies[h.World.Name], func(other *hosted) bool { return other == h })
	} else {
		delete(c.instances, h.Instance)
		delete(c.byKey, h.key)
	}
	h.Stop()
}

func (c *Core) mapStopped(m ecs.Stopped) {
	h := c.maps[m.Map]
	if h == nil {
		return
	}
	c.close(h)
	// Only a map that faulted still has residents. They keep their last save.
	for _, character := range slices.Sorted(maps.Keys(h.residents)) {
		v := h.residents[character]
		if v.handle.Abandon(); m.Stuck && v.session != nil {
			// Even one that had not arrived: the map could still wake and enter it.
			v.session.End(wire.ClosedFault, wire.ErrServerFault.Error())
		}
		c.returned(ecs.Returned{Map: h.ID, Character: character, Cause: ecs.Faulted})
	}
	delete(c.maps, h.ID)
	c.openMaps.Add(-1)
	c.finishStop()
}

func (c *Core) stop(done func()) {
	c.stopped = done
	for _, id := range slices.Sorted(maps.Keys(c.maps)) {
		c.close(c.maps[id])
	}
	c.finishStop()
}

func (c *Core) finishStop() {
	if c.stopped != nil && len(c.maps)+len(c.visits) == 0 {
		c.stopped()
	}
}
