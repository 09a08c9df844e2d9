package names

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/save"
)

const (
	// scratchKey is a record that exists for a moment. Names change only in a commit, and one to a name's own record would revoke its holder.
	scratchKey save.Key = "names/index"
	// maxRaces is far above what nodes that start together lose to each other.
	maxRaces = 100
)

// mend makes the entries of some records agree with the names that those have by now.
func (x *Index) mend(ctx context.Context, keys []save.Key, holdings map[save.Key]*holding) error {
	for range maxRaces {
		commit, err := x.plan(ctx, keys, holdings)
		if err != nil || len(commit.Names)+len(commit.FreeNames) == 0 {
			return err
		}
		if written, err := x.write(ctx, commit); written || err != nil {
			return err
		}
	}
	return errors.New("other nodes keep changing them")
}

func (x *Index) plan(ctx context.Context, keys []save.Key, holdings map[save.Key]*holding) (commit save.Commit, err error) {
	records, faults, err := storage.ReadEach(keys, len(keys), func(batch []save.Key) ([]save.Record, error) { return x.Store.Read(ctx, batch) })
	if err != nil {
		return commit, err
	}
	named := make([]string, len(keys))
	var entries []string
	for i, key := range keys {
		h := holdings[key]
		named[i] = h.kind.nameIn(records[i])
		if faults[i] != nil {
			named[i] = h.key // a damaged record keeps its name
		}
		entries = append(entries, h.kind.Entries(named[i])...)
	}
	found, err := x.Store.Lookup(ctx, entries)
	if err != nil {
		return commit, err
	}
	holders := make(map[string]save.Key, len(entries))
	for i, entry := range entries {
		holders[entry] = found[i]
	}
	for i, key := range keys {
		h := holdings[key]
		var kept []string
		if holders[h.kind.Entry(named[i])] == key {
			kept = h.kind.Entries(named[i])
			commit.Names = append(commit.Names, storage.NamesOf(key, x.takeSlots(h.kind, named[i], key, holders))...)
		}
		leftOver := slices.DeleteFunc(slices.Clone(h.looks), func(entry string) bool { return slices.Contains(kept, entry) })
		commit.FreeNames = append(commit.FreeNames, storage.NamesOf(key, leftOver)...)
	}
	return commit, nil
}

// takeSlots returns a free slot for each look that a name lacks, and notes it in holders.
// A name that finds none is kept safe by those that fill them, and tries again at the next update.
func (x *Index) takeSlots(kind Kind, name string, key save.Key, holders map[string]save.Key) (taken []string) {
	for _, look := range looks(name) {
		var entries []string
		for slot := range slots {
			entries = append(entries, kind.lookEntry(look, slot))
		}
		has := slices.ContainsFunc(entries, func(entry string) bool { return holders[entry] == key })
		free := slices.IndexFunc(entries, func(entry string) bool { return holders[entry] == "" })
		x.crowded = x.crowded || !has && free < 0
		if !has && free >= 0 {
			holders[entries[free]] = key
			taken = append(taken, entries[free])
		}
	}
	return taken
}

// write returns false if another node came first.
func (x *Index) write(ctx context.Context, commit save.Commit) (written bool, err error) {
	scratch, err := x.Store.Read(ctx, []save.Key{scratchKey})
	if err != nil {
		return false, err
	}
	commit.Key, commit.Expect, commit.Version = scratchKey, scratch[0].Version, x.nextVersion()
	results, err := x.Store.Commit(ctx, []save.Commit{commit})
	if err != nil || results[0].Outcome != storage.Committed {
		return false, err
	}
	// If this is refused, another node has taken the record over, and erases it.
	_, err = x.Store.Commit(ctx, []save.Commit{{Key: scratchKey, Expect: commit.Version, Version: x.nextVersion(), Erase: true}})
	return true, err
}

func (x *Index) nextVersion() storage.Version {
	x.commits++
	return storage.Version(fmt.Sprintf("%s-names-%d", x.Node, x.commits))
}
