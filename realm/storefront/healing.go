package storefront

import (
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/combat"
)

var (
	errUnhurt   = wire.Refusal("unhurt", "You are not hurt.")
	errFighting = wire.Refusal("in_combat", "You cannot do that in a fight.")
)

// installHealing adds the one built-in service.
func (s *Storefront) installHealing(r *ecs.Rules) {
	var fights *combat.Combat // a game may leave it out
	r.OnCheck(func() { fights = ecs.Find[combat.Combat](r) })
	s.NewSpend(SpendSpec{
		Name: "heal",
		Check: func(m *ecs.Map, p *ecs.Player, _ string) error {
			if fights == nil {
				return errUnhurt
			}
			switch health := fights.Health.Get(m, p.Entity); {
			case fights.IsDead(m, p.Entity):
				return combat.ErrDead
			case fights.InCombat(m, p.Entity):
				return errFighting
			case health.Points >= health.Max:
				return errUnhurt
			}
			return nil
		},
		Apply: func(m *ecs.Map, p *ecs.Player, _ string) error {
			return fights.Heal(m, p.Entity, p.Entity, fights.Health.Get(m, p.Entity).Max)
		},
	})
}
