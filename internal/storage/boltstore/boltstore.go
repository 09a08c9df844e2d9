// Package boltstore keeps a realm of one node in an embedded bbolt file.
package boltstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/backup"
	"github.com/tickhold/tickhold/internal/storage/codec"
	"github.com/tickhold/tickhold/internal/storage/tables"
	"github.com/tickhold/tickhold/save"
)

// FileName is the store's file in its folder.
const FileName = "realm.db"

type store struct {
	tables.Store
	tables.Exchange
	*tables.Leases // not stored: the file's lock shows that every earlier run is dead
	db             *bolt.DB
	file           *watchedFile
	exporting      sync.Mutex
}

// Open opens the store in a folder, and makes both if they are missing. It refuses a file that is damaged.
func Open(dir string) (save.Store, error) { return asSource(create(dir, codec.Format, prepare)) }

// OpenStopped opens, for reading only, a store that exists and that no node is using.
func OpenStopped(dir string) (backup.Source, error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no store in %s: it has no %s", dir, FileName)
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

// create opens the store for writing. One that is missing is made, with the mark as its format.
func create(dir, mark string, prepare func(*bolt.DB) error) (*store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	path := filepath.Join(dir, FileName)
	if err := makeIfMissing(path, mark); err != nil {
		return nil, err
	}
	s, err := open(path, false, prepare)
	if err == nil {
		removeLeftovers(dir)
	}
	return s, err
}

func open(path string, readOnly bool, prepare func(*bolt.DB) error) (*store, error) {
	db, err := openVerified(path, readOnly)
	if errors.Is(err, bolterrors.ErrTimeout) && readOnly {
		return nil, fmt.Errorf("%s: %w; stop it first", filepath.Dir(path), storage.ErrRunning)
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%s is in use by another process; stop that one, or use another data folder", path)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	s := &store{db: db, Leases: tables.NewLeases(owner.SystemClock())}
	s.Transact = s.transact
	err = guard(func() error { return prepare(db) })
	if err == nil {
		s.file, err = watch(db)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), db.Close())
	}
	return s, nil
}

func openBolt(path string, readOnly bool) (*bolt.DB, error) {
	// With no time-out bbolt would wait for the file's lock for ever.
	return bolt.Open(path, 0o600, &bolt.Options{Timeout: time.Millisecond, FreelistType: bolt.FreelistMapType, ReadOnly: readOnly})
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
	err := db.View(checkFormat)
	switch {
	case err == nil:
		return db.View(checkTables)
	case errors.Is(err, errBlank) && !db.IsReadOnly():
		return db.Update(func(tx *bolt.Tx) error { return format(tx, codec.Format) })
	}
	return err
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
	err := s.file.transact(writes, func(tx *bolt.Tx) error {
		t := &transaction{tx: tx, opened: make([]*openTable, 0, len(tables.All))}
		if writes && string(t.Get(tables.Meta, "format")) == codec.FormerFormat {
			t.Put(tables.Meta, "format", []byte(codec.Format))
		}
		err := f(t)
		return cmp.Or(t.err, err)
	})
	if errors.Is(err, save.ErrDamaged) {
		return fmt.Errorf("%s: %w", s.db.Path(), err)
	}
	return err
}

// Alive is how an idle node probes its store, so it looks at the file too.
func (s *store) Alive(ctx context.Context, node save.BootID) (bool, error) {
	if err := s.file.probe(); err != nil {
		return false, err
	}
	return s.Leases.Alive(ctx, node)
}

// Lease is the probe of a store that is away.
func (s *store) Lease(ctx context.Context, node save.BootID, ttl time.Duration) error {
	if err := s.file.probe(); err != nil {
		return err
	}
	return s.Leases.Lease(ctx, node, ttl)
}

func (s *store) Close() error { return s.db.Close() }
