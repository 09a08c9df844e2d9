package replication_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/systems/positions"
	"github.com/tickhold/tickhold/testkit"
)

const round = 100 * time.Millisecond

type (
	Mood struct {
		Level  int32
		Secret int32 `wire:"-"`
	}
	Saga    struct{ Verses [8]uint64 }
	Cloak   struct{ On bool }
	Diary   struct{ Page int32 }
	Shout   struct{ N int32 }
	Whisper struct{ N int32 }
)

type world struct {
	*testkit.Realm
	seam    *positions.Positions
	mood    *ecs.Component[Mood]
	saga    *ecs.Component[Saga]
	diary   *ecs.Component[Diary]
	cloak   *ecs.Component[Cloak]
	shout   ecs.Signal[Shout]
	whisper ecs.Signal[Whisper]
}

// newWorld is flat, with everyone starting at 100, 100 and a view radius of 28.
func newWorld(t testkit.T, config string) *world {
	w := &world{}
	w.Realm = testkit.New(t, testkit.Options{Config: config, Edit: testkit.Flat(200), Features: testkit.Spine().With(tickhold.Feature{Name: "test", Map: func(r *ecs.Rules) {
		w.seam = positions.Install(r)
		w.mood, w.diary = ecs.NewComponent[Mood](r).Replicate(ecs.Everyone), ecs.NewComponent[Diary](r).Replicate(ecs.OwnerOnly)
		w.saga = ecs.NewComponent[Saga](r).Replicate(ecs.Everyone)
		w.cloak = ecs.NewComponent[Cloak](r).Hides(func(*ecs.Map, ecs.Entity, ecs.Entity, *Cloak) bool { return true })
		w.shout, w.whisper = ecs.NewSignal[Shout](r, ecs.Everyone), ecs.NewSignal[Whisper](r, ecs.OwnerOnly)
	}})})
	return w
}

func (w *world) spawn(m *ecs.Map, x, y float32) ecs.Entity {
	e := m.Spawn(ecs.NewKind(w.seam.Position))
	w.seam.Position.Get(m, e).Point = terrain.Point{X: x, Y: y}
	return e
}

func record(p *testkit.Player) map[uint32]string {
	history := map[uint32]string{}
	note := func(what string) func(*wire.Entity) {
		return func(e *wire.Entity) { history[e.ID] += what }
	}
	p.View.OnEnter, p.View.OnLeave = note("+"), note("-")
	return history
}

func TestEachWayOfGoingIsOneRemoval(t *testing.T) {
	w := newWorld(t, "[accounts]\ngrace = \"1s\"")
	observer := w.Join("Observer")
	history := record(observer)
	walker, jumper, traveller, dropper := w.Join("Walker"), w.Join("Jumper"), w.Join("Traveller"), w.Join("Dropper")
	var mortal ecs.Entity
	observer.OnMap(func(m *ecs.Map, _ *ecs.Player) { mortal = w.spawn(m, 101, 101) })
	w.Advance(round)
	observer.View.OnUpdate = func(e *wire.Entity) {
		if wire.Units(e.X) < 60 {
			t.Error("the observer was told where an entity teleported to")
		}
	}
	jumper.OnMap(func(m *ecs.Map, p *ecs.Player) {
		w.seam.Teleport(m, p.Entity, terrain.Point{X: 10, Y: 10})
		m.Despawn(mortal)
	})
	_ = traveller.Warp("coast")
	dropper.Drop()
	walker.WalkTo(terrain.Point{X: 135, Y: 100})
	if got := slices.Collect(maps.Values(history)); !slices.Equal(got, slices.Repeat([]string{"+-"}, 5)) || len(observer.View.Entities) != 1 {
		t.Fatalf("history %v; %d in view", history, len(observer.View.Entities))
	}
}

func TestJigglingAcrossTheRadiusAndAGridBorderIsOneEnter(t *testing.T) {
	w := newWorld(t, "")
	observer := w.Join("Observer")
	history := record(observer)
	var edge, border ecs.Entity
	observer.OnMap(func(m *ecs.Map, _ *ecs.Player) { edge, border = w.spawn(m, 128, 100), w.spawn(m, 112, 100) })
	for tick := range 200 {
		observer.OnMap(func(m *ecs.Map, _ *ecs.Player) {
			offset := []float32{-0.4, 0.4, 0.3}[tick%3]
			w.seam.Position.Get(m, edge).X, w.seam.Position.Get(m, border).X = 128+offset, 112+offset
		})
		w.Advance(round / 2)
	}
	if history[ecs.NetID(edge)] != "+" || history[ecs.NetID(border)] != "+" {
		t.Fatalf("history %v", history)
	}
}

func TestAFullViewHoldsTheNearest(t *testing.T) {
	w := newWorld(t, "[maps]\nmax_visible = 5")
	observer := w.Join("Observer")
	for _, from := range []float32{110, 101} {
		observer.OnMap(func(m *ecs.Map, _ *ecs.Player) {
			for _, offset := range m.Rand.Perm(8) {
				w.spawn(m, from+float32(offset), 100)
			}
		})
		w.Advance(round)
		var got []float32
		for _, e := range observer.View.Entities[1:] {
			got = append(got, wire.Units(e.X)-from)
		}
		slices.Sort(got)
		if !slices.Equal(got, []float32{0, 1, 2, 3, 4}) {
			t.Fatalf("it sees %v past %v", got, from)
		}
	}
}

func TestEachWhoComesNearGetsAWatchedEntityAsItIsNow(t *testing.T) {
	w := newWorld(t, "")
	watcher, visitor := w.Join("Ada"), w.Join("Bea")
	goTo := func(x float32) {
		visitor.OnMap(func(m *ecs.Map, p *ecs.Player) { w.seam.Teleport(m, p.Entity, terrain.Point{X: x, Y: 100}) })
		w.Advance(2 * round)
	}
	var e ecs.Entity
	watcher.OnMap(func(m *ecs.Map, _ *ecs.Player) { e = w.spawn(m, 101, 100) })
	for _, verse := range []uint64{1, 2, math.MaxUint64, math.MaxUint64 - 1, 3} { // the long ones fit no cache line
		goTo(10)
		want := Saga{[8]uint64{verse, verse, verse, verse, verse, verse, verse, verse}}
		watcher.OnMap(func(m *ecs.Map, _ *ecs.Player) { w.saga.Set(m, e, want) })
		for range 2 {
			goTo(10)
			goTo(100)
			if got, _ := wire.ComponentOf[Saga](&visitor.View, visitor.View.Find(ecs.NetID(e))); got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func TestPrivateThingsStayPrivate(t *testing.T) {
	w := newWorld(t, "")
	ada, bob := w.Join("Ada"), w.Join("Bob")
	w.Advance(round)
	heard := map[*testkit.Player]string{}
	for _, p := range []*testkit.Player{ada, bob} {
		p.View.OnEvent = func(_ *wire.Entity, name string, packed []byte) { heard[p] += fmt.Sprintf("%s%d", name, packed) }
	}
	ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
		w.diary.Set(m, p.Entity, Diary{7})
		w.mood.Set(m, p.Entity, Mood{1, 2})
		w.shout.Emit(m, p.Entity, Shout{1})
		w.whisper.Emit(m, p.Entity, Whisper{2})
		w.shout.Emit(m, p.Entity, Shout{3})
	})
	w.Advance(5 * round)
	own, _ := testkit.Own[Diary](ada)
	_, leaked := wire.ComponentOf[Diary](&bob.View, bob.Sees("Ada"))
	mood, _ := wire.ComponentOf[Mood](&bob.View, bob.Sees("Ada"))
	if own.Page != 7 || leaked || mood != (Mood{Level: 1}) || heard[bob] != "Shout[2]Shout[6]" || heard[ada] != "Whisper[4]Shout[2]Shout[6]" {
		t.Fatalf("own %v, leaked %v, mood %v; Ada heard %q and Bob %q", own, leaked, mood, heard[ada], heard[bob])
	}
	trace := engine.Of(w).Trace()
	ada.OnMap(func(m *ecs.Map, p *ecs.Player) { w.mood.Get(m, p.Entity).Secret++ })
	w.Advance(round)
	if engine.Of(w).Trace() != trace {
		t.Fatal("a change to a private field sent something")
	}
	ada.OnMap(func(m *ecs.Map, p *ecs.Player) { w.cloak.Set(m, p.Entity, Cloak{true}) })
	w.Advance(round)
	if bob.Sees("Ada") != nil || ada.Sees("Ada") == nil {
		t.Fatal("the filter did not apply at the next round")
	}
}

func TestAClientThatFallsBehindSkipsToAFreshSnapshotOrIsDropped(t *testing.T) {
	w := newWorld(t, "[gateway]\nskip_backlog = 4096")
	slow, host := w.Join("Slow"), w.Join("Host")
	var crowd []ecs.Entity
	host.OnMap(func(m *ecs.Map, _ *ecs.Player) {
		for range 150 {
			crowd = append(crowd, w.spawn(m, 100, 100))
		}
	})
	churn := func(rounds int) {
		for i := range rounds {
			host.OnMap(func(m *ecs.Map, _ *ecs.Player) {
				for _, e := range crowd {
					w.seam.Position.Get(m, e).X = 100 + float32(i%7)
				}
			})
			slow.Send(wire.Move{Epoch: slow.Place.Epoch + 1})
			w.Advance(round)
		}
	}
	engine.Of(slow).Stall(true)
	churn(100)
	snapshots := 0
	slow.OnSnapshot = func() { snapshots++ }
	engine.Of(slow).Stall(false)
	w.Advance(3 * round)
	if e := slow.View.Find(ecs.NetID(crowd[0])); snapshots > 50 || len(slow.View.Entities) != 152 || wire.Units(e.X) != 101 {
		t.Fatalf("%d snapshots, %d in view, one at %+v", snapshots, len(slow.View.Entities), e)
	}
	engine.Of(slow).Stall(true)
	churn(400)
	if slow.Closed == nil || slow.Closed.Code != wire.ClosedLimit || !host.Connected() {
		t.Fatalf("closed: %v", slow.Closed)
	}
}

func TestASignalAtArrivalComesOnce(t *testing.T) {
	r := testkit.New(t, testkit.Options{Config: "[worlds.vale]\nprewarm = 1", Features: testkit.Spine().With(tickhold.Feature{Name: "test", Map: func(r *ecs.Rules) {
		whisper := ecs.NewSignal[Whisper](r, ecs.OwnerOnly)
		r.OnEnter("test", func(m *ecs.Map, p *ecs.Player) { whisper.Emit(m, p.Entity, Whisper{1}) })
	}})})
	p, heard := r.Login("Ada"), 0
	p.View.OnEvent = func(*wire.Entity, string, []byte) { heard++ }
	_ = p.Select(p.Create("Ada"))
	r.Advance(time.Second)
	if heard != 1 {
		t.Fatalf("heard it %d times", heard)
	}
}

func TestAViewIsChosenInTimeWhenAnotherViewerLeaves(t *testing.T) {
	for phase := range time.Duration(8) {
		w := newWorld(t, "")
		first, _, _, last := w.Join("Ada"), w.Join("Bea"), w.Join("Cal"), w.Join("Dot")
		var e ecs.Entity
		last.OnMap(func(m *ecs.Map, _ *ecs.Player) { e = w.spawn(m, 127.5, 100); m.KeepAwake() })
		w.Advance(round + phase*round/2)
		seen := last.View.Find(ecs.NetID(e)) != nil
		last.OnMap(func(m *ecs.Map, _ *ecs.Player) { w.seam.Position.Get(m, e).X = 130; m.KeepAwake() })
		w.Advance(3 * round)
		engine.Of(first).Session().End(wire.ClosedQuit, "Goodbye.")
		w.Advance(round)
		if _, left := engine.Of(w).Counts(); left != 3 || !seen || last.View.Find(ecs.NetID(e)) != nil {
			t.Errorf("phase %d, with %d players: it was in view: %v, and should have left within four rounds", phase, left, seen)
		}
	}
}

func TestANewcomerIsNotLeftWithAValueThatWasTakenBackBetweenTwoFlushes(t *testing.T) {
	for name, changes := range map[string][2]*Mood{"changed": {{Level: 1}, {Level: 2}}, "added": {nil, {Level: 2}}, "removed": {{Level: 1}, nil}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "[maps]\nreplication_interval = \"10s\"")
			first := w.Join("Ada")
			var e ecs.Entity
			set := func(mood *Mood) {
				first.OnMap(func(m *ecs.Map, _ *ecs.Player) {
					w.mood.Remove(m, e)
					if mood != nil {
						w.mood.Set(m, e, *mood)
					}
				})
			}
			first.OnMap(func(m *ecs.Map, _ *ecs.Player) { e = w.spawn(m, 101, 101) })
			set(changes[0])
			w.Until("the first sight of it", func() bool { return first.View.Find(ecs.NetID(e)) != nil })
			set(changes[1])
			second := w.Join("Bob")
			set(changes[0])
			w.Advance(20 * time.Second)
			for _, p := range []*testkit.Player{first, second} {
				got, has := wire.ComponentOf[Mood](&p.View, p.View.Find(ecs.NetID(e)))
				if want := changes[0]; has != (want != nil) || has && got != *want {
					t.Errorf("a client has %v (%t), and the map %v", got, has, want)
				}
			}
		})
	}
}

func TestViewsStayRightAsSlotsPassToOtherEntities(t *testing.T) {
	w := newWorld(t, "")
	observer := w.Join("Observer")
	var crowd []ecs.Entity
	for wave := range int32(6) {
		observer.OnMap(func(m *ecs.Map, _ *ecs.Player) {
			for _, e := range crowd {
				m.Despawn(e)
				m.Spawn(ecs.NewKind(w.mood)) // it takes the index, and has no position
			}
			crowd = nil
			for range 5 + 95*(wave%2) {
				crowd = append(crowd, w.spawn(m, 101, 101))
				w.mood.Set(m, crowd[len(crowd)-1], Mood{Level: wave})
			}
		})
		w.Advance(5 * round)
		for _, e := range crowd {
			if mood, seen := wire.ComponentOf[Mood](&observer.View, observer.View.Find(ecs.NetID(e))); !seen || mood.Level != wave {
				t.Fatalf("wave %d: seen %v, as %v", wave, seen, mood)
			}
		}
		if len(observer.View.Entities) != len(crowd)+1 {
			t.Fatalf("wave %d: it sees %d of %d", wave, len(observer.View.Entities)-1, len(crowd))
		}
	}
}
