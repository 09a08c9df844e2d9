package boltstore

import (
	"cmp"
	"context"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/backup"
	"github.com/tickhold/tickhold/internal/storage/codec"
	"github.com/tickhold/tickhold/internal/storage/disksort"
	"github.com/tickhold/tickhold/internal/storage/tables"
	"github.com/tickhold/tickhold/save"
)

const (
	// A transaction of sorted rows ends with the one that reaches either of these.
	sortMemory, rowsAtOnce = 4 << 20, 4096
	// rowBytes is what a row takes besides its key and value.
	rowBytes = 80
)

// importer writes records, sections and names in the order of their keys. An export of Redis has them
// in none, and each would then rewrite a page of its own. So those that come out of order are sorted first.
type importer struct {
	*store
	dir     string
	highest map[tables.Table]string // the key that each of those tables has come to
	late    *disksort.Sorter[row]
	count   int64 // of late rows
}

// row is a write that waits. Of two for one key, the higher Number counts.
type row struct {
	Table  tables.Table
	Key    string
	Value  []byte
	Number int64
}

func (r row) size() int { return rowBytes + len(r.Key) + len(r.Value) }

func compareRows(a, b row) int {
	if a.Table != b.Table {
		return cmp.Compare(a.Table, b.Table)
	}
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Number, b.Number))
}

func newImporter(s *store, dir string) *importer {
	i := &importer{store: s, dir: dir, highest: map[tables.Table]string{tables.Records: "", tables.Sections: "", tables.Names: ""}}
	i.resetLate()
	return i
}

func (i *importer) resetLate() {
	i.late, i.count = &disksort.Sorter[row]{Compare: compareRows, Memory: sortMemory, Dir: i.dir}, 0
}

// orderedTx keeps late rows from a transaction. An import reads none of their tables.
type orderedTx struct {
	tables.Tx
	importer *importer
	err      error
}

func (t *orderedTx) Put(table tables.Table, key string, value []byte) {
	i := t.importer
	switch highest, ordered := i.highest[table]; {
	case !ordered:
		t.Tx.Put(table, key, value)
	case key >= highest:
		i.highest[table] = key
		t.Tx.Put(table, key, value)
	default:
		i.count++
		late := row{table, key, value, i.count}
		t.err = cmp.Or(t.err, i.late.Add(late, late.size()))
	}
}

func (i *importer) Put(ctx context.Context, entries []backup.Entry) error {
	inOrder := func(ctx context.Context, writes bool, f func(tables.Tx) error) error {
		return i.transact(ctx, writes, func(tx tables.Tx) error {
			ordered := &orderedTx{Tx: tx, importer: i}
			err := f(ordered)
			return cmp.Or(ordered.err, err)
		})
	}
	return tables.Store{Transact: inOrder}.Put(ctx, entries)
}

func (i *importer) writeLate(ctx context.Context) error {
	if i.count == 0 {
		return nil
	}
	defer i.resetLate()
	defer i.late.Close()
	var batch []row
	var bytes int
	err := i.late.Each(func(r row) error {
		batch, bytes = append(batch, r), bytes+r.size()
		if len(batch) < rowsAtOnce && bytes < sortMemory {
			return nil
		}
		full := batch
		batch, bytes = batch[:0], 0
		return i.writeRows(ctx, full)
	})
	if err != nil {
		return err
	}
	return i.writeRows(ctx, batch)
}

func (i *importer) writeRows(ctx context.Context, rows []row) error {
	return i.transact(ctx, true, func(tx tables.Tx) error {
		for _, r := range rows {
			tx.Put(r.Table, r.Key, r.Value)
		}
		return nil
	})
}

func (i *importer) Commit(ctx context.Context, commits []save.Commit) ([]storage.Result, error) {
	if err := i.writeLate(ctx); err != nil {
		return nil, err
	}
	return i.store.Commit(ctx, commits)
}

func (i *importer) Finish(ctx context.Context) error {
	if err := i.writeLate(ctx); err != nil {
		return err
	}
	return i.writeRows(ctx, []row{{Table: tables.Meta, Key: "format", Value: []byte(codec.Format)}})
}

func (i *importer) Close() error {
	i.late.Close()
	return i.store.Close()
}
