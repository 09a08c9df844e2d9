package progression_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/appearance"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/creatures"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/systems/progression"
	api "github.com/tickhold/tickhold/systems/progression/progressionapi"
	"github.com/tickhold/tickhold/testkit"
)

const (
	moment    = 300 * time.Millisecond // enough for a tick and a snapshot
	groveID   = 7
	threeStep = `levels = [{experience = 10, health = 10, power = 2}, {experience = 20, health = 10, power = 2}, {experience = 400, health = 5}]
[kills]
Hare = 7
`
)

// twoWorlds stands in for the demo's settings, which have tables of features that these tests leave out.
const twoWorlds = `
[realm]
content = "content"
[worlds]
vale = {map = "content/maps/vale.tmx"}
arena = {map = "content/maps/arena.tmx"}
coast = {map = "content/maps/coast.tmx"}
[factions]
hearth = {starts = [{name = "emberstead", world = "vale", start = "emberstead"}]}
tide = {starts = [{name = "reedwharf", world = "vale", start = "reedwharf"}]}
[warps.coast]
world = "coast"
start = "harbour"
`

var grove = terrain.Rect{Min: terrain.Point{X: 40, Y: 28}, Max: terrain.Point{X: 46, Y: 36}}

// village has an elder and a merchant beside the arrival point, and a grove to the east.
func village(config *configs.Config) {
	beside := terrain.Rect{Min: terrain.Point{X: 33, Y: 32}, Max: terrain.Point{X: 33, Y: 32}}
	testkit.Flat(64, layout.Spawn{Creature: "elder", Count: 1, Area: beside}, layout.Spawn{Creature: "merchant", Count: 1, Area: beside})(config)
	config.World("vale").Layout.Zones = []layout.Zone{{ID: groveID, Name: "Grove", Area: grove}}
}

func options(levels, quests string, more ...tickhold.Feature) testkit.Options {
	return testkit.Options{
		Config:   twoWorlds,
		Files:    testkit.DemoWith(map[string]string{"content/progression.toml": levels, "content/quests.toml": quests}),
		Edit:     village,
		Features: adventure().With(more...),
	}
}

// adventure leaves out the features that build on this one.
func adventure() tickhold.Features {
	features := testkit.Spine()
	for _, feature := range tickhold.BuiltIn() {
		switch feature.Name {
		case "combat", "inventory", "talk", "progression":
			features = features.With(feature)
		}
	}
	return features
}

type hero struct {
	*testkit.Player
	t     testkit.T
	realm *testkit.Realm
}

func join(t testkit.T, realm *testkit.Realm, name string) hero {
	h := hero{realm.Join(name), t, realm}
	realm.Advance(moment)
	return h
}

func (h hero) seam() *progression.Progression {
	return ecs.Find[progression.Progression](h.realm.Rules())
}

func (h hero) species(name string) int {
	return ecs.Find[creatures.Creatures](h.realm.Rules()).Find(name)
}

func (h hero) do(run func(*ecs.Map, *ecs.Player)) {
	h.OnMap(run)
	h.realm.Advance(moment)
}

// kill reports a death as combat does.
func (h hero) kill(creature string, friends ...hero) {
	h.do(func(m *ecs.Map, p *ecs.Player) {
		death := combat.Died{Killer: p.Entity, Species: h.species(creature)}
		for i, friend := range append(friends, h) {
			death.Credited[i] = m.Player(friend.Character).Entity
		}
		ecs.NewEvent[combat.Died](h.realm.Rules()).Emit(m, death)
	})
}

func (h hero) earn(amount int32) {
	h.do(func(m *ecs.Map, p *ecs.Player) { h.seam().Give(m, p, amount) })
}

func (h hero) standing() (level uint16, points int32) {
	l, _ := testkit.Own[api.Level](h.Player)
	bar, _ := testkit.Own[api.Experience](h.Player)
	return l.Number, bar.Points
}

func (h hero) wantStanding(level uint16, points int32) {
	h.t.Helper()
	if l, p := h.standing(); l != level || p != points {
		h.t.Fatalf("level %d with %d points, want level %d with %d", l, p, level, points)
	}
}

// all returns the creatures of a species that are in view.
func (h hero) all(creature string) (found []*wire.Entity) {
	for _, e := range h.View.Entities {
		if look, _ := wire.ComponentOf[appearance.Appearance](&h.View, e); int(look.Creature) == h.species(creature)+1 {
			found = append(found, e)
		}
	}
	return found
}

func (h hero) accept(quest, creature string) error {
	_, err := testkit.Call[api.QuestChanged](h.Player, api.AcceptQuest{Quest: quest, Creature: h.all(creature)[0].ID})
	h.realm.Advance(moment)
	return err
}

func (h hero) finish(quest, creature string) error {
	_, err := testkit.Call[api.QuestChanged](h.Player, api.FinishQuest{Quest: quest, Creature: h.all(creature)[0].ID})
	h.realm.Advance(moment)
	return err
}

func (h hero) log() api.QuestLog {
	h.realm.Advance(time.Second) // its rate limit
	testkit.Take[api.QuestLog](h.Player)
	return testkit.Must[api.QuestLog](h.Player, api.ListQuests{})
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if testkit.Code(err) != code || code == "" && err != nil {
		t.Fatalf("got %v (%q), want the code %q", err, testkit.Code(err), code)
	}
}

func (h hero) bags() *inventory.Inventory { return ecs.Find[inventory.Inventory](h.realm.Rules()) }

func (h hero) count(of string) (count int64) {
	h.OnMap(func(_ *ecs.Map, p *ecs.Player) { count = h.bags().Count(p, of) })
	return count
}

func (h hero) change(by func(*ecs.Map, *ecs.Player, ...save.Amount) error, item string, count int64) {
	h.do(func(m *ecs.Map, p *ecs.Player) {
		if err := by(m, p, save.Amount{Of: item, Count: count}); err != nil {
			h.t.Errorf("%d of %s: %v", count, item, err)
		}
	})
}

func (h hero) gain(item string, count int64) { h.change(h.bags().Make, item, count) }
func (h hero) lose(item string, count int64) { h.change(h.bags().Destroy, item, count) }

func (h hero) fillBag(item string) (count int64) {
	h.do(func(m *ecs.Map, p *ecs.Player) {
		for h.bags().Make(m, p, save.Amount{Of: item, Count: 1}) == nil {
			count++
		}
	})
	return count
}
