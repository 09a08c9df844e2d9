package tables

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/backup"
	"github.com/tickhold/tickhold/save/internal/codec"
)

type visitor = func(backup.Entry) error

// Dump implements [backup.Source], in one transaction.
func (s Store) Dump(ctx context.Context, visit visitor) error {
	return s.Transact(ctx, false, func(tx Tx) error {
		for _, dump := range []func(Tx, visitor) error{dumpRecords, dumpParcels, dumpNames, dumpReceipts, dumpTotals} {
			err := dump(tx, func(e backup.Entry) error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return visit(e)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func dumpRecords(tx Tx, visit visitor) error {
	for key, stored := range tx.From(Records, "") {
		head, err := codec.DecodeHead(stored)
		record := save.Record{Key: save.Key(key)}
		if err == nil {
			err = loadSections(tx, &record)
		}
		if err != nil {
			return fmt.Errorf("record %q: %w", key, err)
		}
		err = visit(head.Entry(record.Key))
		for i := 0; i < len(record.Sections) && err == nil; i++ {
			err = visit(codec.SectionEntry(record.Key, record.Sections[i]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func dumpParcels(tx Tx, visit visitor) error {
	for place, stored := range tx.From(Parcels, "") {
		to, _, _ := strings.Cut(place, "\x00")
		parcel, err := codec.Parcel(save.Key(to), stored)
		if err != nil {
			return fmt.Errorf("a parcel for %q: %w", to, err)
		}
		if err := visit(backup.ParcelEntry(parcel)); err != nil {
			return err
		}
	}
	return nil
}

func dumpNames(tx Tx, visit visitor) error {
	for name, key := range tx.From(Names, "") {
		if err := visit(backup.Entry{Name: &backup.Name{Name: name, Key: save.Key(key)}}); err != nil {
			return err
		}
	}
	return nil
}

func dumpReceipts(tx Tx, visit visitor) error {
	next, err := count(tx, "erased", 0)
	for n := max(0, next-2*codec.Receipts); n < next && err == nil; n++ {
		err = visit(codec.ReceiptEntry(string(tx.Get(Erased, receiptSlot(n)))))
	}
	return err
}

func dumpTotals(tx Tx, visit visitor) error {
	totals, err := loadTotals(tx)
	if err != nil {
		return err
	}
	return codec.DumpTotals(totals, visit)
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
			tx.Put(Tallies, e.Tally.Of, codec.EncodeTally(save.Tally(*e.Tally)))
		case e.Receipt != nil:
			err = addReceipt(tx, codec.EncodeReceipt(e.Receipt))
		case e.Delivered != nil:
			tx.Put(Meta, "delivered", strconv.AppendInt(nil, *e.Delivered, 10))
		}
		return none, err
	})
	return err
}
