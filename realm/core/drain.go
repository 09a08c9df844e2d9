package core

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm"
)

// queuedAtOnce is how many queued logins one [Drain] sends on.
const queuedAtOnce = 20

// Drain says whether the node should be sending its players to other nodes, and is answered by
// [DrainState]. Repeat it until the node is empty, since each one also sends some queued logins on.
type Drain struct {
	On bool
	// Hurry waits for no fight or trade.
	Hurry bool
}

// Urgent puts the message on the lane that is never full.
func (Drain) Urgent() {}

// DrainState is what a node still has, and where it could go.
type DrainState struct {
	// Players are in the world or on their way into it, and Queued wait to log in.
	Players, Queued int
	// Moved counts those sent to other nodes since the drain began.
	Moved int
	// Servers counts the other nodes' servers that take players, and Room their free seats.
	Servers, Room int
	// Obstacle is why some player could not be placed, if one could not.
	Obstacle string
	// Global lists the global worlds that are offline without this node.
	Global []string
}

// drainage is the core's part of a drain.
type drainage struct {
	on        atomic.Bool
	elsewhere atomic.Pointer[wire.Elsewhere]
	moved     int
	hurried   bool
}

// Draining says whether the node is sending its players away. It is safe on any goroutine.
func (c *Core) Draining() bool { return c.drainage.on.Load() }

// SendElsewhere tells a client which node to use instead, if this one is draining and there is another. It is safe on any goroutine.
func (c *Core) SendElsewhere(s *gateway.Session) {
	if to := c.drainage.elsewhere.Load(); to != nil && c.Draining() {
		s.Send(*to)
	}
}

// Drain delivers the request from outside the realm, and calls done on the core's owner.
func (c *Core) Drain(m Drain, done func(DrainState, error)) {
	c.mod.Do(func() { realm.Ask(c.mod, m, done) })
}

func (c *Core) drain(m Drain, reply func(DrainState, error)) {
	state := c.survey()
	c.drainage.hurried = m.On && m.Hurry
	if c.drainage.on.Swap(m.On) != m.On {
		c.cluster.Withdraw(m.On)
		c.drainage.moved, state.Moved, c.ushers.refugesAt = 0, 0, 0
		c.usherAll(slices.Collect(maps.Values(c.visits)))
		c.prewarm()
	}
	// Those in the world go first: a queue on another server would shut them out of it.
	if m.On && c.inWorld.Load() == 0 {
		c.sendQueuesOn()
	}
	reply(state, nil)
}

func (c *Core) survey() DrainState {
	state := DrainState{Players: len(c.visits), Queued: len(c.queued), Moved: c.drainage.moved}
	for character := range c.tickets {
		if c.visits[character] == nil {
			state.Players++
		}
	}
	for _, v := range c.visits {
		if v.order != nil && v.order.stuck != nil {
			state.Obstacle = max(state.Obstacle, v.order.stuck.Error())
		}
	}
	var best *wire.Elsewhere
	for _, s := range c.liveServers() {
		if s.Node == c.mod.Node {
			continue
		}
		if state.Servers, state.Room = state.Servers+1, state.Room+max(0, roomOn(s)); best == nil {
			best = &wire.Elsewhere{Address: s.Address, TCPAddress: s.TCPAddress}
		}
	}
	c.drainage.elsewhere.Store(best)
	for _, world := range c.mod.Config.Worlds {
		if world.Hosting == configs.Global && c.servers[world.Host] != nil {
			state.Global = append(state.Global, world.Name)
		}
	}
	return state
}

func (c *Core) sendQueuesOn() {
	left := queuedAtOnce
	for _, name := range slices.Sorted(maps.Keys(c.servers)) {
		for on := c.servers[name]; left > 0 && len(on.queue) > 0; on.queue = on.queue[1:] {
			if first := on.queue[0]; !first.left {
				left--
				c.dequeue(first.Session)
				c.begin(first.Select, nil)
			}
		}
	}
}

// divert puts other nodes' servers in place of this one's while it drains.
func (c *Core) divert(options []destination) (diverted []destination) {
	for _, d := range options {
		world := c.mod.Config.World(d.World)
		if c.Draining() && c.servers[d.Server] != nil && d.Instance == "" && world != nil && world.Hosting != configs.Global && len(c.refuges()) > 0 {
			for _, d.Server = range c.refuges() {
				diverted = append(diverted, d)
			}
		} else {
			diverted = append(diverted, d)
		}
	}
	return diverted
}
