// Package boltstore keeps a realm of one node in an embedded bbolt file.
package boltstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/backup"
	"github.com/tickhold/tickhold/save/internal/codec"
	"github.com/tickhold/tickhold/save/internal/tables"
)

// FileName is the store's file in its folder.
const FileName = "realm.db"

type store struct {
	tables.Store
	tables.Exchange
	*tables.Leases // not stored: the file's lock shows that every earlier run is dead
	db             *bolt.DB
	exporting      sync.Mutex
}

// Open opens the store in a folder, and makes both if they are missing.
func Open(dir string) (save.Store, error) { return asSource(create(dir, prepare)) }

// OpenStopped opens, for reading only, a store that exists and that no node is using.
func OpenStopped(dir string) (backup.Source, error) {
	path := filepath.Join(dir, FileName)
	if file, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && file.Size() == 0 {
		return nil, fmt.Errorf("there is no store in %s: it has no %s with data", dir, FileName)
	}
	return asSource(open(path, true, prepare))
}

// asSource keeps a nil pointer out of the interface.
func asSource(s *store, err error) (backup.Source, error) {
	if err != nil {
		return nil, err
	}
	return s, nil
}

func create(dir string, prepare func(*bolt.DB) error) (*store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	s, err := open(filepath.Join(dir, FileName), false, prepare)
	if err == nil {
		_ = os.Remove(filepath.Join(dir, snapshotName)) // there only if a run was killed during an export
	}
	return s, err
}

func open(path string, readOnly bool, prepare func(*bolt.DB) error) (*store, error) {
	// With no time-out bbolt would wait for the file's lock for ever.
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: time.Millisecond, FreelistType: bolt.FreelistMapType, ReadOnly: readOnly})
	if errors.Is(err, bolterrors.ErrTimeout) && readOnly {
		return nil, fmt.Errorf("%s: %w; stop it first", filepath.Dir(path), save.ErrRunning)
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%s is in use by another process; stop that one, or use another data folder", path)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	if err := prepare(db); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), db.Close())
	}
	s := &store{db: db, Leases: tables.NewLeases(owner.SystemClock())}
	s.Transact = s.transact
	return s, nil
}

var (
	errForeign = errors.New("it is not a Tickhold store")
	errBlank   = fmt.Errorf("%w yet", errForeign)
)

func checkFormat(tx *bolt.Tx) error {
	if meta := tx.Bucket([]byte(tables.Meta)); meta != nil {
		return codec.CheckFormat(string(meta.Get([]byte("format"))))
	}
	if first, _ := tx.Cursor().First(); first != nil {
		return errForeign
	}
	return errBlank
}

// prepare checks the format, and writes only to a file that has nothing in it.
func prepare(db *bolt.DB) error {
	if err := db.View(checkFormat); !errors.Is(err, errBlank) || db.IsReadOnly() {
		return err
	}
	return db.Update(func(tx *bolt.Tx) error { return format(tx, codec.Format) })
}

// format makes every table afresh.
func format(tx *bolt.Tx, mark string) error {
	for _, table := range tables.All {
		if err := tx.DeleteBucket([]byte(table)); err != nil && !errors.Is(err, bolterrors.ErrBucketNotFound) {
			return err
		}
		if _, err := tx.CreateBucket([]byte(table)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(tables.Meta)).Put([]byte("format"), []byte(mark))
}

func (s *store) transact(ctx context.Context, writes bool, f func(tables.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	run := s.db.View
	if writes {
		run = s.db.Update
	}
	return run(func(tx *bolt.Tx) error {
		t := transaction{buckets: map[tables.Table]*bolt.Bucket{}}
		for _, table := range tables.All {
			if t.buckets[table] = tx.Bucket([]byte(table)); t.buckets[table] == nil {
				return fmt.Errorf("%w: it has no %s", save.ErrDamaged, table)
			}
		}
		err := f(&t)
		return cmp.Or(err, t.err)
	})
}

func (s *store) Close() error { return s.db.Close() }

type transaction struct {
	buckets map[tables.Table]*bolt.Bucket
	err     error
}

func (t *transaction) Get(table tables.Table, key string) []byte {
	return t.buckets[table].Get([]byte(key))
}

func (t *transaction) Put(table tables.Table, key string, value []byte) {
	if value == nil {
		t.err = cmp.Or(t.err, t.buckets[table].Delete([]byte(key)))
	} else {
		t.err = cmp.Or(t.err, t.buckets[table].Put([]byte(key), value))
	}
}

func (t *transaction) From(table tables.Table, first string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		cursor := t.buckets[table].Cursor()
		key, value := cursor.Seek([]byte(first))
		for key != nil && yield(string(key), value) {
			key, value = cursor.Next()
		}
	}
}
