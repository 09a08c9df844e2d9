package inventory_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/systems/combat"
	api "github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/testkit"
)

func TestACharacterSurvivesChangedContent(t *testing.T) {
	r := newRig(t)
	bryn := r.Join("Bryn")
	bryn.Logout()
	r.give(r.ada, "dart", 4)
	r.ask(r.ada, api.EquipItem{Slot: 0}, "")
	call(r.ada, func(m *ecs.Map, p *ecs.Player) error { return r.seam().Send(m, p, delivery(bryn, of("dart", 1)...)) })

	r.Options = options(content(`item = [{ name = "pebble" }, { name = "pelt", stack = 3, price = 8 }, { name = "potion", stack = 5, price = 12 }]`))
	r.balances()
	r.expect(r.ada, "100 1:potion*2 2:pelt*4 3:?*3 wears:?")
	r.expect(r.Join("Bryn"), "100 0:?*1 1:potion*2 2:pelt*4 3:?*1")
	r.ask(r.ada, api.EquipItem{Slot: 3}, "unknown_item")
	r.ask(r.ada, api.VendorSell{Vendor: r.merchant, Item: "dart", Count: 1}, "unknown_item")
	r.ask(r.ada, api.MoveItem{From: 2, To: 7, Count: 4}, "")
	r.give(r.ada, "pelt", 1)
	r.ask(r.ada, api.MoveItem{From: 0, To: 7, Count: 1}, "slot_taken")

	r.Options = options(content(items))
	r.balances()
	r.expect(r.ada, "100 0:pelt*1 1:potion*2 3:dart*3 7:pelt*4 wears:sword")
}

func TestEveryFaultOfTheContentIsFoundAtOnce(t *testing.T) {
	_, err := testkit.Build(options(map[string]string{
		"content/items.toml": `item = [
{ name = "Gold" },
{ name = "hat", slot = "head", visual = "tiara" },
{ name = "HAT" },
{ name = "ring", power = 1 },
{ name = "wand", ability = "zap" },
{ name = "sand", stack = 0 },
]
kit = { items = [{ item = "hat", count = 31 }, { item = "cake" }] }`,
		"content/vendors.toml": "[[vendor]]\ncreature = 'ghost'\nsells = ['hat', 'pie']",
		"content/loot.toml":    "[[loot]]\ncreature = 'dragon'\ndrops = [\n{ item = 'egg' },\n{ item = 'gold', min = 3, max = 2 },\n{ item = 'hat', chance = 50 }]",
	}, func(r *ecs.Rules) { combat.Install(r) }), slog.New(slog.DiscardHandler))
	if err == nil {
		t.Fatal("no fault was found")
	}
	for _, want := range [][2]string{
		{"items.toml:2", "currency"}, {"items.toml:3", "tiara"}, {"items.toml:4", "hat"}, {"items.toml:5", "slot"}, {"items.toml:6", "zap"},
		{"items.toml:7", "stack"}, {"items.toml:9", "cake"}, {"items.toml:9", "fit"}, {"vendors.toml:2", "ghost"}, {"vendors.toml:3", "price"},
		{"vendors.toml:3", "pie"}, {"loot.toml:2", "dragon"}, {"loot.toml:4", "egg"}, {"loot.toml:5", "below"}, {"loot.toml:6", "chance"},
	} {
		found := false
		for line := range strings.Lines(err.Error()) {
			found = found || strings.Contains(line, want[0]) && strings.Contains(line, want[1])
		}
		if !found {
			t.Errorf("no fault has %q in:\n%v", want, err)
		}
	}
}
