package bench

import (
	"testing"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/creatures"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/systems/positions"
	"github.com/tickhold/tickhold/testkit"
)

func BenchmarkInventoryExchange(b *testing.B) {
	r := testkit.New(b, testkit.Options{Features: testkit.Spine().With(tickhold.Feature{Name: "inventory", Map: func(r *ecs.Rules) { inventory.Install(r) }})})
	seam, ada := inventory.Install(r.Rules()), r.Join("Ada")
	price, pelt := []save.Amount{{Of: inventory.Gold, Count: 8}}, []save.Amount{{Of: "hare_pelt", Count: 1}}
	b.ReportAllocs()
	b.ResetTimer()
	const eachTick = 1000 // within a map's limit on signals
	for done := 0; done < b.N; done += eachTick {
		ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
			for range min(eachTick, b.N-done) {
				if err := seam.Exchange(m, p, price, pelt); err != nil {
					b.Error(err)
				}
				price, pelt = pelt, price
			}
		})
		r.Advance(2 * tick)
	}
}

// BenchmarkTickLooting has each of 1,000 walking players pick up a pile every two seconds.
func BenchmarkTickLooting(b *testing.B) {
	const players, period = 1000, 40
	var s *scene
	piles, gains := map[uint64]uint32{}, 0 // by claim
	s = newScene(b, players, 0, "", testkit.Spine().With(tickhold.Feature{Name: "inventory", Map: func(r *ecs.Rules) {
		seam, died, hare := inventory.Install(r), ecs.NewEvent[combat.Died](r), creatures.Install(r).Find("hare")
		loot, position := ecs.NewComponent[inventoryapi.Loot](r), positions.Install(r).Position
		ecs.NewEvent[inventory.Gained](r).On("use up", func(m *ecs.Map, gained inventory.Gained) {
			if seam.Destroy(m, m.PlayerOf(gained.Player), gained.Amount) == nil {
				gains++
			}
		})
		r.System(ecs.System{Name: "hunt", Phase: ecs.Updates, Run: func(m *ecs.Map) {
			if s == nil { // they are still joining
				return
			}
			loot.Each(m, func(e ecs.Entity, pile *inventoryapi.Loot) { piles[pile.Rights[0]] = ecs.NetID(e) })
			for i := s.ticks % period; i < players; i += period {
				e := m.Players()[i].Entity
				died.Emit(m, combat.Died{Species: hare, At: position.Get(m, e).Point, Credited: [combat.MaxCredited]ecs.Entity{e}})
			}
		}})
	}}))
	claims := make([]uint64, players)
	for i, p := range s.players {
		bag, _ := testkit.Own[inventoryapi.Bag](p)
		claims[i], piles[bag.Claim] = bag.Claim, 0
	}
	s.everyTick = func() {
		for i := (s.ticks + period - 2) % period; i < players; i += period {
			s.players[i].Send(inventoryapi.PickUpLoot{Pile: piles[claims[i]]})
		}
	}
	measure(b, s.step, &s.total, wholeTick)
	if gains < s.ticks*players/period {
		b.Errorf("only %d gains in %d ticks", gains, s.ticks)
	}
}
