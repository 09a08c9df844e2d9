package inventory_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/creatures"
	"github.com/tickhold/tickhold/systems/inventory"
	api "github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/systems/positions"
	"github.com/tickhold/tickhold/testkit"
)

func TestLootRightsOutliveARelogThenOpenThenExpire(t *testing.T) {
	r := newRig(t)
	bryn, cai := r.Join("Bryn"), r.Join("Cai")
	if r.killHare(1) != 0 {
		t.Error("a kill with nobody credited left loot")
	}
	shared, opened, expired, far := r.killHare(1, r.ada, bryn), r.killHare(1, r.ada), r.killHare(1, r.ada), r.killHare(4, r.ada)
	r.ask(cai, api.PickUpLoot{Pile: shared}, "not_your_loot")
	r.ask(r.ada, api.PickUpLoot{Pile: far}, "too_far")
	r.ask(r.ada, api.PickUpLoot{Pile: r.merchant}, "loot_gone")
	bryn.Logout()
	if err := bryn.Select(bryn.Character); err != nil {
		t.Fatal(err)
	}
	r.ask(bryn, api.PickUpLoot{Pile: shared}, "")
	r.ask(r.ada, api.PickUpLoot{Pile: shared}, "loot_gone")
	r.expect(bryn, "105 0:sword*1 1:potion*2 2:pelt*10 3:pelt*2")
	r.Advance(r.seam().LootRights.Duration)
	r.ask(cai, api.PickUpLoot{Pile: opened}, "")
	r.Advance(r.seam().LootExpiry.Duration)
	r.ask(r.ada, api.PickUpLoot{Pile: expired}, "loot_gone")
	r.balances()
	r.expect(r.ada, kit)
}

func TestLootIsNotTakenThroughAWall(t *testing.T) {
	r := newRig(t)
	wall := int(r.ada.At().X) + 1
	r.Options.Edit = func(config *configs.Config) {
		testkit.Flat(40)(config)
		for _, world := range config.Worlds {
			world.Layout.Terrain = terrain.NewGrid(0, 0, 40, 40, func(x, _ int) bool { return x == wall })
		}
	}
	r.balances()
	r.ask(r.ada, api.PickUpLoot{Pile: r.killHare(2.5, r.ada)}, "out_of_sight")
	r.ask(r.ada, api.PickUpLoot{Pile: r.killHare(-2.5, r.ada)}, "")
}

func TestLootThatDoesNotFitStays(t *testing.T) {
	r := newRig(t)
	r.give(r.ada, "pebble", api.BagSlots-3)
	r.give(r.ada, gold, goldCap-102)
	pile := api.PickUpLoot{Pile: r.killHare(1, r.ada)}
	if !r.ask(r.ada, pile, "").Left {
		t.Error("nothing was left")
	}
	r.ask(r.ada, pile, "no_room")
	r.ask(r.ada, api.DropItem{Slot: 2, Item: 4, Count: 10}, "")
	r.ask(r.ada, pile, "")
	r.ask(r.ada, pile, "gold_cap")
	r.ask(r.ada, api.VendorBuy{Vendor: r.merchant, Item: "potion", Count: 1}, "")
	if r.ask(r.ada, pile, "").Left {
		t.Error("something was left")
	}
	r.balances()
	r.expect(r.ada, "999999999990 0:sword*1 1:potion*3 2:pelt*2")
}

func TestTheOldestPileMakesWayAtTheLimit(t *testing.T) {
	r := newRig(t)
	r.Options.Config = testkit.OneField + "[inventory]\nmax_piles = 2"
	r.balances()
	first, second := r.killHare(1, r.ada), r.killHare(1, r.ada)
	r.killHare(1, r.ada)
	r.ask(r.ada, api.PickUpLoot{Pile: first}, "loot_gone")
	r.ask(r.ada, api.PickUpLoot{Pile: second}, "")
}

func TestLootingAndChangingValueAllocateNothing(t *testing.T) {
	var pile uint32
	gains := 0
	r := newRig(t, func(r *ecs.Rules) {
		seam, died, hare := inventory.Install(r), ecs.NewEvent[combat.Died](r), creatures.Install(r).Find("hare")
		loot, at := ecs.NewComponent[api.Loot](r), positions.Install(r).Position
		ecs.NewEvent[inventory.Gained](r).On("test", func(*ecs.Map, inventory.Gained) { gains++ })
		r.System(ecs.System{Name: "hunt", Phase: ecs.Updates, Run: func(m *ecs.Map) {
			pile = 0
			loot.Each(m, func(e ecs.Entity, _ *api.Loot) { pile = ecs.NetID(e) })
			for _, p := range m.Players() {
				if pile == 0 {
					died.Emit(m, combat.Died{Species: hare, At: at.Get(m, p.Entity).Point, Credited: [combat.MaxCredited]ecs.Entity{p.Entity}})
				} else if seam.Exchange(m, p, of("pelt", seam.Count(p, "pelt")), of("pelt", 1)) != nil || seam.Make(m, p, of(gold, 1)...) != nil {
					t.Error("an exchange was refused")
				}
			}
		}})
	})
	r.ada.Deaf = true
	hunt := func() {
		for range 400 { // over a save interval
			r.Advance(200 * time.Millisecond)
			r.ada.Send(api.PickUpLoot{Pile: pile})
		}
	}
	hunt()
	hunt()
	gains = 0
	if counts := testkit.TickAllocations(hunt); len(counts) > 0 || gains < 2000 {
		t.Errorf("%d gains allocated %v", gains, counts)
	}
}
