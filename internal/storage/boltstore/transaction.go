package boltstore

import (
	"cmp"
	"fmt"
	"iter"

	bolt "go.etcd.io/bbolt"

	"github.com/tickhold/tickhold/internal/storage/tables"
	"github.com/tickhold/tickhold/save"
)

// transaction implements [tables.Tx]. It opens each table when it is first used, since most use two or three.
type transaction struct {
	tx     *bolt.Tx
	opened []openTable
	err    error
}

type openTable struct {
	table  tables.Table
	finder *bolt.Cursor // for each Get, which would otherwise make its own
}

// open returns nil if the file lacks the table, which fails the transaction.
func (t *transaction) open(table tables.Table) *bolt.Cursor {
	for _, known := range t.opened {
		if known.table == table {
			return known.finder
		}
	}
	bucket := t.tx.Bucket([]byte(table))
	if bucket == nil {
		t.err = cmp.Or(t.err, fmt.Errorf("%w: it has no %s", save.ErrDamaged, table))
		return nil
	}
	finder := bucket.Cursor()
	t.opened = append(t.opened, openTable{table, finder})
	return finder
}

func checkTables(tx *bolt.Tx) error {
	t := transaction{tx: tx}
	for _, table := range tables.All {
		t.open(table)
	}
	return t.err
}

func (t *transaction) Get(table tables.Table, key string) []byte {
	finder := t.open(table)
	if finder == nil {
		return nil
	}
	found, value := finder.Seek([]byte(key))
	if string(found) != key {
		return nil
	}
	return value
}

func (t *transaction) Put(table tables.Table, key string, value []byte) {
	switch finder := t.open(table); {
	case finder == nil:
	case value == nil:
		t.err = cmp.Or(t.err, finder.Bucket().Delete([]byte(key)))
	default:
		t.err = cmp.Or(t.err, finder.Bucket().Put([]byte(key), value))
	}
}

func (t *transaction) From(table tables.Table, first string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		finder := t.open(table)
		if finder == nil {
			return
		}
		cursor := finder.Bucket().Cursor()
		key, value := cursor.Seek([]byte(first))
		for key != nil && yield(string(key), value) {
			key, value = cursor.Next()
		}
	}
}
