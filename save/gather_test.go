package save_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/save"
)

// writers are holders of one record each, on a queue that gathers.
type writers struct {
	*rig
	save.Store
	queue          *save.Queue
	handles        []*save.Handle
	next           owner.Time // when the queue has asked to run
	batches, saves int
	waiting        int
	longest        time.Duration
}

func (w *writers) Commit(ctx context.Context, commits []save.Commit) ([]storage.Result, error) {
	w.batches++
	return w.Store.Commit(ctx, commits)
}

func newWriters(t *testing.T, count int) *writers {
	w := &writers{rig: newRig(t)}
	w.Store = w.store
	w.queue = save.NewQueue(storage.QueueOptions{Store: w, Clock: w.clock, Log: quiet, Gather: true, Wake: func() { w.next = 0 }})
	for i := range count {
		engine.Of(w.queue).ClaimOrCreate(save.Key("writer/"+strconv.Itoa(i)), func(h *save.Handle, _ save.Record, err error) {
			same(w, err, nil)
			w.handles = append(w.handles, h)
		})
	}
	w.run(time.Second, func() {})
	same(w, len(w.handles), count)
	w.batches = 0
	return w
}

// run calls act each millisecond, and steps the queue only when it has asked for that.
func (w *writers) run(d time.Duration, act func()) {
	for range d.Milliseconds() {
		act()
		for w.next <= w.clock.Now() {
			w.next = engine.Of(w.queue).Step(w.clock.Now())
		}
		w.clock.Advance(time.Millisecond)
	}
}

func (w *writers) save(count int) {
	for range count {
		h, began := w.handles[w.saves%len(w.handles)], w.clock.Now()
		w.saves, w.waiting = w.saves+1, w.waiting+1
		h.Put(save.Section{Name: "gold", Version: 1, Data: []byte(strconv.Itoa(w.saves))})
		h.Save(func(err error) {
			same(w, err, nil)
			took := w.clock.Now().Sub(began)
			w.waiting, w.longest = w.waiting-1, max(w.longest, took)
		})
	}
}

func TestABusyQueueSendsFewBatchesAndNoSaveWaitsLong(t *testing.T) {
	w := newWriters(t, 200)
	w.run(time.Second, func() { w.save(4) })
	w.run(15*time.Millisecond, func() {})
	if w.batches > 90 || w.longest > 15*time.Millisecond || w.waiting > 0 {
		t.Errorf("%d batches, a wait of %v, and %d saves left", w.batches, w.longest, w.waiting)
	}
}

func TestSavesThatGainNothingByItDoNotWait(t *testing.T) {
	for name, load := range map[string]struct {
		atOnce int
		lasts  time.Duration
	}{"a lone player": {3, time.Second}, "a short burst": {8, 15 * time.Millisecond}, "large batches": {100, 50 * time.Millisecond}} {
		w := newWriters(t, 100)
		w.run(load.lasts, func() { w.save(load.atOnce) })
		if w.longest > 0 || w.waiting > 0 {
			t.Errorf("%s: a wait of %v, and %d saves left", name, w.longest, w.waiting)
		}
	}
}

func TestWritersThatAwaitEachCommitAreHardlySlowed(t *testing.T) {
	const count, millis = 4, 4000
	w := newWriters(t, count)
	w.run(millis*time.Millisecond, func() { w.save(count - w.waiting) })
	if w.saves < count*millis*9/10 {
		t.Errorf("only %d saves of %d", w.saves, count*millis)
	}
}
