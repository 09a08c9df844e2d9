package combat_test

import (
	"fmt"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/testkit"
)

// This game's armor does nothing, and no blow takes more than 25.
func ExampleDamage() {
	formula := tickhold.Feature{Name: "formula", Map: func(r *ecs.Rules) {
		ecs.NewHook[combat.Damage](r).Add(func(_ *ecs.Map, blow *combat.Damage) { blow.Amount = min(blow.Raw, 25) })
	}}
	realm := testkit.New(testkit.Standalone{}, testkit.Options{Features: tickhold.BuiltIn().With(formula)})
	fights := ecs.Find[combat.Combat](realm.Rules())
	realm.Join("Ada").OnMap(func(m *ecs.Map, p *ecs.Player) {
		_ = fights.Hurt(m, ecs.Entity{}, p.Entity, 1000)
		health := fights.Health.Get(m, p.Entity)
		fmt.Println("lost", health.Max-health.Points)
	})
	// Output: lost 25
}
