package realm_test

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/testkit"
)

// Gold goes by parcel from each character that arrives to a module's record, and outlives a crash.
func ExampleNewRecords() {
	type Well struct{ Gold save.Held }
	type Peek struct{}
	wishes := tickhold.Feature{
		Name: "wishes",
		Map: func(r *ecs.Rules) {
			bags, coins := inventory.Install(r), save.Amount{Of: inventory.Gold, Count: 5}
			r.OnArrive("wish", func(m *ecs.Map, p *ecs.Player) {
				if bags.Make(m, p, coins) == nil {
					// After a refusal the character keeps the gold.
					_ = bags.Send(m, p, save.Parcel{To: "well/town", Kind: "wish", Value: []save.Amount{coins}})
				}
			})
		},
		Realm: func(r *realm.Realm) {
			module := r.Module("wishes")
			wells := realm.NewRecords(module, realm.RecordSpec[Well]{
				Prefix: "well", Format: save.Format[Well]{Name: "well", Version: 1}, Implicit: true,
			})
			wells.OnParcel("wish", func(well *realm.Record[Well], parcel save.Parcel) {
				well.Value.Gold = save.Held{Of: inventory.Gold, Count: well.Value.Gold.Count + parcel.Value[0].Count}
			})
			realm.Answer(module, func(_ Peek, reply func(int64, error)) {
				wells.With("town", func(well *realm.Record[Well], err error) {
					if err != nil {
						reply(0, err)
						return
					}
					reply(well.Value.Gold.Count, nil)
				})
			})
		},
	}
	game := testkit.New(testkit.Standalone{}, testkit.Options{Features: tickhold.BuiltIn().With(wishes)})
	game.Join("Ada")
	game.Join("Bob")
	game.Crash()
	game.Advance(time.Minute)
	fmt.Println(testkit.Ask[int64](game, Peek{}))
	// Output: 10 <nil>
}

func ExampleReceive() {
	type Visited struct{ Name, World string }
	guestBook := tickhold.Feature{
		Name: "guest book",
		Map: func(r *ecs.Rules) {
			r.OnArrive("sign", func(m *ecs.Map, p *ecs.Player) { m.Post(Visited{p.Identity().Name, m.World.Name}) })
		},
		Realm: func(r *realm.Realm) {
			realm.Receive(r.Module("guest book"), func(v Visited) { fmt.Println(v.Name, "is in", v.World) })
		},
	}
	game := testkit.New(testkit.Standalone{}, testkit.Options{Features: testkit.Spine().With(guestBook)})
	_ = game.Join("Ada").Warp("coast")
	// Output:
	// Ada is in vale
	// Ada is in coast
}
