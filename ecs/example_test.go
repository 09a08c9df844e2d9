package ecs_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/testkit"
)

// gameWith returns a game with one rule of its own.
func gameWith(install func(*ecs.Rules)) testkit.Options {
	return testkit.Options{Features: testkit.Spine().With(tickhold.Feature{Name: "rule", Map: install})}
}

func play(install func(*ecs.Rules)) *testkit.Realm {
	return testkit.New(testkit.Standalone{}, gameWith(install))
}

func ExampleComponent_Replicate() {
	type Badge struct{ Rank uint8 }
	type Hunger struct{ Level uint8 }
	realm := play(func(r *ecs.Rules) {
		r.Players.Add(ecs.NewComponent[Badge](r).Replicate(ecs.Everyone), ecs.NewComponent[Hunger](r).Replicate(ecs.OwnerOnly))
	})
	ada, bob := realm.Join("Ada"), realm.Join("Bob")
	realm.Advance(time.Second)

	_, own := testkit.Own[Hunger](ada)
	_, badge := wire.ComponentOf[Badge](&bob.View, bob.Sees("Ada"))
	_, hunger := wire.ComponentOf[Hunger](&bob.View, bob.Sees("Ada"))
	fmt.Println("Ada sees her hunger:", own)
	fmt.Println("Bob sees her badge:", badge, "and her hunger:", hunger)
	// Output:
	// Ada sees her hunger: true
	// Bob sees her badge: true and her hunger: false
}

// Version 1 counted hours, and version 2 counts minutes.
func ExampleSaveComponent() {
	type Rest struct{ Hours int32 }
	realm := play(func(r *ecs.Rules) {
		rest := ecs.NewComponent[Rest](r)
		ecs.SaveComponent(rest, ecs.SectionSpec[Rest]{Name: "rest", Version: 1})
		r.OnArrive("rest", func(m *ecs.Map, p *ecs.Player) { rest.Get(m, p.Entity).Hours += 2 })
	})
	realm.Join("Ada")

	type Sleep struct{ Minutes int32 }
	realm.Options = gameWith(func(r *ecs.Rules) {
		ecs.SaveComponent(ecs.NewComponent[Sleep](r).Replicate(ecs.OwnerOnly), ecs.SectionSpec[Sleep]{
			Name: "rest", Version: 2,
			Migrate: func(_ uint32, data []byte) (Sleep, error) {
				var old Rest
				err := json.Unmarshal(data, &old)
				return Sleep{60 * old.Hours}, err
			},
		})
	})
	realm.Restart()
	fmt.Println(testkit.Own[Sleep](realm.Join("Ada")))
	// Output: {120} true
}

func ExampleRules_System() {
	type Torch struct{ Fuel int32 }
	realm := play(func(r *ecs.Rules) {
		torch := ecs.NewComponent[Torch](r)
		r.OnArrive("torch", func(m *ecs.Map, p *ecs.Player) { torch.Set(m, p.Entity, Torch{3}) })
		r.System(ecs.System{Name: "burn", Phase: ecs.Updates, Run: func(m *ecs.Map) {
			torch.Each(m, func(_ ecs.Entity, t *Torch) {
				if t.Fuel > 0 {
					t.Fuel--
					fmt.Println("fuel", t.Fuel)
				}
			})
		}})
	})
	realm.Join("Ada")
	realm.Advance(time.Second)
	// Output:
	// fuel 2
	// fuel 1
	// fuel 0
}

type (
	Yodel     struct{ Text string }
	YodelEcho struct{ Text string }
)

func (Yodel) Spec() wire.Spec     { return wire.Spec{Op: 0x8100, Tag: wire.World, Rate: 1, MaxSize: 100} }
func (YodelEcho) Spec() wire.Spec { return wire.Spec{Op: 0x8101} }

func ExampleHandle() {
	ada := play(func(r *ecs.Rules) {
		r.Sends(YodelEcho{})
		ecs.Handle(r, func(_ *ecs.Map, p *ecs.Player, yodel *Yodel) error {
			if yodel.Text == "" {
				return wire.Refusal("silent", "Nothing echoes.")
			}
			p.Send(YodelEcho{strings.ToLower(yodel.Text)})
			return nil
		})
	}).Join("Ada")
	fmt.Println(testkit.Must[YodelEcho](ada, Yodel{"HELLO"}).Text)
	_, err := testkit.Call[YodelEcho](ada, Yodel{})
	fmt.Println(testkit.Code(err))
	// Output:
	// hello
	// silent
}

func ExampleNewTimer() {
	realm := play(func(r *ecs.Rules) {
		bell := ecs.NewTimer(r, "bell", func(m *ecs.Map, e ecs.Entity, strokes uint64) {
			fmt.Println(strokes, "strokes for", m.PlayerOf(e).Identity().Name)
		})
		r.OnArrive("bell", func(m *ecs.Map, p *ecs.Player) { bell.After(m, p.Entity, time.Minute, 12) })
	})
	realm.Join("Ada")
	realm.Join("Bob").Logout() // his timer goes with him
	realm.Advance(2 * time.Minute)
	// Output: 12 strokes for Ada
}

func ExampleNewEvent() {
	type Knocked struct{ Times int }
	play(func(r *ecs.Rules) {
		knocked := ecs.NewEvent[Knocked](r)
		knocked.On("door", func(_ *ecs.Map, k Knocked) { fmt.Println("heard", k.Times) })
		r.OnArrive("knock", func(m *ecs.Map, _ *ecs.Player) {
			knocked.Emit(m, Knocked{3})
			fmt.Println("knocked")
		})
	}).Join("Ada")
	// Output:
	// knocked
	// heard 3
}

func ExampleNewHook() {
	type Toll struct{ Coins int }
	play(func(r *ecs.Rules) {
		toll := ecs.NewHook[Toll](r)
		r.OnArrive("toll", func(m *ecs.Map, _ *ecs.Player) { fmt.Println(toll.Run(m, Toll{10}).Coins) })

		// Any other feature gets the same hook by its type.
		ecs.NewHook[Toll](r).Add(func(_ *ecs.Map, t *Toll) { t.Coins /= 2 })
	}).Join("Ada")
	// Output: 5
}

func ExampleNewSignal() {
	type Sparkle struct{ Count uint8 }
	var sparkle ecs.Signal[Sparkle]
	realm := play(func(r *ecs.Rules) { sparkle = ecs.NewSignal[Sparkle](r, ecs.Everyone) })
	ada := realm.Join("Ada")
	ada.View.OnEvent = func(_ *wire.Entity, name string, packed []byte) {
		var got Sparkle
		_ = wire.Unpack(packed, &got)
		fmt.Println(name, got.Count)
	}
	ada.OnMap(func(m *ecs.Map, p *ecs.Player) { sparkle.Emit(m, p.Entity, Sparkle{7}) })
	realm.Advance(time.Second)
	// Output: Sparkle 7
}

func ExampleComponent_Hides() {
	type Ghost struct{ Is bool }
	realm := play(func(r *ecs.Rules) {
		ghost := ecs.NewComponent[Ghost](r)
		ghost.Hides(func(m *ecs.Map, viewer, _ ecs.Entity, _ *Ghost) bool { return ghost.Get(m, viewer) == nil })
		r.OnArrive("haunt", func(m *ecs.Map, p *ecs.Player) {
			if p.Identity().Name != "Ada" {
				ghost.Set(m, p.Entity, Ghost{true})
			}
		})
	})
	ada, boo := realm.Join("Ada"), realm.Join("Boo")
	realm.Join("Wisp")
	realm.Advance(time.Second)
	fmt.Println("Ada sees Wisp:", ada.Sees("Wisp") != nil)
	fmt.Println("Boo sees Wisp:", boo.Sees("Wisp") != nil)
	// Output:
	// Ada sees Wisp: false
	// Boo sees Wisp: true
}

func ExampleNewJob() {
	realm := play(func(r *ecs.Rules) {
		greet := ecs.NewJob(r, ecs.JobSpec[string, string]{
			Name: "greeting", Workers: 2, Timeout: 5 * time.Second,
			// This runs off the tick, so it may block, as a web call does.
			Run:  func(_ context.Context, name string) (string, error) { return "Welcome, " + name, nil },
			Done: func(_ *ecs.Map, _ ecs.Entity, text string, err error) { fmt.Println(text, err) },
		})
		r.OnArrive("greeting", func(m *ecs.Map, p *ecs.Player) { greet.Start(m, p.Entity, p.Identity().Name) })
	})
	realm.Join("Ada")
	realm.Advance(time.Second)
	// Output: Welcome, Ada <nil>
}
