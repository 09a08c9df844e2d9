package save

import (
	"errors"
	"slices"

	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/storage"
)

// Step does one round of store work, runs the callbacks that are due, and says
// when it next wants to run.
func (q queueEngine) Step(now owner.Time) (next owner.Time) {
	q.runCallbacks() // refusals need not wait for the store
	q.work(now)
	q.runCallbacks()
	return q.next(now)
}

func (q *Queue) runCallbacks() {
	q.mu.Lock()
	due := q.due
	q.due = nil
	q.mu.Unlock()
	for _, callback := range due {
		callback()
	}
}

func (q *Queue) work(now owner.Time) {
	q.stepping.Lock()
	defer q.stepping.Unlock()
	q.takeResults()
	if closed := q.takeArrivals(now); !closed && now >= q.retryAt {
		q.round(now)
	}
}

func (q *Queue) takeArrivals(now owner.Time) (closed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.forgetUnused()
	q.takeLoads()
	for _, signal := range q.signals {
		q.obey(now, signal)
	}
	q.signals = nil
	switch {
	case q.closed:
		q.failLoads(ErrClosed)
		for w := q.backlog.oldest; w != nil; w = w.newer {
			w.answer(ErrClosed, ErrClosed)
		}
	case q.Away():
		q.outgoing = nil
	}
	return q.closed
}

// round begins the work of each lane that is ready.
func (q *Queue) round(now owner.Time) {
	switch {
	case q.Away() && len(q.jobs) == 0:
		q.renewLease(now, func() { q.sendBatch(q.comeBack) })
	case q.Away():
	case now >= q.lanes.lease.whenIdle(q.renewAt):
		q.renewLease(now, func() { q.backOff = 0 })
		fallthrough
	default:
		q.beginUnlessHalted(now, q.sendCommits)
	}
	q.beginUnlessHalted(now, q.advanceClaims, q.lookUp, q.read, q.sweepOn, q.checkOffers, q.fetchParcels, q.sendSignals)
	if !q.Away() && len(q.jobs) == 0 {
		q.backOff = 0
	}
}

func (q *Queue) beginUnlessHalted(now owner.Time, tasks ...func(owner.Time)) {
	for _, task := range tasks {
		if !q.Away() && !q.unleased {
			task(now)
		}
	}
}

func (q *Queue) comeBack() {
	q.away.Store(false)
	q.log.Info("the store is back")
}

func (q *Queue) goAway(now owner.Time, cause error) {
	q.backOff = min(max(2*q.backOff, firstBackOff), longestWait)
	q.retryAt = now.Add(q.backOff)
	// A restart is first a lost link, and only then an empty store.
	otherRealm := errors.Is(cause, storage.ErrOtherRealm)
	if !q.away.Swap(true) || otherRealm && cause.Error() != q.loggedCause {
		q.loggedCause = cause.Error()
		q.log.Error("the store is away; saves wait and loads are refused", "error", cause)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.counters.Errors++
	q.takeLoads()
	q.failLoads(ErrAway)
}

func (q *Queue) next(now owner.Time) owner.Time {
	q.stepping.Lock()
	defer q.stepping.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case len(q.due)+len(q.unused)+q.arrived.len() > 0:
		return now
	case q.closed, q.unleased, q.Away() && (q.ctx.Err() != nil || len(q.jobs) > 0):
		return owner.Never // a job that ends wakes the queue
	case q.Away():
		return q.retryAt
	case len(q.signals) > 0:
		return now
	}
	return max(q.nextWork(now), now)
}

// nextWork is when a lane can first begin something. The lock is held.
func (q *Queue) nextWork(now owner.Time) owner.Time {
	l := &q.lanes
	next := min(l.lease.whenIdle(q.renewAt), l.sweep.whenIdle(q.sweep.at), l.offers.whenIdle(q.offers.at))
	consider := func(l *lane, hasWork bool) {
		if hasWork {
			next = min(next, l.ReadyAt())
		}
	}
	if readyAt := q.commitsReadyAt(); q.backlog.depth > 0 && (now < readyAt || q.canCommit()) {
		next = min(next, readyAt)
	}
	consider(&l.lookups, len(q.loads.lookups) > 0)
	consider(&l.reads, slices.ContainsFunc(q.loads.reads, func(r reading) bool { return !q.behindSaves(r) }))
	consider(&l.parcels, slices.ContainsFunc(q.toFetch, func(h *Handle) bool { return !h.busy }))
	consider(&l.signals, len(q.outgoing) > 0)
	for _, c := range q.loads.claims {
		if !c.reading {
			next = min(next, max(c.due, l.claims.ReadyAt()))
		}
	}
	return next
}
