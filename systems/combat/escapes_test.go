package combat_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/combat"
	api "github.com/tickhold/tickhold/systems/combat/combatapi"
	"github.com/tickhold/tickhold/testkit"
)

func TestNobodyWarpsOutOfAFightUnlessTheRealmAllowsIt(t *testing.T) {
	for setting, want := range map[string]string{"": "in_combat", "combat.warp_in_combat = true": ""} {
		config := smallRealm + "servers = { east = {}, west = {} }\n" + setting
		a := build(t, testkit.Options{Config: config, Files: testkit.DemoWith(nil), Edit: testkit.Flat(side)}, nil)
		ada := a.join("Ada", field)
		ada.strikeDown(0, ada.id(), 1)
		ada.Logout()
		ada.enter()
		_, err := testkit.Call[wire.EnterWorld](ada.Player, wire.SwitchServer{Server: "west"})
		equal(t, "changing server", testkit.Code(err), want)
		equal(t, "warping", testkit.Code(ada.Warp("coast")), want)
		if want != "" {
			a.Advance(5 * time.Second)
			equal(t, "warping once it is over", ada.Warp("coast"), nil)
		}
	}
}

func TestARelogNeitherSheltersAnAttackerNorHastensItsAttack(t *testing.T) {
	start := terrain.Point{X: side / 2, Y: side / 2}
	a := newArena(t, withPvP)
	ada := a.join("Ada", terrain.Point{X: start.X + 3.5, Y: start.Y})
	bo := a.joinFaction("Bo", "tide", terrain.Point{X: start.X + 5, Y: start.Y})
	equal(t, "attacking from safe ground", ada.try(api.Target{Entity: bo.id(), Attack: true}), api.OK)
	ada.Logout()
	ada.enter()
	equal(t, "attacking again", ada.try(api.Target{Entity: bo.id(), Attack: true}), api.OK)
	equal(t, "health after one blow", bo.health(bo.id()), 99)
	ada.Logout()
	ada.enter()
	equal(t, "striking back", bo.cast("strike", ada.id()), api.OK)
}

func TestChangingGearNeverHeals(t *testing.T) {
	bonus := int32(50)
	a := newArena(t, func(r *ecs.Rules) {
		ecs.NewHook[combat.Stats](r).Add(func(_ *ecs.Map, stats *combat.Stats) { stats.MaxEnergy += bonus })
	})
	ada := a.join("Ada", field)
	equal(t, "a new character's energy", ada.vitals().Energy, 150)
	for _, bonus = range []int32{-99, 50} {
		ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
			ecs.NewEvent[combat.StatsChanged](a.Rules()).Emit(m, combat.StatsChanged{Entity: p.Entity})
		})
		ada.Logout()
		ada.enter()
		equal(t, "energy", [2]int32{ada.vitals().Energy, ada.vitals().MaxEnergy}, [2]int32{1, 100 + bonus})
	}
}
