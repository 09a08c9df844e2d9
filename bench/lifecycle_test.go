package bench

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/boltstore"
	"github.com/tickhold/tickhold/internal/storage/redisstore"
	"github.com/tickhold/tickhold/internal/test/redistest"
	"github.com/tickhold/tickhold/realm/names"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
)

// manyCopies makes room in the demo's first world.
const manyCopies = "worlds.vale.max_copies = 1000"

// onEachNodeStore gives run a function that makes an empty store, and returns the settings that name it and a way to open it.
func onEachNodeStore(b *testing.B, run func(b *testing.B, empty func() (settings string, open func() (save.Store, error)))) {
	b.Run("store=bbolt", func(b *testing.B) {
		run(b, func() (string, func() (save.Store, error)) {
			folder := b.TempDir()
			return fmt.Sprintf("store.data = %q", folder), func() (save.Store, error) { return boltstore.Open(folder) }
		})
	})
	b.Run("store=redis", func(b *testing.B) {
		run(b, func() (string, func() (save.Store, error)) {
			url := redistest.Start(b, "--appendfsync", "everysec").URL()
			return fmt.Sprintf("%s\nstore.redis = %q", inFolder(b), url), func() (save.Store, error) {
				return redisstore.Open(b.Context(), url, "", slog.New(slog.DiscardHandler))
			}
		})
	})
}

// BenchmarkGuestLogin has new guests log in to the demo, make a character and get their first snapshot. They stay.
func BenchmarkGuestLogin(b *testing.B) {
	const guests = 4000
	onEachNodeStore(b, func(b *testing.B, empty func() (string, func() (save.Store, error))) {
		store, _ := empty()
		n := startNode(b, store, manyCopies, nil)
		for b.Loop() {
			n.join(guests)
		}
		b.ReportMetric(float64(guests*b.N)/b.Elapsed().Seconds(), "logins/s")
	})
}

// BenchmarkShutdown stops a node whose characters have each changed since their last save.
func BenchmarkShutdown(b *testing.B) {
	const gift = "old_bone"
	characters := sized(4000, 20_000)
	tip := tickhold.Feature{Name: "tip", Map: func(r *ecs.Rules) {
		bags := inventory.Install(r)
		r.OnLeave("tip", func(m *ecs.Map, p *ecs.Player) {
			if err := bags.Make(m, p, save.Amount{Of: gift, Count: 1}); err != nil {
				b.Error(err)
			}
		})
	}}
	onEachNodeStore(b, func(b *testing.B, empty func() (string, func() (save.Store, error))) {
		for b.Loop() {
			b.StopTimer()
			settings, open := empty()
			n := startNode(b, settings, manyCopies, nil, tip)
			n.join(characters)
			b.StartTimer()
			must(b, n.Stop())
			b.StopTimer()
			store, err := open()
			must(b, err)
			totals, err := store.Totals(b.Context())
			must(b, errors.Join(err, store.Close()))
			if !slices.Contains(totals.Tallies, storage.Tally{Of: gift, Made: int64(characters)}) {
				b.Fatalf("not every change was saved: %v", totals.Tallies)
			}
			b.StartTimer()
		}
	})
}

// BenchmarkStart goes from reading the config to a first player's snapshot, on a store with many characters. It also times the first start there.
func BenchmarkStart(b *testing.B) {
	const batch = 5000
	characters := sized(100_000, 1_000_000)
	onEachNodeStore(b, func(b *testing.B, empty func() (string, func() (save.Store, error))) {
		settings, open := empty()
		store, err := open()
		must(b, err)
		for first := 0; first < characters; first += batch {
			commits := make([]save.Commit, batch)
			for i := range commits {
				key := save.Key(fmt.Sprintf("character/%08d", first+i))
				name := spelt(first + i)
				identity := save.Section{Name: "identity", Version: 1, Data: fmt.Appendf(nil, `{"name":%q}`, name)}
				commits[i] = save.Commit{Key: key, Version: "1", Sections: append([]save.Section{identity}, storedSection...), Names: []save.Name{{Name: names.Character.Entry(name), Key: key}}}
			}
			results, err := store.Commit(b.Context(), commits)
			must(b, err)
			if results[0].Outcome != storage.Committed {
				b.Fatal("a commit was refused")
			}
		}
		must(b, store.Close())
		began := time.Now()
		first := startNode(b, settings, "", nil) // the names lack their look-alikes' entries, as those of format 1 do
		migration := time.Since(began)
		must(b, first.Stop())
		defer func() { b.ReportMetric(migration.Seconds(), "first-start-s") }()
		for starts := 0; b.Loop(); starts++ {
			n := startNode(b, settings, "", nil)
			n.guests = make([]*guest, starts) // for a name that is not taken
			n.join(1)
			b.StopTimer()
			must(b, n.Stop())
			b.StartTimer()
		}
	})
}

// spelt returns a name for a number, in letters that look like no others.
func spelt(number int) string {
	return "Stored" + strings.Map(func(digit rune) rune { return rune("abcdefghkp"[digit-'0']) }, fmt.Sprint(number))
}
