package creatures

import (
	"time"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/systems/positions"
)

const (
	shortestRest, longestRest = time.Second, 6 * time.Second
	strollRange               = 5 // units each way

	// A player wakes what is within its view radius plus wakeMargin, each time
	// it has walked wakeEvery. Creatures fall dormant further out than the two together.
	wakeEvery, wakeMargin, sleepMargin = 3, 5, 9
)

type state uint8

const (
	dormant state = iota
	resting
	strolling
	led // by another rule
)

// watcher is where a player last woke the creatures around it.
type watcher struct {
	at   terrain.Point
	ever bool
}

// herd is one map's state.
type herd struct {
	near       []positions.Neighbour
	path       [maxTurns]terrain.Point
	pathBudget int
	walking    bool // whether any creature may be
}

func (s *Creatures) update(m *ecs.Map) {
	herd := s.herd.Of(m)
	herd.pathBudget = m.Config().Maps.PathBudget
	if m.Population() > len(m.Players()) {
		for _, p := range m.Players() {
			s.wakeAround(m, herd, p.Entity)
		}
	}
	if !herd.walking {
		return
	}
	herd.walking = false
	seconds := float32(m.World.Tick.Seconds())
	s.Creature.Each(m, func(e ecs.Entity, c *Creature) {
		if !c.Walking() {
			return
		}
		herd.walking = true
		if c.route.walk(m, s.positions.Position.Get(m, e), s.positions.Speed(m, e)*seconds); !c.Walking() && c.state == strolling {
			s.rest(m, e, c)
		}
	})
	m.KeepAwake()
}

func (s *Creatures) wakeAround(m *ecs.Map, herd *herd, player ecs.Entity) {
	w, at := s.watcher.Get(m, player), s.positions.Position.Get(m, player).Point
	if w.ever && w.at.Distance(at) < wakeEvery {
		return
	}
	*w = watcher{at, true}
	herd.near = s.positions.All(m).Near(herd.near[:0], at, m.World.ViewRadius+wakeMargin)
	for _, neighbour := range herd.near {
		if c := s.Creature.Get(m, neighbour.Entity); c != nil && c.state == dormant {
			s.rest(m, neighbour.Entity, c)
		}
	}
}

func (s *Creatures) watched(m *ecs.Map, at terrain.Point) bool {
	if len(m.Players()) == 0 {
		return false
	}
	herd := s.herd.Of(m)
	herd.near = s.positions.Players(m).Near(herd.near[:0], at, m.World.ViewRadius+sleepMargin)
	return len(herd.near) > 0
}

func (s *Creatures) rest(m *ecs.Map, e ecs.Entity, c *Creature) {
	c.state = resting
	c.timer = s.restless.After(m, e, shortestRest+time.Duration(m.Rand.Int64N(int64(longestRest-shortestRest))), 0)
}

func (s *Creatures) wander(m *ecs.Map, e ecs.Entity, _ uint64) {
	c, position := s.Creature.Get(m, e), s.positions.Position.Get(m, e)
	if !s.watched(m, position.Point) {
		c.state = dormant
		return
	}
	goal := randomPoint(m, terrain.Rect{
		Min: terrain.Point{X: max(c.Area.Min.X, position.X-strollRange), Y: max(c.Area.Min.Y, position.Y-strollRange)},
		Max: terrain.Point{X: min(c.Area.Max.X, position.X+strollRange), Y: min(c.Area.Max.Y, position.Y+strollRange)},
	})
	if s.Species[c.Species].Speed == 0 || !m.World.Layout.Terrain.Walkable(position.Point, goal) {
		s.rest(m, e, c)
		return
	}
	c.state = strolling
	s.setOut(m, c, position, goal)
}
