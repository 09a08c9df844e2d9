package bench

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/bench/peers/workload"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/positions"
	"github.com/tickhold/tickhold/testkit"
)

const (
	tick       = 50 * time.Millisecond
	warmUp     = 400 // ticks, in which buffers reach their size
	groundEach = 210 // square units for each player, so that each sees about 50 others at a radius of 50
)

// scene is one map of walking players, stepped by hand. Only the time inside its ticks counts.
type scene struct {
	*testkit.Realm
	players   []*testkit.Player
	walkers   []*workload.Walker
	ticks     int
	flushes   int // ticks that sent snapshots
	inFlushes time.Duration
	emptyHeap float64
	total     ecs.TickReport
	// everyTick, if set, runs before each tick.
	everyTick func()
}

func newScene(b *testing.B, players, creatures int, config string, features tickhold.Features) *scene {
	return newSceneOn(b, int(math.Sqrt(float64(players*groundEach))), players, creatures, config, features)
}

func newSceneOn(b *testing.B, side, players, creatures int, config string, features tickhold.Features) *scene {
	s := &scene{}
	whole := terrain.Rect{Max: terrain.Point{X: float32(side), Y: float32(side)}}
	s.Realm = testkit.New(b, testkit.Options{
		Config:   fmt.Sprintf("[maps]\nview_radius = 50\nmax_visible = 1000\n%s\n[worlds.vale]\nmax_players = %d\n[servers.east]\ncapacity = 100000", config, players),
		Edit:     testkit.Flat(side+1, layout.Spawn{Creature: "hare", Count: creatures, Area: whole}),
		Features: features.With(tickhold.Feature{Name: "scatter", Map: s.scatter}),
		OnTick:   s.observe,
	})
	s.emptyHeap = liveHeap()
	for i := range players {
		s.walkers = append(s.walkers, workload.NewWalker(i, side))
		p := s.Join(fmt.Sprint("Walker", i))
		p.Regions.Clear() // a thousand clients' objects would take gigabytes
		p.Deaf, s.players = true, append(s.players, p)
	}
	return s
}

func (s *scene) scatter(r *ecs.Rules) {
	r.OnArrive("scatter", func(m *ecs.Map, p *ecs.Player) {
		at := s.walkers[len(s.walkers)-1].At
		positions.Install(r).Position.Get(m, p.Entity).Point = terrain.Point{X: float32(at.X), Y: float32(at.Y)}
	})
}

func (s *scene) observe(_ string, report *ecs.TickReport) {
	s.total.Duration += report.Duration
	if report.Replicated {
		s.flushes, s.inFlushes = s.flushes+1, s.inFlushes+report.Duration
	}
	for phase, took := range report.Phases {
		s.total.Phases[phase] += took
	}
}

// step has half of the players move, so each does ten times a second, and runs one tick.
func (s *scene) step() {
	for i := s.ticks % 2; i < len(s.players); i += 2 {
		to := s.walkers[i].Step()
		s.players[i].Move(float32(to.X), float32(to.Y), 0)
	}
	if s.everyTick != nil {
		s.everyTick()
	}
	s.ticks++
	s.Advance(tick)
}

// measure reports the mean of what took picks from each tick, and the ticks' exact allocations.
func measure(b *testing.B, step func(), total *ecs.TickReport, took func(*ecs.TickReport) time.Duration) {
	testkit.Benchmark(b, step, func() time.Duration { return took(total) })
}

func wholeTick(total *ecs.TickReport) time.Duration { return total.Duration }

// measureWhole also reports the ticks that send snapshots, and the memory that the scene has taken, the store's included.
func (s *scene) measureWhole(b *testing.B) {
	for _, p := range s.players {
		// What the clients keep would count as the server's memory.
		p.Schema, p.View = wire.Schema{}, wire.View{}
		p.Regions.Clear()
		p.Forget()
	}
	var sending time.Duration
	measure(b, s.step, &s.total, func(total *ecs.TickReport) time.Duration {
		// It is called before and after the timed steps.
		sending, s.flushes, s.inFlushes = s.inFlushes/time.Duration(max(s.flushes, 1)), 0, 0
		return total.Duration
	})
	b.ReportMetric(float64(sending), "ns/sending-tick")
	b.ReportMetric((liveHeap()-s.emptyHeap)/1e6, "MB")
	runtime.KeepAlive(s)
}

func BenchmarkTick(b *testing.B) {
	for _, size := range [][2]int{{10, 0}, {100, 0}, {1000, 0}, {10_000, 0}, {100, 500}, {1000, 5000}} {
		b.Run(fmt.Sprintf("players=%d/creatures=%d", size[0], size[1]), func(b *testing.B) {
			s := newScene(b, size[0], size[1], "", tickhold.BuiltIn())
			s.measureWhole(b)
		})
	}
}

// BenchmarkTickPhase gives every phase work in proportion to the players: each
// has a move, a timer and an event in every other tick, a creature, and a save each second.
func BenchmarkTickPhase(b *testing.B) {
	onlyIfLarge(b)
	busy := tickhold.Feature{Name: "busy", Map: func(r *ecs.Rules) {
		var timer ecs.Timer
		event := ecs.NewEvent[ecs.Entity](r)
		event.On("busy", func(m *ecs.Map, e ecs.Entity) { timer.After(m, e, 2*tick, 0) })
		timer = ecs.NewTimer(r, "busy", func(m *ecs.Map, e ecs.Entity, _ uint64) { event.Emit(m, e) })
		r.OnArrive("busy", func(m *ecs.Map, p *ecs.Player) { event.Emit(m, p.Entity) })
	}}
	for phase := range ecs.PhaseCount {
		for _, players := range []int{100, 300, 1000} {
			b.Run(fmt.Sprintf("phase=%v/players=%d", phase, players), func(b *testing.B) {
				s := newScene(b, players, players, `save_interval = "1s"`, testkit.Spine().With(busy))
				measure(b, s.step, &s.total, func(total *ecs.TickReport) time.Duration { return total.Phases[phase] })
			})
		}
	}
}
