package save

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/storage"
)

// Queue is a node's one way to the store, FIFO for each key. It starts no
// goroutine: one caller runs [Queue.Step]. Callbacks run only from Step, exactly
// once and with no lock held. Only Step, Spill and Close ever wait.
type Queue struct {
	store         Store
	clock         owner.Clock
	boot          BootID
	wake          func()
	background    func(func())
	log           *slog.Logger
	gathers       bool
	resting       []Key
	callersLease  time.Duration
	ctx           context.Context
	interrupt     context.CancelFunc
	stopListening func()
	ids           atomic.Uint64
	away          atomic.Bool
	nodesChanged  atomic.Bool

	mu       sync.Mutex // never held across a store call, encoding or a callback
	backlog  backlog
	stock    stock
	arrived  loads
	loading  int // counts towards MaxLoads
	signals  []signal
	unused   []*Handle // blank ones that have been released
	due      []func()  // callbacks
	atRest   []func(Key)
	counters storage.QueueStats
	closed   bool
	slow     bool

	stepping    sync.Mutex // guards the rest
	loads       loads
	lines       map[Key][]*claim // the first in each line is the one at work
	handles     map[Key]*Handle  // from the claim's commit to the release's
	lanes       lanes
	gathering   gathering
	jobs        []*job     // oldest first
	inDoubt     [][]*write // batches whose calls have failed
	unleased    bool       // nothing else begins until the lease is back
	toFetch     []*Handle
	outgoing    []signal
	leasedAt    owner.Time
	renewAt     owner.Time
	retryAt     owner.Time
	backOff     time.Duration
	loggedCause string // of the store being away
	sweep       sweep
	offers      offers
	recent      census // of the last moments, for hints
	recentAt    owner.Time
}

// NewQueue makes a queue. Its first Step takes the node's lease.
func NewQueue(o storage.QueueOptions) *Queue {
	q := &Queue{
		store: o.Store, clock: o.Clock, boot: o.Boot, wake: o.Wake, background: o.Background, log: cmp.Or(o.Log, slog.Default()),
		gathers: o.Gather, resting: o.Resting, callersLease: o.Lease, offers: offers{watched: map[Key]offerWatch{}, searchWanted: true},
		lines: map[Key][]*claim{}, handles: map[Key]*Handle{}, stock: stock{shelves: map[shelfKey]any{}},
	}
	q.lanes.lookups.ordered, q.lanes.reads.ordered = true, true
	if q.clock == nil {
		q.clock = owner.SystemClock()
	}
	if q.boot == "" {
		q.boot = storage.NewBootID(rand.Reader)
	}
	if q.wake == nil {
		q.wake = func() {}
	}
	q.ctx, q.interrupt = context.WithCancel(context.Background())
	q.stopListening = q.store.Subscribe([]string{signalChannel(q.boot)}, q.receive)
	return q
}

// NewID returns an id that no node has made or will make again.
func (q *Queue) NewID() string {
	return string(q.boot) + "-" + strconv.FormatUint(q.ids.Add(1), 36)
}

// Away says whether the store is failing. Until it is back, do not send value.
func (q *Queue) Away() bool { return q.away.Load() }

// Idle says whether every commit is confirmed and every load answered.
func (q queueEngine) Idle() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.backlog.depth == 0 && q.loading == 0 && len(q.due) == 0
}

// Stats returns the current figures.
func (q queueEngine) Stats() storage.QueueStats {
	q.mu.Lock()
	defer q.mu.Unlock()
	stats := q.counters
	stats.Depth, stats.Loads = q.backlog.depth, q.loading
	if w := q.backlog.oldest; w != nil {
		stats.Oldest = q.clock.Now().Sub(w.since)
	}
	return stats
}

// SavedAt says when a version of a record was confirmed, or 0 unless this node holds the record at that version.
func (q queueEngine) SavedAt(key Key, version storage.Version) owner.Time {
	q.mu.Lock()
	defer q.mu.Unlock()
	if h := q.handles[key]; h != nil && h.version == version {
		return h.savedAt
	}
	return 0
}

// Interrupt ends the store calls that are out, and makes the store count as away for good.
func (q queueEngine) Interrupt() {
	q.interrupt()
	q.wake()
}

// Close waits for a running Step and gives up the lease. It leaves the store
// open, and unconfirmed commits for [Queue.Spill]. A later Step only answers the
// remaining callbacks, with [ErrClosed].
func (q queueEngine) Close() {
	defer q.wake()
	q.stepping.Lock()
	defer q.stepping.Unlock()
	q.mu.Lock()
	again := q.closed
	q.closed = true
	q.mu.Unlock()
	if again {
		return
	}
	q.interrupt()
	q.stopListening()
	if q.Away() {
		return // the lease runs out by itself
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	if err := q.store.Lease(ctx, q.boot, 0); err != nil {
		q.log.Warn("could not give up the lease; it will run out", "error", err)
	}
}

func (q *Queue) unlockAndWake() {
	q.mu.Unlock()
	q.wake()
}

// reply schedules a callback. The lock is held.
func (q *Queue) reply(done func(error), err error) {
	if done != nil {
		q.due = append(q.due, func() { done(err) })
	}
}

// queueEngine has the calls that only a node makes on its queue.
type queueEngine struct{ *Queue }

// Engine returns the calls that only a node makes.
func (q *Queue) Engine(engine.Key) queueEngine { return queueEngine{q} }
