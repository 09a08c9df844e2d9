package tables

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/internal/codec"
)

func apply(tx Tx, c save.Commit) (result save.Result, err error) {
	record, unreadable := load(tx, c.Key, withSections)
	if unreadable != nil {
		return save.Result{Outcome: save.Refused}, nil //nolint:nilerr // One bad record must not stop the batch.
	}
	if record.Version != c.Version { // else it is a repeat, and has succeeded
		if result.Outcome = judge(tx, &c, record.Version); result.Outcome != save.Committed {
			return result, nil
		}
		if err := write(tx, &c, record.Sections); err != nil {
			return result, err
		}
	}
	result.ParcelsWait = len(storedParcels(tx, c.Key, 1)) > 0
	for i := range c.Send {
		result.Addressees = append(result.Addressees, holder(tx, c.Send[i].To))
	}
	return result, nil
}

func judge(tx Tx, c *save.Commit, version save.Version) save.Outcome {
	switch {
	case version != c.Expect,
		slices.ContainsFunc(c.Consume, func(id string) bool { return tx.Get(Parcels, parcelKey(c.Key, id)) == nil }):
		return save.Refused
	case slices.ContainsFunc(c.Names, func(n save.Name) bool { return tx.Get(Names, n.Name) != nil }),
		slices.ContainsFunc(c.Create, func(r save.NewRecord) bool { return tx.Get(Records, string(r.Key)) != nil }):
		return save.NameTaken
	}
	return save.Committed
}

func write(tx Tx, c *save.Commit, sections []save.Section) error {
	tx.Put(Records, string(c.Key), codec.EncodeRecord(save.Record{Version: c.Version, Holder: c.Holder, Sections: merged(sections, c.Sections)}))
	for _, r := range c.Create {
		tx.Put(Records, string(r.Key), codec.EncodeRecord(save.Record{Version: c.Version, Sections: merged(nil, r.Sections)}))
	}
	for _, n := range c.FreeNames {
		if save.Key(tx.Get(Names, n.Name)) == n.Key {
			tx.Put(Names, n.Name, nil)
		}
	}
	for _, n := range c.Names {
		tx.Put(Names, n.Name, []byte(n.Key))
	}
	for _, t := range c.Tallies {
		sum, err := codec.Tally(t.Of, tx.Get(Tallies, t.Of))
		if err != nil {
			return err
		}
		tx.Put(Tallies, t.Of, codec.EncodeTally(save.Tally{Made: sum.Made + t.Made, Destroyed: sum.Destroyed + t.Destroyed}))
	}
	if len(c.Consume)+len(c.Send) == 0 {
		return nil
	}
	return moveParcels(tx, c)
}

func moveParcels(tx Tx, c *save.Commit) error {
	for _, id := range c.Consume {
		tx.Put(Parcels, parcelKey(c.Key, id), nil)
	}
	if _, err := count(tx, "delivered", len(c.Consume)); err != nil {
		return err
	}
	sent, err := count(tx, "sent", len(c.Send))
	for i := range c.Send {
		p := &c.Send[i]
		tx.Put(Parcels, parcelKey(p.To, p.ID), codec.AppendParcel(binary.BigEndian.AppendUint64(make([]byte, 0, 96), uint64(sent)+uint64(i)), p))
	}
	return err
}

func merged(sections, changed []save.Section) []save.Section {
	for _, s := range changed {
		i, found := slices.BinarySearchFunc(sections, s.Name, func(s save.Section, name string) int { return strings.Compare(s.Name, name) })
		if found {
			sections[i] = s
		} else {
			sections = slices.Insert(sections, i, s)
		}
	}
	return sections
}
