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
	opened []*openTable
	err    error
}

type openTable struct {
	table  tables.Table
	bucket *bolt.Bucket
	spare  *bolt.Cursor // since a new one allocates for each level of the tree
}

func (o *openTable) takeCursor() (cursor *bolt.Cursor) {
	cursor, o.spare = o.spare, nil
	if cursor == nil {
		cursor = o.bucket.Cursor()
	}
	return cursor
}

// open returns nil if the file lacks the table, which fails the transaction.
func (t *transaction) open(table tables.Table) *openTable {
	for _, known := range t.opened {
		if known.table == table {
			return known
		}
	}
	bucket := t.tx.Bucket([]byte(table))
	if bucket == nil {
		t.err = cmp.Or(t.err, fmt.Errorf("%w: it has no %s", save.ErrDamaged, table))
		return nil
	}
	o := &openTable{table: table, bucket: bucket}
	t.opened = append(t.opened, o)
	return o
}

func checkTables(tx *bolt.Tx) error {
	t := transaction{tx: tx}
	for _, table := range tables.All {
		t.open(table)
	}
	return t.err
}

func (t *transaction) Get(table tables.Table, key string) []byte {
	o := t.open(table)
	if o == nil {
		return nil
	}
	o.spare = o.takeCursor()
	found, value := o.spare.Seek([]byte(key))
	if string(found) != key {
		return nil
	}
	return value
}

func (t *transaction) Put(table tables.Table, key string, value []byte) {
	switch o := t.open(table); {
	case o == nil:
	case value == nil:
		t.err = cmp.Or(t.err, o.bucket.Delete([]byte(key)))
	default:
		t.err = cmp.Or(t.err, o.bucket.Put([]byte(key), value))
	}
}

func (t *transaction) From(table tables.Table, first string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		o := t.open(table)
		if o == nil {
			return
		}
		cursor := o.takeCursor()
		key, value := cursor.Seek([]byte(first))
		for key != nil && yield(string(key), value) {
			key, value = cursor.Next()
		}
		o.spare = cursor
	}
}
