package save

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/storage"
)

func (q *Queue) sendCommits(now owner.Time) {
	q.mu.Lock()
	readyAt := q.commitsReadyAt()
	q.mu.Unlock()
	if now >= readyAt {
		q.sendBatch(func() {})
	}
}

// sendBatch sends one that is in doubt again, unaltered, or else a new one. It runs settled once that has its reply, or if there is none.
func (q *Queue) sendBatch(settled func()) {
	var batch []*write
	if len(q.inDoubt) > 0 {
		batch, q.inDoubt = q.inDoubt[0], q.inDoubt[1:]
	} else {
		batch = q.encodeBatch(q.sealBatch())
	}
	if len(batch) == 0 {
		settled()
		return
	}
	commits := make([]Commit, len(batch))
	for i, w := range batch {
		commits[i], w.handle.busy = w.commit, true
	}
	if q.gathers {
		q.gathering.sent(q.clock.Now(), len(batch), batch[len(batch)-1].since)
	}
	var results []storage.Result
	q.begin(&q.lanes.commits, func() (err error) {
		results, err = q.commit(commits)
		return err
	}, func(err error) {
		if err != nil {
			q.inDoubt = append(q.inDoubt, batch)
			return
		}
		q.settleBatch(batch, results)
		settled()
	})
}

// commit repeats a call that fails quickly. One that has run out of time has kept the loads waiting for long enough.
func (q *Queue) commit(commits []Commit) (results []storage.Result, err error) {
	timeout := callTimeout
	for i := range commits {
		timeout += time.Duration(storage.CommitSize(&commits[i])) * timePerByte
	}
	return call(q, timeout, func(ctx context.Context) ([]storage.Result, error) {
		for tries := 1; ; tries++ {
			results, err := q.store.Commit(ctx, commits)
			if err == nil || tries == commitTries || ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
				return results, err
			}
		}
	})
}

func (q *Queue) settleBatch(batch []*write, results []storage.Result) {
	for _, w := range batch {
		w.handle.busy = false
	}
	told := map[Key]bool{}
	for i, w := range batch {
		q.mu.Lock() // for each write, so that no tick waits for a whole batch
		q.settle(w, results[i], told)
		q.mu.Unlock()
	}
}

// isNext says whether a write may be sent. The lock is held.
func (w *write) isNext() bool {
	h := w.handle
	return w == h.writes[0] && !h.busy && (!h.fetchNext || h.closed)
}

// canCommit says whether there is a batch to send. The lock is held.
func (q *Queue) canCommit() bool {
	for w := q.backlog.oldest; w != nil; w = w.newer {
		if w.isNext() {
			return true
		}
	}
	return len(q.inDoubt) > 0
}

// sealBatch takes at most one write a record, because a repeated commit knows
// that it succeeded only while its version is the record's newest.
func (q *Queue) sealBatch() (batch []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for w := q.backlog.oldest; w != nil && len(batch) < storage.BatchSize; w = w.newer {
		if w.isNext() {
			w.sealed = true
			batch = append(batch, w)
		}
	}
	return batch
}

func (q *Queue) encodeBatch(sealed []*write) []*write {
	batch, bytes := sealed[:0], 0
	for _, w := range sealed {
		if bytes >= storage.BatchBytes {
			break
		}
		if err := w.encode(w.handle.version); err != nil {
			q.rejectUnencodable(w.handle, err)
			continue
		}
		bytes += storage.CommitSize(&w.commit)
		batch = append(batch, w)
	}
	return batch
}

// rejectUnencodable drops the whole save and all after it, since a part of one
// could copy value, and releases the record as it was last confirmed.
func (q *Queue) rejectUnencodable(h *Handle, cause error) {
	q.log.Error("revoked a record whose save cannot be stored; it keeps its last confirmed state", "key", h.key, "error", cause)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.counters.Errors++
	h.takeAway()
	h.failWrites(fmt.Errorf("%w: %w", ErrRevoked, cause))
	h.newWrite().release = true
}

// settle acts on the reply to a write. The lock is held.
func (q *Queue) settle(w *write, result storage.Result, told map[Key]bool) {
	h, c := w.handle, w.claim
	if result.Outcome == storage.Refused {
		q.counters.Refusals++
	}
	switch {
	case result.Outcome == storage.Committed:
		q.confirm(w, result, told)
	case c != nil:
		h.failWrites(ErrRevoked)
		q.forget(h)
		q.claimLost(c)
	case result.Outcome == storage.NameTaken:
		h.endFirstWrite(ErrNameTaken, nil)
	default:
		q.revoke(h)
	}
}

func (q *Queue) confirm(w *write, result storage.Result, told map[Key]bool) {
	h, release := w.handle, w.release
	q.counters.Commits++
	h.version, h.savedAt = w.commit.Version, q.clock.Now()
	for _, id := range w.commit.Consume {
		delete(h.handedOver, id)
		if id == h.lastFetched {
			h.lastFetched = "" // an operator may resend it, and a page that began after it would skip it
		}
	}
	if c := w.claim; c != nil && !c.ended {
		q.endClaim(c, h, nil)
	}
	q.watchOffers(w.commit.Send)
	for i, holder := range result.Addressees {
		if to := w.commit.Send[i].To; !told[to] {
			told[to] = true
			q.announceParcels(to, holder)
		}
	}
	if result.ParcelsWait && !h.closed {
		q.wantParcels(h)
	}
	h.endFirstWrite(nil, nil)
	if release {
		q.forget(h)
		if h.fetchNext || (h.parcelsWait || h.moreParcels) && result.ParcelsWait { // they came too late for this holder
			q.announceParcels(h.key, "")
		}
	}
}

// revoke ends a handle that the store has moved past. The lock is held.
func (q *Queue) revoke(h *Handle) {
	q.due = append(q.due, func() { q.log.Warn("revoked a record that was claimed elsewhere or rolled back", "key", h.key) })
	q.offers.searchWanted = true
	h.takeAway()
	h.failWrites(ErrRevoked)
	q.forget(h)
}

// forget ends the queue's part in a handle, and tells those who wait for the record.
func (q *Queue) forget(h *Handle) {
	delete(q.handles, h.key)
	q.counters.Held = len(q.handles)
	h.handedOver = nil
	if line := q.lines[h.key]; len(line) > 0 {
		line[0].due = 0
	}
	for _, asker := range h.askers {
		q.signal(signalNotHeld, asker, h.key, "")
	}
}
