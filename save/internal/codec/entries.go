package codec

import (
	"strings"

	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/backup"
)

// Importing begins the mark that stands in for the format while an import runs, so that every build refuses the store.
const Importing = "importing"

// EncodeReceipt makes a stored receipt.
func EncodeReceipt(r *backup.Receipt) string { return string(r.Key) + "\x00" + string(r.Version) }

// ReceiptEntry reads a stored receipt.
func ReceiptEntry(stored string) backup.Entry {
	key, version, _ := strings.Cut(stored, "\x00")
	return backup.Entry{Receipt: &backup.Receipt{Key: save.Key(key), Version: save.Version(version)}}
}

// SectionEntry makes the entry for a record's section.
func SectionEntry(key save.Key, s save.Section) backup.Entry {
	return backup.Entry{Section: &backup.Section{Key: key, Name: s.Name, Version: s.Version, Data: s.Data}}
}

// Entry makes the entry for a record's head.
func (h Head) Entry(key save.Key) backup.Entry {
	return backup.Entry{Record: &backup.Record{Key: key, Version: h.Version, Holder: h.Holder, First: h.First}}
}

// DumpTotals visits the entries for a store's totals.
func DumpTotals(totals save.Totals, visit func(backup.Entry) error) error {
	for _, tally := range totals.Tallies {
		if err := visit(backup.Entry{Tally: new(backup.Tally(tally))}); err != nil {
			return err
		}
	}
	return visit(backup.Entry{Delivered: &totals.Delivered})
}
