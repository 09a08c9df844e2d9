package bench

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/progression"
	"github.com/tickhold/tickhold/testkit"
)

// BenchmarkProgressionKills times the events phase of a tick in which each of 1,000 players is credited with a kill.
func BenchmarkProgressionKills(b *testing.B) {
	s := newScene(b, 1000, 0, "", testkit.Spine().With(tickhold.Feature{Name: "slaughter", Map: func(r *ecs.Rules) {
		progression.Install(r)
		died := ecs.NewEvent[combat.Died](r)
		// One point each, and only now and then, so that nobody reaches the highest level, where nothing is earned.
		ecs.NewHook[progression.Award](r).Add(func(m *ecs.Map, award *progression.Award) { award.Amount = 1 - int32(min(m.Ticks()%16, 1)) })
		r.System(ecs.System{Name: "slaughter", Phase: ecs.Updates, Run: func(m *ecs.Map) {
			for _, p := range m.Players() {
				died.Emit(m, combat.Died{Killer: p.Entity, Credited: [combat.MaxCredited]ecs.Entity{p.Entity}})
			}
		}})
	}}))
	measure(b, s.step, &s.total, func(total *ecs.TickReport) time.Duration { return total.Phases[ecs.Events] })
}
