// Package audit checks a realm's books: for each item, what records hold plus what
// waits in parcels must equal what was made minus what was destroyed.
//
// It finds value as [save.Held] in any JSON section, so it needs no config and
// covers a game's own sections.
package audit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/tickhold/tickhold/save"
)

// maxListed is how many faults a report names. It counts the rest.
const maxListed = 100

// Report is what an audit found.
type Report struct {
	Balanced         bool     `json:"balanced"` // no item is off, and there is no fault
	Records          int64    `json:"records"`
	ParcelsWaiting   int64    `json:"parcels_waiting"`
	ParcelsDelivered int64    `json:"parcels_delivered"` // ever
	Items            []Item   `json:"items"`             // sorted by name
	Faults           []string `json:"faults"`            // counts that are negative or cannot be read
	FaultsUnlisted   int64    `json:"faults_unlisted"`
}

// Item is the figures of one item or currency.
type Item struct {
	Name      string   `json:"name"`
	Made      uint64   `json:"made"`
	Destroyed uint64   `json:"destroyed"`
	InRecords *big.Int `json:"in_records"`
	InParcels *big.Int `json:"in_parcels"`
	// Off is how many more there are than there should be. Like the tallies, it wraps at 64 bits.
	Off int64 `json:"off"`
}

// Run reads the whole store, a record at a time, and changes nothing. It is exact
// only while nothing commits. An error means that there is no verdict.
func Run(ctx context.Context, store save.Store) (Report, error) {
	b := books{report: Report{Items: []Item{}, Faults: []string{}}, items: map[string]*Item{}}
	totals, err := store.Totals(ctx)
	if err != nil {
		return Report{}, fmt.Errorf("reading the tallies: %w", err)
	}
	b.report.ParcelsDelivered = totals.Delivered
	for _, tally := range totals.Tallies {
		item := b.item(tally.Of)
		item.Made, item.Destroyed = uint64(tally.Made), uint64(tally.Destroyed)
	}
	if err := store.Scan(ctx, b.enter); err != nil {
		return Report{}, fmt.Errorf("reading the records: %w", err)
	}
	return b.close(), nil
}

type books struct {
	report Report
	items  map[string]*Item
}

func (b *books) item(name string) *Item {
	if b.items[name] == nil {
		b.items[name] = &Item{Name: name, InRecords: new(big.Int), InParcels: new(big.Int)}
	}
	return b.items[name]
}

func (b *books) fault(format string, args ...any) {
	if len(b.report.Faults) < maxListed {
		b.report.Faults = append(b.report.Faults, fmt.Sprintf(format, args...))
	} else {
		b.report.FaultsUnlisted++
	}
}

func (b *books) enter(record save.Record) error {
	if record.Version != "" {
		b.report.Records++
	}
	for _, section := range record.Sections {
		found, faults := FindHeld(section.Data)
		for _, held := range found {
			add(b.item(held.Of).InRecords, held.Count)
		}
		for _, fault := range faults {
			b.fault("record %q, section %q: %s", record.Key, section.Name, fault)
		}
	}
	b.report.ParcelsWaiting += int64(len(record.Parcels))
	for _, parcel := range record.Parcels {
		for _, amount := range parcel.Value {
			add(b.item(amount.Of).InParcels, amount.Count)
			if amount.Count < 0 {
				b.fault("parcel %q for %q: %s", parcel.ID, record.Key, negative(amount.Of, amount.Count))
			}
		}
	}
	return nil
}

func add(sum *big.Int, count int64) { sum.Add(sum, big.NewInt(count)) }

func (b *books) close() Report {
	report := b.report
	report.Balanced = len(report.Faults) == 0
	for _, name := range slices.Sorted(maps.Keys(b.items)) {
		item := *b.items[name]
		exists := new(big.Int).Add(item.InRecords, item.InParcels)
		exists.And(exists, new(big.Int).SetUint64(math.MaxUint64))
		item.Off = int64(exists.Uint64() - (item.Made - item.Destroyed))
		report.Balanced = report.Balanced && item.Off == 0
		report.Items = append(report.Items, item)
	}
	return report
}
