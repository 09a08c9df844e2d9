package boltstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/backup"
	"github.com/tickhold/tickhold/internal/storage/codec"
	"github.com/tickhold/tickhold/internal/storage/spill"
	"github.com/tickhold/tickhold/internal/storage/tables"
	"github.com/tickhold/tickhold/save"
)

// snapshotName is the copy that a running store is exported from.
const snapshotName = "snapshot.partial"

// Why [Snapshot] may refuse.
var (
	ErrExporting  = errors.New("another export of this realm is under way")
	ErrOtherStore = errors.New("only a realm in a data folder can be exported while it runs")
)

// Snapshot lends use one moment of a store from [Open], which stays in use. It goes by way of
// a copy, because the file cannot grow during a transaction and a reader may be slow.
func Snapshot(running save.Store, use func(backup.Dumper) error) (err error) {
	s, ours := running.(*store)
	if !ours {
		return ErrOtherStore
	}
	if !s.exporting.TryLock() {
		return ErrExporting
	}
	defer s.exporting.Unlock()
	path := filepath.Join(filepath.Dir(s.db.Path()), snapshotName)
	defer func() { err = errors.Join(err, os.RemoveAll(path)) }()
	if err := s.file.transact(false, func(tx *bolt.Tx) error { return tx.CopyFile(path, 0o600) }); err != nil {
		return fmt.Errorf("copying the store: %w", err)
	}
	snapshot, err := openReader(path)
	if err != nil {
		return err
	}
	return errors.Join(use(snapshot), snapshot.Close())
}

// Import opens a store that is missing or empty, or that an unfinished import has left, to be filled.
func Import(dir string) (backup.Target, error) {
	unsent, err := spill.Folder{Dir: dir}.Files()
	if err != nil {
		return nil, err
	}
	if len(unsent) > 0 {
		return nil, fmt.Errorf("%s has the unsent commits of another realm, %s: %w", dir, filepath.Base(unsent[0]), backup.ErrNotEmpty)
	}
	s, err := create(dir, codec.Importing, beginImport)
	if err != nil {
		return nil, err
	}
	return newImporter(s, dir), nil
}

func beginImport(db *bolt.DB) error {
	return db.Update(func(tx *bolt.Tx) error {
		if err := checkFormat(tx); err != nil && !errors.Is(err, errBlank) && !errors.Is(err, storage.ErrImporting) {
			return err
		} else if err == nil && hasData(tx) {
			return backup.ErrNotEmpty
		}
		return format(tx, codec.Importing)
	})
}

func hasData(tx *bolt.Tx) bool {
	for _, table := range tables.All {
		if bucket := tx.Bucket([]byte(table)); bucket != nil && table != tables.Meta {
			cursor := bucket.Cursor()
			for key, _ := cursor.First(); key != nil; key, _ = cursor.Next() {
				if record, _, _ := strings.Cut(string(key), "\x00"); save.Key(record) != storage.ManifestKey {
					return true
				}
			}
		}
	}
	return false
}
