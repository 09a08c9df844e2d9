// Package manifest keeps the record in which a store remembers its game and its sections' shapes,
// and compares a build with it: at a start, and record by record for "tickhold check".
package manifest

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/itemdata"
	"github.com/tickhold/tickhold/internal/schema"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/save"
)

// maxRaces bounds how often a node reads the manifest again because another has just written it.
const maxRaces = 32

var format = save.Format[manifest]{Name: "manifest", Version: 1}

type manifest struct {
	Game   *Game  `json:"game,omitempty"`
	Shapes shapes `json:"shapes,omitempty"`
	itemdata.Register
	Names *IndexedNames `json:"indexed_names,omitempty"`
}

// Build is a program with its config.
type Build struct {
	// Game is nil for a build that may run on any game's store.
	Game   *Game
	Schema *schema.Schema
	Config *configs.Config // for [Check]
	// Adopt takes over a store that seems to be another game's.
	Adopt bool
	// RollBack goes back to an earlier shape even though records lose data by it.
	RollBack bool
	// OthersRun, if set, says whether other nodes are running on the store.
	OthersRun func() (bool, error)
}

// Admit says why the build must not run on the store, and changes nothing then. Otherwise the store remembers the build.
func Admit(ctx context.Context, store save.Store, build Build, boot save.BootID) error {
	for range maxRaces {
		stored, version, err := read(ctx, store)
		if err != nil {
			return err
		}
		next, err := stored.admit(ctx, store, build)
		if err != nil || reflect.DeepEqual(next, stored) {
			return err
		}
		written, err := write(ctx, store, next, version, boot)
		if written || err != nil {
			return err
		}
	}
	return errors.New("other nodes keep changing the store's manifest; start again")
}

func (m manifest) admit(ctx context.Context, store save.Store, build Build) (next manifest, err error) {
	next.Names = m.Names
	next.Game, err = admitGame(ctx, store, m.Game, build)
	if err != nil {
		return m, err
	}
	next.Register, err = admitUnique(ctx, store, m.Register, build.Schema)
	if err != nil {
		return m, err
	}
	next.Shapes, err = m.Shapes.admit(ctx, store, build)
	return next, err
}

func read(ctx context.Context, store save.Store) (m manifest, version storage.Version, err error) {
	records, err := store.Read(ctx, []save.Key{storage.ManifestKey})
	if err == nil {
		m, _, err = format.Decode(records[0])
	}
	if err != nil {
		return m, "", fmt.Errorf("reading the store's manifest: %w", err)
	}
	return m, records[0].Version, nil
}

func write(ctx context.Context, store save.Store, m manifest, expect storage.Version, boot save.BootID) (written bool, err error) {
	section, err := format.Encode(m)
	if err != nil {
		return false, err
	}
	// One run may write it several times, and no version may repeat.
	hash := fnv.New64a()
	hash.Write([]byte(expect))
	version := storage.Version(fmt.Sprintf("%s.m%x", boot, hash.Sum64()))
	results, err := store.Commit(ctx, []save.Commit{{Key: storage.ManifestKey, Expect: expect, Version: version, Sections: []save.Section{section}}})
	if err != nil {
		return false, fmt.Errorf("writing the store's manifest: %w", err)
	}
	return results[0].Outcome == storage.Committed, nil
}
