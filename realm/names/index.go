package names

import (
	"context"
	"fmt"
	"hash/crc32"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/tickhold/tickhold/internal/manifest"
	"github.com/tickhold/tickhold/save"
)

// recordsPerCommit keeps the index's commits short, since the store does nothing else meanwhile.
const recordsPerCommit = 256

// manyNames is how many make a store note that they are indexed. Fewer are read again in a moment.
const manyNames = 10_000

// Index gives stored names the entries that keep their look-alikes out, and frees those that have outlived their names.
// They are missing or left over wherever a build that does not know them has written.
type Index struct {
	Store save.Store
	Node  save.BootID
	Log   *slog.Logger
	// Kinds are the features' own.
	Kinds []Kind

	commits int
	crowded bool // a name has found no free slot in this update
	shared  atomic.Pointer[map[string]bool]
}

// holding is what the store's table of names says of one record.
type holding struct {
	kind  Kind
	key   string // of its name; empty if it has none
	looks []string
}

// inOrder needs no record, since a name's first look follows from its key.
func (h *holding) inOrder() bool {
	look := caseless(h.key)
	for slot := range slots {
		if h.key != "" && slices.Contains(h.looks, h.kind.lookEntry(look, slot)) {
			return true
		}
	}
	return false
}

// Shared says whether stored characters such as İpek and ipek share a [LooseKey], so that
// only its own [Key] may find each. It is safe on any goroutine.
func (x *Index) Shared(looseKey string) bool {
	shared := x.shared.Load()
	return shared != nil && (*shared)[looseKey]
}

// Update reads the table of names, and only those records whose entries are not in order. The first call reads
// neither if the store has noted that they all are. It blocks on the store, and other nodes may play on meanwhile. Calls must not overlap.
func (x *Index) Update(ctx context.Context) error {
	if x.shared.Load() == nil {
		if noted, err := x.readNote(ctx); noted || err != nil {
			return err
		}
	}
	holdings, err := x.scan(ctx)
	if err != nil {
		return fmt.Errorf("reading the stored names: %w", err)
	}
	shared, many := sharedKeys(holdings), len(holdings) >= manyNames
	x.shared.Store(&shared)
	x.crowded = false
	if err := x.mendAll(ctx, holdings); err != nil || !many || x.crowded {
		return err
	}
	return manifest.NoteIndexedNames(ctx, x.Store, &manifest.IndexedNames{Kinds: x.prefixes(), Looks: looksVersion(), Shared: slices.Sorted(maps.Keys(shared))}, x.Node)
}

// readNote says whether the store's note covers every kind.
func (x *Index) readNote(ctx context.Context) (noted bool, err error) {
	note, err := manifest.ReadIndexedNames(ctx, x.Store)
	if note == nil || !slices.Equal(note.Kinds, x.prefixes()) || note.Looks != looksVersion() {
		return false, err
	}
	shared := map[string]bool{}
	for _, key := range note.Shared {
		shared[key] = true
	}
	x.shared.Store(&shared)
	return true, nil
}

func looksVersion() string {
	return fmt.Sprintf("%s-%08x", unicode.Version, crc32.ChecksumIEEE(confusables))
}

func (x *Index) kinds() []Kind { return append([]Kind{Character, Account}, x.Kinds...) }

func (x *Index) prefixes() (prefixes []string) {
	for _, kind := range x.kinds() {
		prefixes = append(prefixes, kind.Prefix)
	}
	slices.Sort(prefixes)
	return prefixes
}

func (x *Index) mendAll(ctx context.Context, holdings map[save.Key]*holding) error {
	maps.DeleteFunc(holdings, func(_ save.Key, h *holding) bool { return h.inOrder() })
	if len(holdings) == 0 {
		return nil
	}
	x.Log.Info("indexing stored names", "records", len(holdings))
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(holdings)), recordsPerCommit) {
		if err := x.mend(ctx, keys, holdings); err != nil {
			return fmt.Errorf("indexing the stored names: %w", err)
		}
	}
	return nil
}

func (x *Index) scan(ctx context.Context) (map[save.Key]*holding, error) {
	holdings := map[save.Key]*holding{}
	kinds := x.kinds()
	err := x.Store.Names(ctx, func(page []save.Name) error {
		for _, entry := range page {
			rest, isLook := strings.CutPrefix(entry.Name, lookPrefix)
			i := slices.IndexFunc(kinds, func(k Kind) bool {
				return strings.HasPrefix(rest, k.prefix()) && strings.HasPrefix(string(entry.Key), k.prefix())
			})
			if i < 0 {
				continue
			}
			h := holdings[entry.Key]
			if h == nil {
				h = &holding{kind: kinds[i]}
				holdings[entry.Key] = h
			}
			if !isLook {
				h.key = rest[len(h.kind.prefix()):]
			} else if !slices.Contains(h.looks, entry.Name) {
				h.looks = append(h.looks, entry.Name)
			}
		}
		return nil
	})
	return holdings, err
}

func sharedKeys(holdings map[save.Key]*holding) map[string]bool {
	seen, shared := map[string]bool{}, map[string]bool{}
	for _, h := range holdings {
		if loose := undot.Replace(h.key); h.kind == Character && strings.Contains(loose, "i") {
			if seen[loose] {
				shared[loose] = true
			}
			seen[loose] = true
		}
	}
	return shared
}
