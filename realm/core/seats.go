package core

import (
	"cmp"
	"errors"
	"time"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/positions"
)

const (
	seatTimeout = 3 * time.Second
	// maxHops bounds how often a request for a private map is passed on while that map opens and closes.
	maxHops = 3
)

var errInstanceGone = wire.Refusal("instance_gone", "That place is no longer there.")

// destination is somewhere that a character may go. It is also the request for a seat on another node.
type destination struct {
	Account, Character string
	positions.Spot
	Server string
	// Key says whose private map it is, or which party's copy. Instance, if set, names the only map that will do.
	Key, Instance string
	// Queue says that a full server should queue the character instead of refusing it.
	Queue bool
	Hops  int
	// Together is how many of the party are coming, and Optional has any refusal lead to the next destination.
	Together int
	Optional bool
	// Sections are the versions that the asking node saves characters in.
	Sections map[string]uint32
}

// Urgent keeps a crowd at one gate from losing requests. Sessions bound their number.
func (destination) Urgent() {}

// seat is a place that is kept for a character: on a map of this node, or by a ticket on another.
type seat struct {
	local            *hosted
	Server, Instance string
	Change           *wire.ServerChange
}

// firstSeat tries the destinations in turn, and gives the index of the one that
// had a seat. A server that is offline or full is passed over, and so is any refusal of a private map.
func (c *Core) firstSeat(v *visit, options []destination, from int, done func(int, seat, error)) {
	d := options[from]
	d.Account, d.Character = v.account, v.character
	c.reserve(d, v, func(s seat, err error) {
		passable := d.Optional || d.Instance != "" || is(err, wire.ErrTargetOffline, wire.ErrTargetFull, wire.ErrTransfer, errFull, realm.ErrUpgrading) || from > 0
		if err != nil && passable && from+1 < len(options) && !errors.Is(err, errQueue) {
			c.firstSeat(v, options, from+1, done)
		} else {
			done(from, s, err)
		}
	})
}

func is(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

// reserve is the one locator: it finds who hosts a destination, and keeps a seat there. V is nil for another node's request.
func (c *Core) reserve(d destination, v *visit, done func(seat, error)) {
	world := c.mod.Config.World(d.World)
	if world == nil {
		done(seat{}, positions.ErrNoSuchPlace)
		return
	}
	if world.Hosting == configs.Global {
		d.Server = world.Host
	}
	here, open := c.servers[d.Server], c.byKey[instanceKey{world.Name, d.Key}]
	if d.Instance != "" {
		open = c.instances[d.Instance]
	}
	switch err := c.admits(world); {
	case err != nil:
		done(seat{}, err)
	case c.Draining() && (open != nil || here != nil):
		done(seat{}, wire.ErrTargetOffline)
	case open != nil:
		done(c.sit(open, d, v))
	case here == nil:
		if there, live := c.cluster.Server(d.Server); live {
			c.askNode(there.Node, d, done)
		} else {
			done(seat{}, wire.ErrTargetOffline)
		}
	case d.Instance != "":
		done(seat{}, errInstanceGone)
	case world.Kind != configs.KindOpen && c.alone():
		done(c.sitOnNew(world, here, d, v)) // there can be no other node to have it
	case world.Kind != configs.KindOpen:
		c.openPrivate(world, here, d, v, done)
	default:
		done(c.sitOnCopy(world, here, d, v))
	}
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

func (c *Core) sitOnCopy(world *configs.World, on *server, d destination, v *visit) (seat, error) {
	err := on.admits(d, v)
	h := c.copyFor(world, on, d)
	if err == nil && h == nil {
		h, err = c.open(world, on, "")
	}
	if err != nil {
		return seat{}, err
	}
	return c.sit(h, d, v)
}

func (c *Core) sit(h *hosted, d destination, v *visit) (seat, error) {
	if err := h.server.admits(d, v); err != nil {
		return seat{}, err
	}
	if h.evacuating {
		return seat{}, errClosing
	}
	if h.seats >= h.limits.MaxPlayers {
		return seat{}, errFull
	}
	h.seats++
	h.server.seats.Add(1)
	c.mod.Cancel(h.closer)
	return seat{local: h, Server: h.Server, Instance: h.Instance}, nil
}

func (c *Core) freeSeat(h *hosted) {
	if h == nil {
		return
	}
	h.server.seats.Add(-1)
	h.mayHaveRoom()
	h.seats--
	c.closeLaterIfEmpty(h)
	c.closeIfSpent(h)
}

func (c *Core) closeLaterIfEmpty(h *hosted) {
	if h.seats == 0 && !h.closing && (h.Instance != "" || h.Copy > h.limits.Prewarm) {
		h.closer = c.mod.After(h.limits.CloseAfter.Duration, func() { c.close(h) })
	}
}

// openPrivate claims the record that says which node has a key's map. If another does, the seat is sought there.
func (c *Core) openPrivate(world *configs.World, on *server, d destination, v *visit, done func(seat, error)) {
	key := instanceKey{world.Name, d.Key}
	if waiting, opening := c.opening[key]; opening {
		c.opening[key] = append(waiting, func() { c.reserve(d, v, done) })
		return
	}
	c.opening[key] = nil
	later := c.mod.Later()
	c.mod.Saves.ClaimAtRest(key.record(), true, func(handle *save.Handle, _ save.Record, err error) {
		later(func() {
			waiting := c.opening[key]
			delete(c.opening, key)
			if held, elsewhere := errors.AsType[save.HeldError](err); elsewhere {
				c.askNode(held.Holder, d, done)
			} else if err != nil {
				done(seat{}, realm.Explain(err))
			} else if c.mod.Config.World(world.Name) != world { // a reload has come meanwhile
				handle.Erase(nil)
				c.reserve(d, v, done)
			} else {
				s, err := c.sitOnNew(world, on, d, v)
				c.entrust(s.local, handle)
				done(s, err)
			}
			for _, again := range waiting {
				again()
			}
			c.finishStop()
		})
	})
}

func (c *Core) sitOnNew(world *configs.World, on *server, d destination, v *visit) (seat, error) {
	if err := cmp.Or(c.admits(world), on.admits(d, v)); err != nil {
		return seat{}, err
	}
	h, err := c.open(world, on, d.Key)
	if err != nil {
		return seat{}, err
	}
	return c.sit(h, d, v)
}

// entrust keeps a private map's record for as long as the map is open.
func (c *Core) entrust(h *hosted, record *save.Handle) {
	if h == nil {
		record.Erase(nil)
		return
	}
	h.record = record
	// Any notice means that this node was taken for dead, and another has opened the key's map.
	record.Notify(func(save.Notice) { c.mod.Do(func() { c.close(h) }) })
}

func (c *Core) askNode(node save.BootID, d destination, done func(seat, error)) {
	if d.Hops++; d.Hops > maxHops {
		done(seat{}, wire.ErrTransfer)
		return
	}
	if d.Sections == nil {
		d.Sections = c.mod.Rules.SectionVersions()
	}
	realm.AskNode(c.mod, node, seatTimeout, d, func(s seat, err error) {
		if refusal, ok := errors.AsType[wire.Refused](err); ok && !is(refusal, errStopping) {
			err = refusal
		} else if ok {
			err = wire.ErrTargetOffline
		} else if err != nil {
			c.mod.Log.Warn("got no seat from another node", "node", node, "error", err)
			err = wire.ErrTransfer
		}
		done(s, err)
	})
}
