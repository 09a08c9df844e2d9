package ecs_test

import (
	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/testkit"
)

type Poke struct{ N int }

func (Poke) Spec() wire.Spec { return wire.Spec{Op: 0x8001, Tag: wire.World, Rate: 1000} }

type Jab struct{ N int32 }

func (Jab) Spec() wire.Spec {
	return wire.Spec{Op: 0x8002, Tag: wire.World, High: true, Packed: true, Rate: 1000}
}

type Done struct{}

func (Done) Spec() wire.Spec { return wire.Spec{Op: 0x8003} }

type Purse struct{ Coins int32 }

// with gives the options an empty, flat world and one feature more.
func with(options testkit.Options, install func(*ecs.Rules)) testkit.Options {
	options.Edit = testkit.Flat(100)
	options.Features = testkit.Spine().With(tickhold.Feature{Name: "test", Map: install})
	return options
}

func savedPurse(r *ecs.Rules) *ecs.Component[Purse] {
	purse := ecs.NewComponent[Purse](r).Replicate(ecs.OwnerOnly)
	ecs.SaveComponent(purse, ecs.SectionSpec[Purse]{Name: "purse", Version: 1})
	return purse
}

func coins(p *testkit.Player) int32 {
	purse, _ := testkit.Own[Purse](p)
	return purse.Coins
}
