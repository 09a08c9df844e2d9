package progression_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/testkit"
)

func TestAQuestThatNoBagCouldHoldIsAFault(t *testing.T) {
	_, err := testkit.Build(options(threeStep, `[[quest]]
name = "hoard"
giver = "elder"
objectives = [{collect = "worn_sword", count = 16}, {collect = "iron_axe", count = 15}]
reward = {items = [{item = "worn_sword", count = 31}]}`), slog.New(slog.DiscardHandler))
	for _, want := range []string{"quests.toml:4: quest.0.objectives: the items to collect must fit", "quests.toml:5: quest.0.reward: the reward must fit"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("no fault has %s in:\n%v", want, err)
		}
	}
}

func TestCreaturesThatNeverAppearOrNeverDieAreWarnedOf(t *testing.T) {
	o := options("", "")
	o.Files = testkit.DemoWith(map[string]string{
		"content/progression.toml": "kills.elder = 1",
		"content/loot.toml":        "loot = [{creature = 'elder', drops = [{item = 'gold'}]}]",
		"content/quests.toml":      "[[quest]]\nname = 'a'\ngiver = 'fawn'\ntaker = 'crab'\nobjectives = [{kill = 'merchant'}, {kill = 'wolf'}]",
	})
	warnings, _ := testkit.New(t, o).Rules().Config.Check()
	for _, want := range []string{
		`kills.elder: "elder" cannot be killed`, `loot.0.creature: "elder" cannot be killed`, `objectives.0.kill: "merchant" cannot be killed`,
		`giver: no map has a spawn of "fawn"`, `taker: no map has a spawn of "crab"`, `objectives.1.kill: no map has a spawn of "wolf"`,
	} {
		if !strings.Contains(fmt.Sprint(warnings), want) {
			t.Errorf("no warning has %s in %q", want, warnings)
		}
	}
	// The files of the features that this test leaves out are warned of too.
	if len(warnings)-strings.Count(fmt.Sprint(warnings), "no feature reads") != 6 {
		t.Errorf("got %q", warnings)
	}
}

func TestOneMistakeIsOneFault(t *testing.T) {
	for _, broken := range [][2]string{
		{"items.toml", "[[item"}, {"creatures.toml", "x ="}, {"combat.toml", "x ="}, {"progression.toml", "x ="},
		{"quests.toml", "[[quest]]\nname = 'a'"}, {"loot.toml", "loot = [{creature = 'hare', drops = [{chance = 1}]}]"},
		{"vendors.toml", "vendor = [{creature = 'merchant', sells = ['']}]"}, {"greetings.toml", "greeting = [{lines = ['Hi']}]"},
	} {
		files := map[string]string{"content/quests.toml": "[[quest]]\nname = 'a'\ngiver = 'elder'\nlevel = 2"}
		files["content/"+broken[0]] = broken[1]
		o := options("", "")
		o.Files = testkit.DemoWith(files)
		_, err := testkit.Build(o, slog.New(slog.DiscardHandler))
		if text := fmt.Sprint(err); !strings.Contains(text, broken[0]+":") || strings.Contains(text, "\n") {
			t.Errorf("%s: got %v", broken[0], err)
		}
	}
}
