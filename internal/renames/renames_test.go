package renames_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/internal/renames"
	"github.com/tickhold/tickhold/internal/test/seeded"
	"github.com/tickhold/tickhold/save"
)

func TestNoFormerNameMeansTwoThings(t *testing.T) {
	for _, second := range [][]string{{"Blade"}, {"axe", "SWORD"}, {"axe", "blade"}, {"axe", " "}} {
		table := renames.New()
		if err := table.Add("item", "sword", []string{"blade", "Sword"}); err != nil {
			t.Fatal(err)
		}
		if table.Add("item", second[0], second[1:]) == nil {
			t.Errorf("%q was accepted", second)
		}
	}
}

type lot struct{ save.Held }

type hoard struct {
	lot
	List  []*lot
	ByKey map[int]lot
}

func (h *hoard) count() map[string]int64 {
	counts := map[string]int64{h.Of: h.Count}
	for _, l := range h.List {
		counts[l.Of] += l.Count
	}
	for _, l := range h.ByKey {
		counts[l.Of] += l.Count
	}
	return counts
}

func TestRenamingValueIsTalliedExactly(t *testing.T) {
	table := renames.New()
	if err := table.Add(save.ItemName, "Sword", []string{"blade"}); err != nil {
		t.Fatal(err)
	}
	lots := rapid.Custom(func(t *rapid.T) lot {
		of := rapid.SampledFrom([]string{"Sword", "sword", "BLADE", "lost"}).Draw(t, "of")
		return lot{save.Held{Of: of, Count: rapid.Int64Range(1, 99).Draw(t, "count")}}
	})
	seeded.Check(t, 200, func(t *rapid.T) {
		h := hoard{lots.Draw(t, "lot"), []*lot{new(lots.Draw(t, "listed"))}, rapid.MapOf(rapid.Int(), lots).Draw(t, "keyed")}
		books := h.count()
		tallies, _ := table.Apply(&h)
		renames.Enter(tallies, func(of string, made, destroyed int64) { books[of] += made - destroyed })
		maps.DeleteFunc(books, func(_ string, count int64) bool { return count == 0 })
		if !maps.Equal(books, h.count()) {
			t.Fatalf("the books have %v, and the record %v", books, h.count())
		}
		for of := range books {
			if of != "Sword" && of != "lost" {
				t.Fatalf("%q is left", of)
			}
		}
	})
}

type nest struct {
	Inner   []nest
	Plain   []int
	Ignored save.Held `json:"-"`
	Last    save.Held
}

func TestATypeThatHoldsItselfIsRenamedAtEveryDepth(t *testing.T) {
	table := renames.New()
	if err := table.Add(save.ItemName, "sword", []string{"blade"}); err != nil {
		t.Fatal(err)
	}
	blade := save.Held{Of: "blade", Count: 1}
	n := nest{Inner: []nest{{Inner: []nest{{Ignored: blade, Last: blade}}}}}
	table.Apply(&n)
	if deepest := n.Inner[0].Inner[0]; deepest.Last.Of != "sword" || deepest.Ignored != blade {
		t.Errorf("got %+v", deepest)
	}
}
