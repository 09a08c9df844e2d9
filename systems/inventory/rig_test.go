package inventory_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/audit"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/creatures"
	"github.com/tickhold/tickhold/systems/inventory"
	api "github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/testkit"
)

const (
	gold    = inventory.Gold
	goldCap = 999_999_999_999
	hand    = 3 // in Bag.Worn

	items = `
item = [
  { name = "sword", slot = "hand", visual = "sword", power = 3, price = 40 },
  { name = "dart", slot = "hand", power = 1, stack = 5 },
  { name = "potion", ability = "healing_draught", stack = 5, price = 12 },
  { name = "pelt", stack = 10, price = 8 },
  { name = "pebble" },
]
kit = { gold = 100, items = [{ item = "Sword" }, { item = "potion", count = 2 }, { item = "pelt", count = 4 }] }
`
	kit = "100 0:sword*1 1:potion*2 2:pelt*4"
)

// rig is a realm with inventory and no combat, and Ada beside a merchant.
type rig struct {
	*testkit.Realm
	t        testkit.T
	ada      *testkit.Player
	merchant uint32
}

func content(items string) map[string]string {
	return map[string]string{
		"content/items.toml":   items,
		"content/vendors.toml": "vendor = [{ creature = 'merchant', sells = ['potion', 'PELT'] }]",
		"content/loot.toml":    "loot = [{ creature = 'hare', drops = [{ item = 'pelt', min = 8 }, { item = 'Gold', min = 5 }, { item = 'pebble', chance = 0 }] }]",
	}
}

func options(files map[string]string, rules ...func(*ecs.Rules)) testkit.Options {
	return testkit.Options{
		Files: testkit.FieldWith(files),
		Edit:  testkit.Flat(40),
		Features: testkit.Spine().With(tickhold.Feature{Name: "inventory", Map: func(r *ecs.Rules) {
			inventory.Install(r)
			for _, rule := range rules {
				rule(r)
			}
		}}),
	}
}

func newRig(t testkit.T, rules ...func(*ecs.Rules)) *rig {
	r := &rig{Realm: testkit.New(t, options(content(items), rules...)), t: t}
	r.rejoin()
	return r
}

func (r *rig) rejoin() {
	r.ada = r.Join("Ada")
	r.merchant = r.spawn("merchant", 1)
}

func (r *rig) seam() *inventory.Inventory { return inventory.Install(r.Rules()) }

func (r *rig) beside(away float32) terrain.Point {
	return terrain.Point{X: r.ada.At().X + away, Y: r.ada.At().Y}
}

func (r *rig) spawn(species string, away float32) (id uint32) {
	at, kinds := r.beside(away), creatures.Install(r.Rules())
	r.ada.OnMap(func(m *ecs.Map, _ *ecs.Player) {
		id = ecs.NetID(kinds.Spawn(m, kinds.Find(species), terrain.Rect{Min: at, Max: at}))
	})
	return id
}

// killHare returns the id of the pile that it leaves.
func (r *rig) killHare(away float32, credited ...*testkit.Player) (pile uint32) {
	r.ada.OnMap(func(m *ecs.Map, _ *ecs.Player) {
		died := combat.Died{Species: creatures.Install(r.Rules()).Find("hare"), At: r.beside(away)}
		for i, p := range credited {
			died.Credited[i] = m.Player(p.Character).Entity
		}
		ecs.NewEvent[combat.Died](r.Rules()).Emit(m, died)
	})
	r.ada.OnMap(func(m *ecs.Map, _ *ecs.Player) {
		ecs.NewComponent[api.Loot](r.Rules()).Each(m, func(e ecs.Entity, _ *api.Loot) { pile = max(pile, ecs.NetID(e)) })
	})
	return pile
}

func (r *rig) setHealth(points int32) {
	r.ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
		ecs.NewComponent[combat.Health](r.Rules()).Set(m, p.Entity, combat.Health{Points: points, Max: 10})
	})
}

// call runs one of the seam's calls for a player, and returns the code of its refusal.
func call(player *testkit.Player, run func(*ecs.Map, *ecs.Player) error) (code string) {
	player.OnMap(func(m *ecs.Map, p *ecs.Player) { code = testkit.Code(run(m, p)) })
	return code
}

func of(name string, count int64) []save.Amount { return []save.Amount{{Of: name, Count: count}} }

func (r *rig) give(player *testkit.Player, name string, count int64) {
	r.t.Helper()
	if code := call(player, func(m *ecs.Map, p *ecs.Player) error { return r.seam().Make(m, p, of(name, count)...) }); code != "" {
		r.t.Fatalf("making %d %s: %s", count, name, code)
	}
}

func delivery(to *testkit.Player, value ...save.Amount) save.Parcel {
	return save.Parcel{To: realm.CharacterKey(to.Character), Kind: inventory.Delivery, Value: value}
}

// ask sends a request, and expects a refusal's code or "".
func (r *rig) ask(player *testkit.Player, request wire.Message, want string) api.BagDone {
	r.t.Helper()
	r.Advance(100 * time.Millisecond) // within the rate limit
	done, err := testkit.Call[api.BagDone](player, request)
	if testkit.Code(err) != want || (err == nil) != (want == "") {
		r.t.Errorf("%T%+v: got %v, want %q", request, request, err, want)
	}
	return done
}

// bag describes what a player's client has been told: its gold, its stacks but for pebbles, and what it wears.
func (r *rig) bag(player *testkit.Player) string {
	r.Advance(200 * time.Millisecond)
	bag, _ := testkit.Own[api.Bag](player)
	name := func(id uint16) string {
		if id == api.UnknownItem {
			return "?"
		}
		return r.seam().Items[id-1].Name
	}
	words := []string{fmt.Sprint(bag.Gold)}
	for slot, id := range bag.Items {
		if id != 0 && name(id) != "pebble" {
			words = append(words, fmt.Sprintf("%d:%s*%d", slot, name(id), bag.Counts[slot]))
		}
	}
	for _, id := range bag.Worn {
		if id != 0 {
			words = append(words, "wears:"+name(id))
		}
	}
	return strings.Join(words, " ")
}

func (r *rig) expect(player *testkit.Player, want string) {
	r.t.Helper()
	if got := r.bag(player); got != want {
		r.t.Errorf("the bag is %q, want %q", got, want)
	}
}

func (r *rig) audit() {
	r.t.Helper()
	if report, err := audit.Run(context.Background(), r.Store); err != nil || !report.Balanced {
		r.t.Fatalf("%v %v", report, err)
	}
}

// balances saves everything, audits the store, and brings Ada back.
func (r *rig) balances() {
	r.t.Helper()
	r.Restart()
	r.audit()
	r.rejoin()
}
