package names_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/test/seeded"
	"github.com/tickhold/tickhold/realm/names"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/memstore"
)

// An older build makes, deletes and renames characters, and knows only the entries by which they are found.
func TestTheIndexFollowsWhatAnOlderBuildWrites(t *testing.T) {
	pool := []string{"Bill", "BiII", "Bi11", "Ada", "Аԁа", "İpek", "ipek", "Ian", "Lan"}
	seeded.Check(t, 50, func(rt *rapid.T) {
		store, ctx := memstore.New(), t.Context()
		index := &names.Index{Store: store, Node: "node", Log: slog.New(slog.DiscardHandler)}
		living, versions := map[save.Key]string{}, map[save.Key]storage.Version{}
		for step := range rapid.IntRange(1, 20).Draw(rt, "steps") {
			key := save.Key(fmt.Sprint("character/", rapid.IntRange(0, 4).Draw(rt, "id")))
			c := save.Commit{Key: key, Expect: versions[key], Version: storage.Version(fmt.Sprint("v", step))}
			name, deleting := living[key]
			if deleting {
				c.FreeNames = storage.NamesOf(key, []string{names.Character.Entry(name)})
			} else {
				name = rapid.SampledFrom(pool).Draw(rt, "name")
				c.Names = storage.NamesOf(key, []string{names.Character.Entry(name)})
			}
			c.Sections = []save.Section{{Name: "identity", Version: 1, Data: fmt.Appendf(nil, `{"name":%q,"deleted":%v}`, name, deleting)}}
			results, err := store.Commit(ctx, []save.Commit{c})
			if err != nil {
				rt.Fatal(err)
			}
			if results[0].Outcome == storage.Committed {
				versions[key], living[key] = c.Version, name
			}
			if deleting {
				delete(living, key)
			}
			if err := index.Update(ctx); err != nil {
				rt.Fatal(err)
			}
			for _, candidate := range pool {
				holders, _ := store.Lookup(ctx, names.Character.Entries(candidate))
				want := false
				for _, name := range living {
					want = want || collide(name, candidate)
				}
				if taken := slices.Max(holders) != ""; taken != want {
					rt.Fatalf("with %v, %s is taken: %v", living, candidate, taken)
				}
			}
		}
		_ = store.Scan(ctx, func(record save.Record) error {
			if !strings.HasPrefix(string(record.Key), "character/") || record.Version != versions[record.Key] {
				rt.Fatalf("the index left or changed %s", record.Key)
			}
			return nil
		})
	})
}

// counting counts the readings of the table of names.
type counting struct {
	save.Store
	scans int
}

func (c *counting) Names(ctx context.Context, each func([]save.Name) error) error {
	c.scans++
	return c.Store.Names(ctx, each)
}

func TestALargeStoreIsIndexedOnceForEachSetOfKinds(t *testing.T) {
	store := &counting{Store: memstore.New()}
	stored := []string{"İpek", "ipek"}
	for i := range 10_000 {
		stored = append(stored, "Ada"+strings.Map(func(digit rune) rune { return rune("abcdefghkp"[digit-'0']) }, fmt.Sprint(i)))
	}
	var commits []save.Commit
	for i, name := range stored {
		key := save.Key(fmt.Sprint("character/", i))
		identity := save.Section{Name: "identity", Version: 1, Data: fmt.Appendf(nil, `{"name":%q}`, name)}
		commits = append(commits, save.Commit{Key: key, Version: "v", Sections: []save.Section{identity}, Names: storage.NamesOf(key, []string{names.Character.Entry(name)})})
	}
	if _, err := store.Commit(t.Context(), commits); err != nil {
		t.Fatal(err)
	}
	guilds := []names.Kind{{Prefix: "guild", Section: "guild"}}
	for i, start := range []struct {
		kinds []names.Kind
		scans int
	}{{nil, 1}, {nil, 1}, {guilds, 2}, {guilds, 2}} {
		index := &names.Index{Store: store, Node: save.BootID(fmt.Sprint("node", i)), Log: slog.New(slog.DiscardHandler), Kinds: start.kinds}
		err := index.Update(t.Context())
		if err != nil || store.scans != start.scans || !index.Shared(names.LooseKey("ipek")) || index.Shared(names.LooseKey("Adab")) {
			t.Fatalf("start %d: %d scans, and the error %v", i, store.scans, err)
		}
	}
	if holders, err := store.Lookup(t.Context(), names.Character.Claims("Adab")); err != nil || slices.Contains(holders, "") {
		t.Errorf("a name's entries are held by %q: %v", holders, err)
	}
}
