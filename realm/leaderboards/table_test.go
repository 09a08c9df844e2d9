package leaderboards

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/internal/test/misspelt"
	"github.com/tickhold/tickhold/save"
)

func TestATableAgreesWithASortedList(t *testing.T) {
	random, ranked := rand.New(rand.NewPCG(1, 2)), newTable(false)
	var list []*entry
	// It grows past several blocks, has its scores rise, and empties.
	for step, share := range slices.Concat(slices.Repeat([]int{90}, 4000), slices.Repeat([]int{50}, 8000), slices.Repeat([]int{10}, 5000)) {
		if random.IntN(100) < share {
			e := &entry{Account: fmt.Sprint(random.IntN(500)), Score: int64(step/2000 + random.IntN(4)), At: random.Int64N(3), character: fmt.Sprint(step)}
			list = append(list, e)
			ranked.add(e)
		} else if len(list) > 0 {
			i := random.IntN(len(list))
			ranked.remove(list[i])
			list = slices.Delete(list, i, i+1)
		}
		if step%250 != 0 {
			continue
		}
		slices.SortFunc(list, func(a, b *entry) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.At, b.At), cmp.Compare(a.character, b.character))
		})
		start := random.IntN(len(list) + 1)
		end := start + random.IntN(len(list)-start+1)
		if ranked.count != len(list) || !slices.Equal(ranked.between(start, end), list[start:end]) {
			t.Fatalf("step %d: the entries from %d to %d differ", step, start, end)
		}
		for i, e := range list {
			if got := ranked.index(e); got != i {
				t.Fatalf("step %d: entry %d is at %d", step, i, got)
			}
		}
		friends := slices.DeleteFunc(slices.Clone(list), func(e *entry) bool { return e.Account != "1" && e.Account != "2" })
		if !slices.Equal(ranked.inOrder(ranked.ofAccounts([]string{"1", "2", "1"})), friends) {
			t.Fatalf("step %d: two accounts' entries differ", step)
		}
	}
}

func TestATableThatIsOnlyFilledIsInOrder(t *testing.T) {
	for _, scores := range []int64{1, 10, million} {
		ranked, list := newTable(true), make([]*entry, 5*maxBlock)
		for i := range list {
			list[i] = &entry{Score: int64(i) * scores / int64(len(list)), character: fmt.Sprintf("%04d", i)}
		}
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(list)) {
			ranked.add(list[i])
		}
		if !slices.Equal(ranked.between(0, len(list)), list) {
			t.Errorf("with %d scores the order differs", scores)
		}
	}
}

func TestAStoredEntryIsReadByAShortCutThatAgreesWithJSON(t *testing.T) {
	stored := save.Section{Name: "entry:1:c", Version: entryFormat.Version, Data: save.Pack(entry{Account: "a-1", Name: "Åsa", Score: -70, At: 1 << 62})}
	if count := testing.AllocsPerRun(10, func() { _, _ = decodeEntry(stored) }); count > 2 {
		t.Errorf("it allocates %v times for its two strings", count)
	}
	for _, version := range []uint32{entryFormat.Version, entryFormat.Version + 1} {
		for _, data := range misspelt.All(stored.Data) {
			section := save.Section{Name: stored.Name, Version: version, Data: data}
			got, err := decodeEntry(section)
			if want, wantErr := decode(entryFormat, section); got != want || (err == nil) != (wantErr == nil) {
				t.Fatalf("%q: got %+v and %v, want %+v and %v", data, got, err, want, wantErr)
			}
		}
	}
}

// A change would leave stored entries in the wrong shards.
func TestShardsStayAsTheyWereStored(t *testing.T) {
	if got := toShard("cup", "123456789", kindScore, nil).To; got != "tickhold.board-shard/cup/38" {
		t.Fatal(got)
	}
}

const million = 1_000_000

func nthEntry(i int) *entry {
	return &entry{
		Account: fmt.Sprint("k3v0c9e1qh2bo-", 2*i), character: fmt.Sprint("k3v0c9e1qh2bo-", 2*i+1), Name: fmt.Sprint("Player", i),
		Score: int64(i) * 7919 % 100_003, At: 1_893_456_000_000 - int64(i),
	}
}

// NthEntry and MillionEntries are for the benchmarks of a whole realm.
func NthEntry(i int) (character, account, name string) {
	e := nthEntry(i)
	return e.character, e.Account, e.Name
}

func MillionEntries(board string) []save.Record {
	records := make([]save.Record, shardCount)
	for i := range records {
		records[i].Key = save.Key(shardPrefix + "/" + shardID(board, i))
	}
	for i := range million {
		e := nthEntry(i)
		shard := &records[shardOf(e.character)]
		shard.Sections = append(shard.Sections, save.Section{Name: entryName(1, e.character), Version: entryFormat.Version, Data: save.Pack(e)})
	}
	return records
}

// BenchmarkFill ranks 200,000 entries, as loading does.
func BenchmarkFill(b *testing.B) {
	for _, ties := range []bool{false, true} {
		b.Run(fmt.Sprint("ties=", ties), func(b *testing.B) {
			entries := make([]*entry, million/5)
			for i, n := range rand.Perm(len(entries)) {
				entries[i] = nthEntry(n)
				if ties {
					entries[i].Score, entries[i].At = int64(n%10), 0
				}
			}
			for b.Loop() {
				ranked := newTable(false)
				for _, e := range entries {
					ranked.add(e)
				}
			}
		})
	}
}

// BenchmarkTable times the ranking alone, with a million entries.
func BenchmarkTable(b *testing.B) {
	ranked, entries := newTable(false), make([]*entry, million)
	for i := range entries {
		entries[i] = nthEntry(i)
		ranked.add(entries[i])
	}
	b.Run("score", func(b *testing.B) {
		for b.Loop() {
			e := entries[rand.IntN(million)]
			ranked.remove(e)
			e.Score += rand.Int64N(1000)
			ranked.add(e)
		}
	})
	b.Run("rank", func(b *testing.B) {
		for b.Loop() {
			ranked.index(entries[rand.IntN(million)])
		}
	})
	b.Run("page", func(b *testing.B) {
		for b.Loop() {
			start := rand.IntN(million - 20)
			ranked.between(start, start+20)
		}
	})
}
