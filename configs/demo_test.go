package configs_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
)

func freeCells(l *layout.Layout, area terrain.Rect) []terrain.Point {
	var cells []terrain.Point
	for y := int(area.Min.Y); float32(y) < area.Max.Y; y++ {
		for x := int(area.Min.X); float32(x) < area.Max.X; x++ {
			if p := terrain.Centre(x, y); l.Terrain.Passable(p) {
				cells = append(cells, p)
			}
		}
	}
	return cells
}

func TestEveryPlaceInTheDemoCanBeReached(t *testing.T) {
	cfg := load(t, configs.Source{})
	if warnings, err := cfg.Check(); err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	for _, w := range cfg.Worlds {
		l := w.Layout
		reach := func(name string, goals ...terrain.Point) {
			if len(goals) == 0 {
				t.Errorf("%s: %s has no free cell", w.Name, name)
			}
			for _, goal := range goals {
				budget := math.MaxInt32
				if _, result := l.Terrain.Path(l.Starts[0].At, goal, &budget, make([]terrain.Point, 0, 256)); result != terrain.Found {
					t.Errorf("%s: no path to %s at %v", w.Name, name, goal)
				}
			}
		}
		for _, start := range l.Starts {
			reach(start.Name, start.At)
			if l.GateAt(start.At) >= 0 {
				t.Errorf("%s: %s is on a gate", w.Name, start.Name)
			}
		}
		for _, spawn := range l.Spawns {
			reach(spawn.Source, freeCells(l, spawn.Area)...)
		}
		for _, gate := range l.Gates {
			reach(gate.Source, freeCells(l, gate.Area)...)
			leadsBack := func(back layout.Gate) bool { return back.To.World == w.Name || back.To.Return }
			if !gate.To.Return && !slices.ContainsFunc(cfg.World(gate.To.World).Layout.Gates, leadsBack) {
				t.Errorf("%s has no way back", gate.Source)
			}
		}
		for _, cell := range freeCells(l, l.Terrain.Bounds()) {
			if l.ZoneAt(cell) == 0 {
				t.Fatalf("%s: %v is in no zone", w.Name, cell)
			}
		}
	}
}

func TestTheDemoWelcomesNewPlayers(t *testing.T) {
	cfg := wantFaults(t, load(t, configs.Source{}))
	var firsts []terrain.Point
	zones := map[[2]any]bool{}
	for _, faction := range cfg.Factions {
		for i, place := range faction.Starts {
			w := cfg.World(place.World)
			at, _ := w.Layout.Start(place.Start)
			zones[[2]any{w.Name, w.Layout.ZoneAt(at)}] = true
			if i == 0 && w.Name == "vale" {
				firsts = append(firsts, at)
			}
			if room := w.MaxPlayers * w.MaxCopies; room < 10_000 {
				t.Errorf("%s has room for only %d", w.Name, room)
			}
		}
	}
	if len(zones) != 4 || len(firsts) != 2 || firsts[0].Distance(firsts[1]) >= 10 {
		t.Errorf("%d start zones, with the defaults at %v", len(zones), firsts)
	}
	for _, w := range cfg.Worlds {
		for _, spawn := range w.Layout.Spawns {
			for _, start := range w.Layout.Starts {
				near := func(p terrain.Point) bool { return p.Distance(start.At) < 14 }
				if spawn.Creature == "wolf" && slices.ContainsFunc(freeCells(w.Layout, spawn.Area), near) {
					t.Errorf("%s: wolves near %s", spawn.Source, start.Name)
				}
			}
		}
	}
}

func TestLoadsOfTheDemoDoNotShareTheirPlaces(t *testing.T) {
	first := load(t, configs.Source{}).World("vale").Layout
	first.Starts[0].Name, first.Spawns[0].Creature, first.Zones[0].Name, first.Gates[0].Name = "x", "x", "x", "x"
	second := load(t, configs.Source{}).World("vale").Layout
	if names := []string{second.Starts[0].Name, second.Spawns[0].Creature, second.Zones[0].Name, second.Gates[0].Name}; slices.Contains(names, "x") {
		t.Error(names)
	}
}

func BenchmarkLoadDemo(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		wantFaults(b, load(b, configs.Source{}))
	}
}
