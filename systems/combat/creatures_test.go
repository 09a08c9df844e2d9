package combat_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	api "github.com/tickhold/tickhold/systems/combat/combatapi"
	"github.com/tickhold/tickhold/testkit"
)

func TestAWolfWakesChasesAndEvadesAtItsLeash(t *testing.T) {
	a := newArena(t, nil, spawnAt("wolf", field))
	ada := a.join("Ada", east(8))
	wolf := ada.creatures("wolf")[0]
	a.Advance(3 * time.Second)
	equal(t, "a wolf beyond its aggro", ada.placeOf(wolf), field)
	ada.WalkTo(east(5))
	a.Until("a bite", func() bool { return ada.health(ada.id()) < 100 })
	ada.use("strike", wolf)
	ada.WalkTo(east(16))
	a.Until("the wolf heals", func() bool { return ada.health(wolf) == 100 })
	equal(t, "a cast on an evading wolf", ada.cast("thorns", wolf), api.TargetEvading)
	a.Until("the wolf is home", func() bool { return ada.placeOf(wolf) == field })
	a.Advance(moment)
	ada.strikeDown(0, wolf, 1)
}

func TestThreatPicksTheVictimAndTheFirstToHurtIsCredited(t *testing.T) {
	a := newArena(t, nil, spawnAt("boar", field))
	ada, bo := a.join("Ada", east(1)), a.join("Bo", east(-1))
	boar := ada.creatures("boar")[0]
	ada.strikeDown(ada.id(), boar, 10)
	bo.strikeDown(bo.id(), boar, 40)
	a.Advance(3 * time.Second)
	equal(t, "who was bitten", [2]int32{ada.health(ada.id()), ada.health(bo.id())}, [2]int32{95, 85})
	bo.use("vanish", 0)
	a.Advance(time.Second)
	equal(t, "the next in line is bitten", ada.health(ada.id()) < 95, true)
	bo.strikeDown(bo.id(), boar, 1000)
	death := a.deaths[0]
	equal(t, "killer and credit", [3]uint32{ecs.NetID(death.Killer), ecs.NetID(death.Credited[0]), ecs.NetID(death.Credited[1])}, [3]uint32{bo.id(), ada.id()})
}

func TestACorpseGoesAndOnlyAnOpenWorldRespawns(t *testing.T) {
	for want, rule := range []func(*ecs.Rules){asInstance, nil} {
		a := newArena(t, nil, spawnAt("hare", east(1)))
		ada := a.join("Ada", field)
		if rule != nil {
			rule(a.Rules())
		}
		hare := ada.creatures("hare")[0]
		ada.strikeDown(ada.id(), hare, 100)
		equal(t, "attacking a corpse", ada.cast("strike", hare), api.TargetDead)
		a.Advance(2 * time.Second)
		equal(t, "hares once the corpse has gone", len(ada.creatures("hare")), 0)
		a.Advance(time.Minute)
		equal(t, "hares later", len(ada.creatures("hare")), want)
		equal(t, "deaths", len(a.deaths), 1)
	}
}

func TestNothingAttacksAtAnArrivalPoint(t *testing.T) {
	start := terrain.Point{X: side / 2, Y: side / 2}
	ada := newArena(t, nil, spawnAt("wolf", start)).join("Ada", start)
	ada.Advance(10 * time.Second)
	equal(t, "in combat", ada.vitals().InCombat, false)
	ada.use("strike", ada.creatures("wolf")[0])
	equal(t, "one who attacks from there is bitten", ada.health(ada.id()), 95)
}

func TestAMapParksOnceTheFightIsOver(t *testing.T) {
	ticks := 0
	a := build(t, testkit.Options{
		Edit:   testkit.Flat(side, spawnAt("wolf", east(1))),
		OnTick: func(string, *ecs.TickReport) { ticks++ },
	}, nil)
	ada := a.join("Ada", field)
	ada.use("thorns", ada.creatures("wolf")[0])
	ada.teleport(east(100))
	a.Advance(time.Minute)
	ticks = 0
	a.Advance(time.Minute)
	if ticks > 10 { // of the 1,200 that a map which never parks would run
		t.Errorf("%d ticks in a minute in which only a save was due", ticks)
	}
}

func TestAFightAllocatesNothing(t *testing.T) {
	area := terrain.Rect{Min: east(-3), Max: terrain.Point{X: field.X + 3, Y: field.Y + 3}}
	a := newArena(t, func(r *ecs.Rules) { r.Config.World("vale").Layout.Starts[0].At = east(5) },
		layout.Spawn{Creature: "hare", Count: 6, Area: area}, layout.Spawn{Creature: "wolf", Count: 3, Area: area})
	var heroes []*hero
	for i := range 4 {
		heroes = append(heroes, a.join(fmt.Sprint("Hero", i), east(float32(i))))
	}
	bar := a.catalog().Bar
	play := func(seconds int) {
		for second := range seconds {
			for i, h := range heroes {
				if h.health(h.id()) == 0 {
					h.Send(api.Respawn{})
				}
				// Stealth is last on the bar and comes seldom, since it has creatures evade and heal.
				slot := (second + i) % (len(bar) - 1)
				if second%60 == i {
					slot = len(bar) - 1
				}
				h.Send(api.Cast{Ability: bar[slot], Target: h.View.Entities[second*7%len(h.View.Entities)].ID})
			}
			a.Advance(time.Second)
		}
	}
	play(900)
	before := len(a.deaths)
	if found := testkit.TickAllocations(func() { play(120) }); len(found) > 0 {
		t.Errorf("ticks allocated: %v", found)
	}
	if deaths := len(a.deaths) - before; deaths < 5 {
		t.Errorf("only %d deaths were counted", deaths)
	}
}
