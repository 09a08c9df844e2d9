package simulation

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
)

const (
	side      = 16 // of every world
	tick      = 200 * time.Millisecond
	maxSpawns = 3
)

var middle = terrain.Point{X: side / 2, Y: side / 2}

// demoConfig adds a third server, and lets what takes days happen within a run.
func demoConfig(features tickhold.Features) string {
	text := "[servers.north]\n"
	tables := map[string]string{
		"mail":    "expiry = '8s'\nmax_letters = 4",
		"market":  "expiry = '8s'",
		"groups":  "invite_timeout = '5s'\nleader_grace = '10s'\ninstance_grace = '3s'",
		"guilds":  "invite_timeout = '5s'",
		"trade":   "request_timeout = '3s'",
		"objects": "keep_clear = 0\nreach = 16\nbuild_reach = 16\nmax_piles = 3\npile_expiry = '6s'",
	}
	for _, f := range features {
		if table := tables[f.Name]; table != "" && f.Realm != nil {
			text += "[" + f.Name + "]\n" + table + "\n"
		}
	}
	return text
}

// shrink makes every world a small field with its gates round the middle, and the realm's waits short.
func shrink(config *configs.Config) {
	config.Maps.MaxFaults, config.Maps.FaultWindow.Duration = burst, 5*time.Second
	config.Maps.GiveUpAfter.Duration, config.Maps.LogoutCountdown.Duration = 3*time.Second, 0
	config.Gateway.SkipBacklog, config.Store.ShutdownDeadline.Duration = 1024, 2*time.Second
	config.Accounts.Guests, config.Accounts.MaxCharacters = true, 3
	config.Gateway.UDPListen = "127.0.0.1:0" // so that they are offered: no port is opened
	for _, server := range config.Servers {
		server.Address, server.TCPAddress, server.UDPAddress = "", "", ""
	}
	ground := terrain.NewGrid(0, 0, side, side, func(int, int) bool { return false })
	for _, world := range config.Worlds {
		world.Tick.Duration, world.ReplicationInterval.Duration, world.CloseAfter.Duration = tick, tick, 2*time.Second
		world.ViewRadius, world.ViewMargin = side/3, 1
		if world.Layout != nil {
			world.Layout = smallLayout(world.Layout, ground)
		}
	}
}

func smallLayout(from *layout.Layout, ground terrain.Terrain) *layout.Layout {
	small := &layout.Layout{Terrain: ground}
	for _, start := range from.Starts {
		small.Starts = append(small.Starts, layout.Start{Name: start.Name, At: middle})
	}
	square := func(x, y, size float32) terrain.Rect {
		return terrain.Rect{Min: terrain.Point{X: x, Y: y}, Max: terrain.Point{X: x + size, Y: y + size}}
	}
	for i, gate := range from.Gates[:min(len(from.Gates), side/2)] {
		gate.Area = square(float32(2*i), middle.Y-3, 1)
		if gate.To.At != (terrain.Point{}) {
			gate.To.At = middle
		}
		small.Gates = append(small.Gates, gate)
	}
	for i, object := range from.Objects[:min(len(from.Objects), side/4)] {
		object.Bounds = square(float32(4*i), side-2, 1)
		object.At = object.Bounds.Min
		small.Objects = append(small.Objects, object)
	}
	// The rarest come first, since they are the vendors and the givers of quests.
	spawns := slices.Clone(from.Spawns)
	slices.SortStableFunc(spawns, func(a, b layout.Spawn) int { return a.Count - b.Count })
	if len(spawns) > maxSpawns {
		spawns = append(spawns[:maxSpawns-1], spawns[len(spawns)-1])
	}
	for _, spawn := range spawns {
		spawn.Count, spawn.Area = 1, square(middle.X, middle.Y+1, 2)
		small.Spawns = append(small.Spawns, spawn)
	}
	return small
}

// vary returns the settings that differ from seed to seed.
func (r *run) vary() func(*configs.Config) {
	saveEvery, grace := r.between(time.Second, 8*time.Second), r.between(0, 3*time.Second)
	crowded, cramped, narrow := r.oneIn(5), r.oneIn(5), r.oneIn(4)
	persistent := r.oneIn(2) && r.Files == nil
	return func(config *configs.Config) {
		if persistent {
			persist(config)
		}
		config.Maps.SaveInterval.Duration, config.Accounts.Grace.Duration = saveEvery, grace
		for i := 0; crowded && i < len(config.Servers); i++ {
			config.Servers[i].Capacity = 2
		}
		for i := 0; cramped && i < len(config.Worlds); i++ {
			config.Worlds[i].MaxPlayers = 2
		}
		for i := 0; narrow && i < len(config.Worlds); i++ {
			config.Worlds[i].MaxVisible = 2
		}
		r.applyReloads(config)
	}
}

// spread deals the servers out to up to three nodes.
func (r *run) spread() [][]string {
	servers := r.loaded.Servers
	nodes := make([][]string, min(len(servers), pick(r.random, []int{1, 2, 2, 2, 3})))
	for i, n := range r.random.Perm(len(servers)) {
		nodes[i%len(nodes)] = append(nodes[i%len(nodes)], servers[n].Name)
	}
	return nodes
}
