package inventory_test

import (
	"fmt"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/testkit"
)

// A recipe destroys and makes in one step, or changes nothing.
func ExampleInventory_Exchange() {
	realm := testkit.New(testkit.Standalone{}, testkit.Options{})
	bags := ecs.Find[inventory.Inventory](realm.Rules())
	pelts, potion := save.Amount{Of: "hare_pelt", Count: 10}, save.Amount{Of: "energy_potion", Count: 1}
	realm.Join("Ada").OnMap(func(m *ecs.Map, p *ecs.Player) {
		_ = bags.Make(m, p, pelts)
		for range 2 {
			before := bags.Count(p, pelts.Of)
			err := bags.Exchange(m, p, []save.Amount{pelts}, []save.Amount{potion})
			fmt.Println("made:", err == nil, "pelts used:", before-bags.Count(p, pelts.Of))
		}
	})
	// Output:
	// made: true pelts used: 10
	// made: false pelts used: 0
}
