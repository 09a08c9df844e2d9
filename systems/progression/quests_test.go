package progression_test

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/progression"
	api "github.com/tickhold/tickhold/systems/progression/progressionapi"
	"github.com/tickhold/tickhold/testkit"
)

const line = `
[[quest]]
name = "Hunt"
giver = "Elder"
taker = "merchant"
objectives = [{kill = "hare", count = 2}, {collect = "crab_shell", count = 3}]
reward = {experience = 3, gold = 25, items = [{item = "boar_tusk", count = 2}]}

[[quest]]
name = "stroll"
giver = "elder"
objectives = [{visit = "vale", zone = "grove"}, {visit = "coast"}]

[[quest]]
name = "later"
giver = "elder"
after = ["HUNT"]
level = 3
reward = {gold = 5, items = [{item = "old_bone"}]}
`

// wantCounts checks the oldest quest under way.
func (h hero) wantCounts(counts ...uint16) {
	h.t.Helper()
	if log := h.log(); len(log.Active) == 0 || !slices.Equal(log.Active[0].Counts, counts) {
		h.t.Fatalf("the log is %+v, want the counts %v", log, counts)
	}
}

func TestAQuestPaysOnceForWhatWasDone(t *testing.T) {
	realm := testkit.New(t, options(threeStep, line))
	ada := join(t, realm, "Ada")
	gold := ada.count("gold")
	ada.kill("hare")
	ada.gain("crab_shell", 1)
	wantCode(t, ada.finish("hunt", "merchant"), "quest_not_taken")
	wantCode(t, ada.accept("later", "elder"), "quest_locked")
	wantCode(t, ada.accept("", "elder"), "no_such_quest")
	wantCode(t, ada.accept("hunt", "merchant"), "wrong_giver")
	wantCode(t, ada.accept("hunt", "elder"), "")
	wantCode(t, ada.accept("hunt", "elder"), "quest_taken")
	ada.wantCounts(0, 1)
	for _, creature := range []string{"hare", "fawn", "hare", "hare"} {
		ada.kill(creature)
	}
	wantCode(t, ada.finish("hunt", "merchant"), "quest_incomplete")
	ada.gain("crab_shell", 3)
	ada.lose("crab_shell", 2)
	ada.gain("crab_shell", 2)
	var told []uint16
	for _, progress := range testkit.Take[api.QuestProgress](ada.Player) {
		told = append(told, uint16(progress.Objective)*10+progress.Count)
	}
	if !slices.Equal(told, []uint16{11, 1, 2, 13, 12, 13}) {
		t.Errorf("the client was told %v", told)
	}
	wantCode(t, ada.finish("hunt", "elder"), "wrong_giver")
	for range 3 {
		ada.Send(api.FinishQuest{Quest: "hunt", Creature: ada.all("merchant")[0].ID})
	}
	realm.Advance(moment)
	realm.Crash()
	ada = join(t, realm, "Ada")
	wantCode(t, ada.finish("hunt", "merchant"), "quest_finished")
	wantCode(t, ada.accept("hunt", "elder"), "quest_finished")
	ada.wantStanding(3, 1)
	if got := [...]int64{ada.count("gold") - gold, ada.count("crab_shell"), ada.count("boar_tusk")}; got != [...]int64{25, 1, 2} {
		t.Errorf("gold, shells and tusks are %v", got)
	}
}

func TestAFullBagRefusesTheHandInAndLosesNothing(t *testing.T) {
	ada := join(t, testkit.New(t, options(threeStep, line)), "Ada")
	wantCode(t, ada.accept("hunt", "elder"), "")
	ada.kill("hare")
	ada.kill("hare")
	ada.gain("crab_shell", 4) // one is left, so the hand-in frees no slot
	fangs, gold := ada.fillBag("wolf_fang"), ada.count("gold")
	wantCode(t, ada.finish("hunt", "merchant"), "no_room")
	ada.wantCounts(2, 3)
	ada.wantStanding(2, 4)
	if ada.count("crab_shell") != 4 || ada.count("gold") != gold {
		t.Fatal("the refusal changed the bag")
	}
	ada.lose("wolf_fang", fangs)
	wantCode(t, ada.finish("hunt", "merchant"), "")
	wantCode(t, ada.accept("later", "elder"), "level_too_low")
	ada.earn(13)
	wantCode(t, ada.accept("later", "elder"), "")
	wantCode(t, ada.finish("later", "elder"), "")
}

func TestAVisitCountsOnlyWhereTheCharacterStands(t *testing.T) {
	ada := join(t, testkit.New(t, options(threeStep, line)), "Ada")
	wantCode(t, ada.accept("stroll", "elder"), "")
	ada.Send(wire.ZoneChange{Zone: groveID})
	ada.wantCounts(0, 0)
	ada.WalkTo(terrain.Point{X: 43, Y: 32})
	ada.wantCounts(1, 0)
	wantCode(t, ada.accept("hunt", "elder"), "too_far")
	wantCode(t, ada.Warp("coast"), "")
	ada.wantCounts(1, 1)
	wantCode(t, ada.finish("stroll", "elder"), "")
}

func TestProgressOutlivesChangedContent(t *testing.T) {
	realm := testkit.New(t, options(threeStep, line))
	ada := join(t, realm, "Ada")
	wantCode(t, ada.accept("hunt", "elder"), "")
	ada.kill("hare")

	var chores strings.Builder
	for i := range progression.MaxActive + 1 {
		fmt.Fprintf(&chores, "[[quest]]\nname = 'chore%d'\ngiver = 'elder'\n", i)
	}
	realm.Options = options(threeStep, chores.String())
	realm.Restart()
	ada = join(t, realm, "Ada")
	ada.kill("hare")
	for i := range progression.MaxActive {
		wantCode(t, ada.accept(fmt.Sprint("chore", i), "elder"), "")
	}
	wantCode(t, ada.accept("chore20", "elder"), "quest_log_full")
	testkit.Must[api.QuestChanged](ada.Player, api.AbandonQuest{Quest: "chore3"})
	_, err := testkit.Call[api.QuestChanged](ada.Player, api.AbandonQuest{})
	wantCode(t, err, "quest_not_taken")
	wantCode(t, ada.accept("chore20", "elder"), "")
	wantCode(t, ada.finish("chore20", "elder"), "")

	realm.Options = options(threeStep, strings.Replace(line, `[{kill = "hare"`, `[{kill = "boar"}, {kill = "hare"`, 1))
	realm.Restart()
	ada = join(t, realm, "Ada")
	ada.wantCounts(0, 1, 0)
	if log := ada.log(); len(log.Active) != 1 || !slices.Equal(log.Finished, []string{"chore20"}) {
		t.Errorf("the log is %+v", log)
	}
}

func TestEveryFaultInTheContentIsFoundAtOnce(t *testing.T) {
	_, err := testkit.Build(options("levels = [{experience = 0}]\n[kills]\ndragon = 1\nhare = -1", `[[quest]]
name = "a b"
giver = "nobody"
level = 9
after = ["c", "none"]
objectives = [{kill = "hare", visit = "vale"}, {collect = "moon"}, {visit = "mars"}, {visit = "vale", zone = "Bog"}]
reward = {items = [{item = "star"}]}
[[quest]]
name = "c"
giver = "elder"
after = ["a b"]
objectives = [{kill = "hare"}, {kill = "HARE", count = 0}]
[[quest]]
name = "C"
giver = "elder"`), slog.New(slog.DiscardHandler))
	for _, want := range []string{
		"progression.toml:1", `progression.toml:3: kills.dragon`, "negative", "quests.toml:2", `"nobody"`, "highest level", `"none"`,
		"exactly one", `"moon"`, `"mars"`, `"Bog"`, `"star"`, "wait for each other", "objective twice", "objectives.1.count", "used twice",
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("no fault has %s in:\n%v", want, err)
		}
	}
}

func TestItStartsWithoutTheOtherSeams(t *testing.T) {
	for _, without := range [][]string{{"combat"}, {"inventory"}, {"talk", "inventory"}, {"combat", "inventory", "talk", "creatures"}} {
		o := options(threeStep, line)
		o.Features = o.Features.Without(without...)
		realm := testkit.New(t, o)
		ada := join(t, realm, "Ada")
		ada.earn(12)
		ada.wantStanding(2, 2)
		_, err := testkit.Call[api.QuestChanged](ada.Player, api.AcceptQuest{Quest: "hunt"})
		wantCode(t, err, "no_such_quest")
		warnings, _ := realm.Rules().Config.Check()
		if want := "because it needs " + without[0]; !strings.Contains(fmt.Sprint(warnings), want) {
			t.Errorf("without %v, no warning says %q: %q", without, want, warnings)
		}
	}
}
