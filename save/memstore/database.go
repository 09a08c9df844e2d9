package memstore

import (
	"iter"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/save/internal/tables"
)

// database is its own transaction. A stored value is replaced, never changed.
type database map[tables.Table]*table

type table struct {
	keys   []string // sorted
	values map[string][]byte
}

func (d database) clone() database {
	copied := database{}
	for _, name := range tables.All {
		copied[name] = &table{values: map[string][]byte{}}
		if t := d[name]; t != nil {
			copied[name] = &table{keys: slices.Clone(t.keys), values: maps.Clone(t.values)}
		}
	}
	return copied
}

func (d database) Get(name tables.Table, key string) []byte { return d[name].values[key] }

func (d database) Put(name tables.Table, key string, value []byte) {
	t := d[name]
	i, found := slices.BinarySearch(t.keys, key)
	switch {
	case value != nil:
		t.values[key] = value
		if !found {
			t.keys = slices.Insert(t.keys, i, key)
		}
	case found:
		delete(t.values, key)
		t.keys = slices.Delete(t.keys, i, i+1)
	}
}

func (d database) From(name tables.Table, first string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		t := d[name]
		i, _ := slices.BinarySearch(t.keys, first)
		for _, key := range t.keys[i:] {
			if !yield(key, t.values[key]) {
				return
			}
		}
	}
}
