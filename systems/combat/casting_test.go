package combat_test

import (
	"math"
	"testing"
	"time"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/combat"
	api "github.com/tickhold/tickhold/systems/combat/combatapi"
	"github.com/tickhold/tickhold/testkit"
)

func TestACastIsCheckedAndPaidFor(t *testing.T) {
	a := newArena(t, nil, spawnAt("hare", east(1)), spawnAt("boar", east(8)), spawnAt("merchant", east(-1)))
	ada := a.join("Ada", field)
	hare, boar := ada.creatures("hare")[0], ada.creatures("boar")[0]
	equal(t, "no target", ada.cast("strike", 0), api.NoTarget)
	equal(t, "a made-up target", ada.cast("strike", math.MaxUint32), api.NoTarget)
	equal(t, "oneself", ada.cast("strike", ada.id()), api.NotAttackable)
	equal(t, "a merchant", ada.cast("strike", ada.creatures("merchant")[0]), api.NotAttackable)
	equal(t, "far away", ada.cast("strike", boar), api.OutOfRange)
	equal(t, "not on the bar", ada.cast("tonic", 0), api.UnknownAbility)
	equal(t, "a made-up ability", ada.try(api.Cast{Ability: math.MaxUint16}), api.UnknownAbility)
	equal(t, "energy after failures", ada.vitals().Energy, 100)

	equal(t, "selecting", ada.try(api.Target{Entity: hare}), api.OK)
	equal(t, "a strike", ada.cast("strike", 0), api.OK)
	equal(t, "health after the strike and the attack that it starts", ada.health(hare), 79)
	equal(t, "energy", ada.vitals().Energy, 90)
	equal(t, "within the shared cooldown", ada.cast("nova", 0), api.CoolingDown)
	a.Advance(4 * time.Second)
	equal(t, "health after two more attacks", ada.health(hare), 77)
	equal(t, "within its own cooldown", ada.cast("strike", 0), api.CoolingDown)

	ada.teleport(east(-40))
	equal(t, "a target out of view", ada.try(api.Target{Entity: hare}), api.NoTarget)
}

func TestMovingInterruptsACastAtNoCost(t *testing.T) {
	a := newArena(t, nil, spawnAt("hare", east(8)))
	ada := a.join("Ada", field)
	hare := ada.creatures("hare")[0]
	equal(t, "a bolt", ada.cast("bolt", hare), api.OK)
	equal(t, "a second cast", ada.cast("nova", 0), api.AlreadyCasting)
	ada.WalkTo(east(1))
	a.Advance(3 * time.Second)
	equal(t, "why it failed", ada.failures[len(ada.failures)-1], api.Interrupted)
	equal(t, "health and energy", [2]int32{ada.health(hare), ada.vitals().Energy}, [2]int32{100, 100})
	for _, left := range []int32{70, 40} {
		equal(t, "a bolt", ada.cast("bolt", hare), api.OK)
		equal(t, "health while casting", ada.health(hare), left+30)
		a.Advance(2 * time.Second)
		equal(t, "health", ada.health(hare), left)
	}
	equal(t, "a third bolt", ada.cast("bolt", hare), api.NoEnergy)
}

// screened is open ground with a screen that blocks sight just east of the field.
type screened struct{ terrain.Terrain }

func (screened) Sight(from, to terrain.Point) bool { return from.X < field.X+2 == (to.X < field.X+2) }

func TestNothingIsHitOrNoticedThroughAWall(t *testing.T) {
	a := newArena(t, func(r *ecs.Rules) {
		ground := r.Config.World("vale").Layout
		ground.Terrain = screened{ground.Terrain}
	}, spawnAt("wolf", east(3)))
	ada := a.join("Ada", field)
	wolf := ada.creatures("wolf")[0]
	equal(t, "a bolt", ada.cast("bolt", wolf), api.OutOfSight)
	ada.use("nova", 0)
	a.Advance(5 * time.Second)
	equal(t, "health", [2]int32{ada.health(wolf), ada.health(ada.id())}, [2]int32{100, 100})
}

func TestAnAreaHitsEnemiesInsideItUpToItsLimit(t *testing.T) {
	a := newArena(t, nil, spawnAt("hare", east(1)), spawnAt("hare", east(2)), spawnAt("hare", east(3)), spawnAt("boar", east(5)))
	ada, bo := a.join("Ada", field), a.joinFaction("Bo", "tide", east(-1))
	ada.use("nova", 0)
	var total int32
	for _, hare := range ada.creatures("hare") {
		total += ada.health(hare)
	}
	equal(t, "hares, boar and player", [3]int32{total, ada.health(ada.creatures("boar")[0]), ada.health(bo.id())}, [3]int32{290, 200, 100})
}

func TestAnEffectPulsesSlowsAndEndsWithoutStacking(t *testing.T) {
	ada := newArena(t, nil).join("Ada", field)
	speed := func() float32 { own, _ := testkit.Own[wire.Speed](ada.Player); return own.UnitsPerSecond }
	ada.apply("thorns")
	ada.apply("thorns")
	equal(t, "slowed speed", speed(), 2.5)
	ada.Advance(11 * time.Second)
	equal(t, "health after ten pulses", ada.health(ada.id()), 70)
	equal(t, "speed", speed(), 5)
	ada.apply("TONIC")
	equal(t, "health after a potion", ada.health(ada.id()), 85)
	ada.Advance(10 * time.Second)
	equal(t, "health out of combat", ada.health(ada.id()), 100)
	equal(t, "in combat", ada.vitals().InCombat, false)
}

func TestFactionsFightOnlyWhereTheWorldAllows(t *testing.T) {
	peace := newArena(t, nil)
	equal(t, "in peace", peace.join("Ada", field).cast("strike", peace.joinFaction("Bo", "tide", east(1)).id()), api.NotAttackable)

	a := newArena(t, withPvP)
	ada, bo, cy := a.join("Ada", field), a.joinFaction("Bo", "tide", east(1)), a.join("Cy", east(1))
	equal(t, "an ally", ada.cast("strike", cy.id()), api.NotAttackable)
	bo.use("strike", cy.id())
	ada.use("strike", bo.id())
	bo.use("mend", cy.id())
	equal(t, "a heal aimed at an enemy", [2]int32{ada.health(bo.id()), ada.health(cy.id())}, [2]int32{100, 80})
	ada.use("mend", cy.id())
	equal(t, "a healed ally", ada.health(cy.id()), 100)

	start := terrain.Point{X: side / 2, Y: side / 2}
	ada.teleport(start)
	bo.teleport(start)
	a.Advance(5 * time.Second)
	equal(t, "at an arrival point", ada.cast("thorns", bo.id()), api.TargetSafe)
}

func TestStealthHidesFromEnemiesUntilAnAttack(t *testing.T) {
	a := newArena(t, withPvP, spawnAt("wolf", east(10)))
	ada, bo, cy := a.join("Ada", field), a.joinFaction("Bo", "tide", east(1)), a.join("Cy", east(1))
	ada.use("vanish", 0)
	equal(t, "seen by an enemy and an ally", [2]bool{bo.Sees("Ada") != nil, cy.Sees("Ada") != nil}, [2]bool{false, true})
	equal(t, "targeting", bo.try(api.Target{Entity: ada.id()}), api.NoTarget)
	equal(t, "casting", bo.cast("strike", ada.id()), api.NoTarget)
	ada.teleport(east(9))
	a.Advance(5 * time.Second)
	equal(t, "health beside a wolf", ada.health(ada.id()), 100)
	ada.use("strike", ada.creatures("wolf")[0])
	equal(t, "seen and bitten", bo.Sees("Ada") != nil && ada.health(ada.id()) < 100, true)
}

func TestRulesChangeFormulas(t *testing.T) {
	var bonus int32
	spare := true
	a := newArena(t, func(r *ecs.Rules) {
		ecs.NewEvent[combat.StatsChanged](r)
		ecs.NewHook[combat.Stats](r).Add(func(_ *ecs.Map, stats *combat.Stats) { stats.MaxHealth += bonus; stats.Power += bonus })
		ecs.NewHook[combat.Damage](r).Add(func(_ *ecs.Map, damage *combat.Damage) {
			if damage.Cause == "strike" {
				damage.Amount *= 3
			}
		})
		ecs.NewHook[combat.Died](r).Add(func(_ *ecs.Map, death *combat.Died) { death.Spared = spare })
	}, spawnAt("hare", east(1)), spawnAt("boar", east(20)), spawnAt("elder", east(2)))
	ada := a.join("Ada", field)
	hare, boar := ada.creatures("hare")[0], ada.creatures("boar")[0]
	change := func(to int32, refill bool) int32 {
		bonus = to
		ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
			ecs.Find[ecs.Event[combat.StatsChanged]](a.Rules()).Emit(m, combat.StatsChanged{Entity: p.Entity, Refill: refill})
		})
		a.Advance(moment)
		return ada.health(ada.id())
	}
	equal(t, "gear heals nothing", change(10, false), 100)
	a.Until("the longer bar fills", func() bool { return ada.health(ada.id()) == 110 })
	ada.use("strike", hare)
	equal(t, "a tripled strike with more power", ada.health(hare), 10)
	equal(t, "swapping gear in a fight", [2]int32{change(0, false), change(10, false)}, [2]int32{100, 100})
	equal(t, "a new level", change(20, true), 120)

	ada.strikeDown(0, boar, 50)
	equal(t, "through armor", ada.health(boar), 175)
	equal(t, "no damage", ada.hurt(0, hare, 0), combat.ErrAmount)
	equal(t, "an elder", ada.hurt(0, ada.creatures("elder")[0], 1), combat.ErrCannotHurt)
	ada.strikeDown(0, ada.id(), math.MaxInt32)
	equal(t, "spared", [2]int{int(ada.health(ada.id())), len(a.deaths)}, [2]int{1, 0})
	ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
		equal(t, "Heal", a.combat.Heal(m, p.Entity, p.Entity, math.MaxInt32), nil)
		equal(t, "healed", a.combat.Health.Get(m, p.Entity).Points, 120)
	})
	spare = false
	ada.strikeDown(0, ada.id(), 500)
	equal(t, "a refill of the dead", change(20, true), 0)
	equal(t, "HasAbility", [2]bool{a.combat.HasAbility("Tonic"), a.combat.HasAbility("elixir")}, [2]bool{true, false})
}
