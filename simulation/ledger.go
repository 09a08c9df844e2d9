package simulation

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/internal/holder"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/audit"
	"github.com/tickhold/tickhold/save/memstore"
)

var checkNames = []string{"commits", "audits", "confirmed_saves", "origins", "server_changes", "views", "selects", "leaks", "answers", "repeats", "deeds", "vendor_deals", "full_views", "views_by_datagram", "calm_seeds",
	"unique_traded", "unique_mailed", "unique_banked", "unique_sold", "yields"}

// auditEvery is how many commits pass between audits, since a crash can leave the store after any.
const auditEvery = 64

// ledger checks every commit against the record before and after it.
type ledger struct {
	run   *run
	store *memstore.Store
	// confirmed is each record as its last commit left it. Only a rollback may undo that.
	confirmed map[save.Key]*entry
	// These outlive a rollback, since a player may have been told before it.
	deeds      *deeds
	released   map[release]int // the step of the latest
	rolledBack int             // the step of the latest
}

// entry is a stored record with what has been read from it. It never changes.
type entry struct {
	save.Record
	held [][]save.Held // by section
	character
}

// release is of an account by a node, or of a character for a server.
type release struct {
	key save.Key
	to  string
}

func newLedger(r *run, store *memstore.Store) *ledger {
	l := &ledger{run: r, store: store, confirmed: map[save.Key]*entry{}, released: map[release]int{}}
	l.deeds = newDeeds(l)
	return l
}

func (l *ledger) read(key save.Key) save.Record {
	records, err := l.store.Read(context.Background(), []save.Key{key})
	if err != nil {
		l.run.fail("reading %s: %v", key, err)
		return save.Record{}
	}
	return records[0]
}

func (l *ledger) last(key save.Key) *entry {
	if e := l.confirmed[key]; e != nil {
		return e
	}
	return &entry{}
}

func (l *ledger) commitAll(commits []save.Commit) (results []storage.Result, err error) {
	for i := range commits {
		c := &commits[i]
		before := l.read(c.Key)
		l.checkKept(before)
		result, err := l.store.Commit(context.Background(), commits[i:i+1])
		if err != nil {
			return nil, err
		}
		results = append(results, result...)
		if after := l.read(c.Key); after.Version != before.Version {
			l.enter(c, before, after)
		} else {
			l.run.note("  commit %s to %s changed nothing", c.Version, c.Key)
		}
	}
	return results, nil
}

func sameSection(a, b save.Section) bool {
	return a.Name == b.Name && a.Version == b.Version && bytes.Equal(a.Data, b.Data)
}

func (l *ledger) checkKept(stored save.Record) {
	if was := l.last(stored.Key); was.Version != stored.Version || !slices.EqualFunc(was.Sections, stored.Sections, sameSection) {
		l.run.fail("a confirmed save was lost: %s was committed as %q and is now %q", stored.Key, was.Version, stored.Version)
	}
}

// remember reads only the sections that have changed.
func (l *ledger) remember(record save.Record) (was, is *entry) {
	was = l.last(record.Key)
	is = &entry{Record: record, character: was.character}
	for _, section := range record.Sections {
		if i := slices.IndexFunc(was.Sections, func(old save.Section) bool { return sameSection(old, section) }); i >= 0 {
			is.held = append(is.held, was.held[i])
			continue
		}
		held, faults := holder.FindHeld(section.Data)
		if err := is.take(record.Key, section); err != nil || faults != nil {
			l.run.fail("the audit cannot read the section %s of %s: %v %v", section.Name, record.Key, err, faults)
		}
		is.held = append(is.held, held)
	}
	l.confirmed[record.Key] = is
	if is.identity.Name != "" {
		l.deeds.names[realm.IDOf(record.Key)] = is.identity.Name
	}
	return was, is
}

func (l *ledger) enter(c *save.Commit, before, after save.Record) {
	r := l.run
	writer, _, _ := strings.Cut(string(c.Version), "-")
	r.counts["commits"]++
	r.history.absorb(r.now(), string(c.Key)+string(c.Version))
	r.note("  commit %s to %s: holder %q, %d sections, %d parcels consumed, %d sent", c.Version, c.Key, c.Holder, len(c.Sections), len(c.Consume), len(c.Send))
	claims := c.Holder == save.BootID(writer) && len(c.Sections)+len(c.Consume)+len(c.Send)+len(c.Tallies) == 0
	if before.Version != c.Expect || before.Version != "" && before.Holder != save.BootID(writer) && !claims {
		r.fail("two holders committed %s: %s wrote over %q, which %q held, and had seen %q", c.Key, writer, before.Version, before.Holder, c.Expect)
	}
	was, is := l.remember(after)
	consumed := slices.DeleteFunc(before.Parcels, func(p save.Parcel) bool { return !slices.Contains(c.Consume, p.ID) })
	if len(consumed) < len(c.Consume) && !before.MoreParcels {
		r.fail("a parcel was consumed twice: %s consumed %v, of which %d waited", c.Key, c.Consume, len(consumed))
	}
	l.checkBalance(c, was, is, consumed)
	l.checkCharacter(was, is)
	l.checkYields(c, was, is)
	l.deeds.enter(c, consumed)
	if r.counts["commits"]%auditEvery == 0 {
		l.audit()
	}
	for _, parcel := range consumed {
		r.countProtocol(parcel)
		l.countUnique(parcel)
	}
	for _, parcel := range c.Send {
		r.note("    sent %s %s to %s with %v", parcel.Kind, parcel.ID, parcel.To, parcel.Value)
	}
	if c.Holder == "" {
		l.released[release{c.Key, writer}], l.released[release{c.Key, is.place.Server}] = r.steps, r.steps
	}
	if c.Holder == "" || len(c.Send) > 0 {
		r.tempt()
	}
}

// checkBalance keeps the audit true in every state of the store: if no commit changes the balance, none can be off.
func (l *ledger) checkBalance(c *save.Commit, was, is *entry, consumed []save.Parcel) {
	off, byData := map[string]int64{}, map[save.Amount]int64{}
	addRecord := func(e *entry, sign int64) {
		for _, section := range e.held {
			for _, held := range section {
				off[held.Of] += sign * held.Count
				byData[save.Amount{Of: held.Of, Data: held.Data}] += sign * held.Count
			}
		}
	}
	addParcels := func(parcels []save.Parcel, sign int64) {
		for _, parcel := range parcels {
			for _, amount := range parcel.Value {
				off[amount.Of] += sign * amount.Count
				byData[save.Amount{Of: amount.Of, Data: amount.Data}] += sign * amount.Count
			}
		}
	}
	addRecord(is, 1)
	addRecord(was, -1)
	addParcels(c.Send, 1)
	addParcels(consumed, -1)
	for _, created := range c.Create {
		_, e := l.remember(l.read(created.Key))
		addRecord(e, 1)
	}
	for _, tally := range c.Tallies {
		off[tally.Of] -= tally.Made - tally.Destroyed
	}
	maps.DeleteFunc(off, func(_ string, count int64) bool { return count == 0 })
	if len(off) > 0 {
		l.run.fail("the audit does not balance: commit %s to %s puts it off by %v", c.Version, c.Key, off)
	}
	l.checkData(c, byData)
}

// checkpoint returns a rollback. Only the first after it happens, since the later checkpoints are of a history that it has lost.
func (l *ledger) checkpoint() (restore func() bool) {
	rollBack, confirmed, before := l.store.Checkpoint(), maps.Clone(l.confirmed), l.rolledBack
	return func() bool {
		if l.rolledBack != before {
			return false
		}
		l.checkAll()
		rollBack()
		l.confirmed, l.rolledBack = confirmed, l.run.steps
		return true
	}
}

// audit runs the real one, which also shows that the sums above are the store's.
func (l *ledger) audit() {
	l.run.counts["audits"]++
	if report, err := audit.Run(context.Background(), l.store, l.run.Features.Audit()...); err != nil || !report.Balanced {
		l.run.fail("the audit does not balance: %v (error: %v)", report, err)
	}
}

func (l *ledger) checkAll() {
	l.audit()
	for _, key := range slices.Sorted(maps.Keys(l.confirmed)) {
		l.checkKept(l.read(key))
	}
}
