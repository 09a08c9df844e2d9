package tables

import (
	"strconv"

	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/internal/codec"
)

// erase deletes a record, and keeps receipts for its first and last versions.
func erase(tx Tx, c *save.Commit, first save.Version) error {
	var names []string
	for name := range under(tx, Sections, c.Key, "") {
		names = append(names, name)
	}
	for _, name := range names {
		tx.Put(Sections, within(c.Key, name), nil)
	}
	tx.Put(Records, string(c.Key), nil)

	// The receipts are a ring: a numbered slot names each, so that the oldest can go.
	next, err := count(tx, "erased", 2)
	for i, version := range []save.Version{first, c.Version} {
		slot := within("", strconv.FormatInt((next+int64(i))%(2*codec.Receipts), 10))
		if oldest := tx.Get(Erased, slot); oldest != nil {
			tx.Put(Erased, string(oldest), nil)
		}
		receipt := within(c.Key, string(version))
		tx.Put(Erased, slot, []byte(receipt))
		tx.Put(Erased, receipt, []byte{1})
	}
	return err
}

func hasReceipt(tx Tx, c *save.Commit) bool {
	return tx.Get(Erased, within(c.Key, string(c.Version))) != nil
}
