package tables

import (
	"cmp"
	"context"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/backup"
	"github.com/tickhold/tickhold/internal/storage/codec"
	"github.com/tickhold/tickhold/save"
)

type visitor = func(backup.Entry) error

// Dump implements [backup.Dumper], in one transaction.
func (s Store) Dump(ctx context.Context, visit visitor) error {
	return s.Transact(ctx, false, func(tx Tx) error { return Dump(ctx, tx, visit) })
}

// Dump visits the entries that a transaction sees.
func Dump(ctx context.Context, tx Tx, visit visitor) error {
	d := &dump{tx: tx, visit: visit}
	for _, part := range []struct {
		table Table
		row   func(key string, stored []byte) error
	}{{Records, d.record}, {Sections, d.checkSection}, {Parcels, d.parcel}, {Places, d.checkPlace}, {Names, d.name}} {
		if err := d.rows(ctx, part.table, part.row); err != nil {
			return err
		}
	}
	if err := d.receipts(); err != nil {
		return err
	}
	err := d.rows(ctx, Tallies, func(of string, stored []byte) error { return visit(codec.TallyEntry(of, stored)) })
	for _, counter := range []string{"sent", "erased", "delivered"} {
		if err == nil {
			err = codec.DumpCounter(counter, string(tx.Get(Meta, counter)), visit)
		}
	}
	return err
}

type dump struct {
	tx    Tx
	visit visitor
	found string // the record of the last section that had one
}

func (d *dump) rows(ctx context.Context, table Table, row func(key string, stored []byte) error) error {
	for key, stored := range d.tx.From(table, "") {
		if err := cmp.Or(ctx.Err(), row(key, stored)); err != nil {
			return err
		}
	}
	return nil
}

func (d *dump) record(name string, stored []byte) error {
	key := save.Key(name)
	head, err := codec.DecodeHead(stored)
	if err != nil {
		return d.visit(backup.Damaged("record %q: %v", key, err))
	}
	if err := d.visit(head.Entry(key)); err != nil {
		return err
	}
	for name, stored := range under(d.tx, Sections, key, "") {
		if err := d.visit(codec.SectionEntry(key, name, stored)); err != nil {
			return err
		}
	}
	return nil
}

func (d *dump) checkSection(filed string, _ []byte) error {
	key, name, _ := strings.Cut(filed, "\x00")
	if key != "" && key == d.found || d.tx.Get(Records, key) != nil {
		d.found = key
		return nil
	}
	return d.visit(backup.Damaged("record %q is missing, though its section %q is there", key, name))
}

func (d *dump) parcel(filed string, stored []byte) error {
	to, place, _ := strings.Cut(filed, "\x00")
	entry := codec.ParcelEntry(save.Key(to), hex.EncodeToString([]byte(place)), stored)
	if p := entry.Parcel; p != nil && string(d.tx.Get(Places, within(p.To, p.ID))) != place {
		if err := d.visit(codec.UnplacedParcel(p.To, p.ID)); err != nil {
			return err
		}
	}
	return d.visit(entry)
}

func (d *dump) checkPlace(filed string, place []byte) error {
	to, id, _ := strings.Cut(filed, "\x00")
	if d.tx.Get(Parcels, within(save.Key(to), string(place))) != nil {
		return nil
	}
	return d.visit(codec.MissingParcel(save.Key(to), id))
}

func (d *dump) name(name string, key []byte) error {
	return d.visit(backup.Entry{Name: &backup.Name{Name: name, Key: save.Key(key)}})
}

func (d *dump) receipts() (err error) {
	next, _ := count(d.tx, "erased", 0) // a damaged counter is named with the others
	for n := max(0, next-2*codec.Receipts); n < next && err == nil; n++ {
		err = d.visit(codec.ReceiptEntry(string(d.tx.Get(Erased, receiptSlot(n)))))
	}
	return err
}

// Put implements [backup.Target].
func (s Store) Put(ctx context.Context, entries []backup.Entry) error {
	_, err := mapped(ctx, s, true, entries, func(tx Tx, e backup.Entry) (none struct{}, err error) {
		switch {
		case e.Record != nil:
			tx.Put(Records, string(e.Record.Key), codec.Head{Version: e.Record.Version, Holder: e.Record.Holder, First: e.Record.First}.Encode())
		case e.Section != nil:
			writeSections(tx, e.Section.Key, []save.Section{e.Section.Stored()})
		case e.Parcel != nil:
			err = moveParcels(tx, &save.Commit{Send: []save.Parcel{e.Parcel.Stored()}})
		case e.Name != nil:
			tx.Put(Names, e.Name.Name, []byte(e.Name.Key))
		case e.Tally != nil:
			tx.Put(Tallies, e.Tally.Of, codec.EncodeTally(storage.Tally(*e.Tally)))
		case e.Receipt != nil:
			err = addReceipt(tx, codec.EncodeReceipt(e.Receipt))
		case e.Delivered != nil:
			tx.Put(Meta, "delivered", strconv.AppendInt(nil, *e.Delivered, 10))
		}
		return none, err
	})
	return err
}
