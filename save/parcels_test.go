package save_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickhold/tickhold/save"
)

func TestParcelReachesItsHolderAtOnceAndOnlyOnce(t *testing.T) {
	r := newRig(t)
	a, b := r.node("a"), r.node("b")
	from := r.create(a, "from").handle
	for _, to := range []*answer{r.create(a, "near"), r.create(b, "far")} {
		key := to.handle.Key()
		id := from.Send(save.Parcel{To: key, Kind: "gift"})
		from.Save(nil)
		r.settle()
		want := []save.Notice{{Kind: save.Parcels, Parcels: []save.Parcel{{ID: id, From: "from", To: key, Kind: "gift"}}}}
		same(t, to.notices, want)
		to.handle.Put(gold(1))
		to.handle.Save(nil)
		r.pass(20 * time.Second)
		to.handle.Consume(id)
		to.handle.Save(nil)
		r.pass(20 * time.Second)
		same(t, to.notices, want)
		same(t, len(r.stored(key).Parcels), 0)
	}
}

func TestParcelsAtRestAreAnnouncedAndComeWithTheClaim(t *testing.T) {
	r := newRig(t)
	q := r.node("a")
	var told []save.Key
	q.OnParcelsAtRest(func(key save.Key) { told = append(told, key) })
	from := r.create(q, "from").handle
	from.Commit(save.Change{Create: []save.NewRecord{{Key: "to"}}, Send: []save.Parcel{{To: "to"}, {To: "to"}}}, nil)
	r.settle()
	same(t, told, []save.Key{"to"})
	r.pass(5 * time.Second)
	same(t, told, []save.Key{"to", "to"})
	to := r.claim(q, "to")
	r.pass(5 * time.Second)
	same(t, len(told), 2)
	same(t, len(to.record.Parcels), 0)
	same(t, len(to.notices[0].Parcels), 2)
}

func TestSweepFindsParcelsThatNobodyAnnounced(t *testing.T) {
	r := newRig(t)
	q, dead := r.node("a"), r.node("dead")
	held := r.create(q, "held")
	r.create(dead, "orphan")
	r.crash(dead)
	told := map[save.Key]bool{}
	q.OnParcelsAtRest(func(key save.Key) { told[key] = true })
	parcels := []save.Parcel{{ID: "h", To: "held"}, {ID: "o", To: "orphan"}}
	for i := range 1500 {
		parcels = append(parcels, save.Parcel{ID: fmt.Sprint(i), To: save.Key(fmt.Sprint(i))})
	}
	must(r.store.Commit(t.Context(), []save.Commit{{Key: "from", Version: "1", Send: parcels}}))
	r.pass(12 * time.Second)
	held.told(save.Parcels)
	same(t, len(told), 1501)
	same(t, told["orphan"], true)
}

func TestNoticesFollowTheHandleBetweenOwners(t *testing.T) {
	r := newRig(t)
	q := r.node("a")
	first := r.create(q, "k")
	h := first.handle
	h.Send(save.Parcel{To: "k"})
	h.Save(nil)
	r.settle()
	h.Notify(nil)
	h.Redeliver(first.notices[0])
	r.claim(q, "k")
	second := r.expect()
	second.held(h, save.Record{}, nil)
	r.settle()
	first.told(save.Parcels)
	second.told(save.Parcels, save.Wanted)
}

func TestRollbackRevokesAHolderBeforeItSeesAUsedParcelAgain(t *testing.T) {
	r := newRig(t)
	a := r.create(r.node("a"), "k")
	id := a.handle.Send(save.Parcel{To: "k"})
	a.handle.Save(nil)
	r.settle()
	rollBack := r.store.Checkpoint()
	a.handle.Consume(id)
	a.handle.Save(nil)
	r.settle()
	rollBack()
	r.pass(5 * time.Second)
	a.told(save.Parcels, save.Revoked)
}
