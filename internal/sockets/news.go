package sockets

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/internal/owner"
)

const (
	// busyFlushes is how many flushes a second make a loop hold news.
	busyFlushes = 4000
	// newsCheck is how often a loop looks for news that no snapshot or answer has taken along.
	newsCheck = 20 * time.Millisecond
)

// newsWatch is a loop's state for holding news; see [sessions.NewsLink].
type newsWatch struct {
	busy      atomic.Bool
	newsTimer *time.Timer

	watching sync.Mutex
	watched  *link // linked through the links, so that adding one cannot allocate

	// Only the event loop touches the rest.
	flushes     int
	countedFrom owner.Time
}

func (w *newsWatch) prepareNews() {
	w.newsTimer = time.NewTimer(time.Hour)
	w.newsTimer.Stop()
}

// HoldNews implements [sessions.NewsLink].
func (k *link) HoldNews() bool {
	busy := k.loop.busy.Load()
	if busy {
		k.loop.watch(k)
	}
	return busy
}

func (w *newsWatch) watch(k *link) {
	w.watching.Lock()
	defer w.watching.Unlock()
	if w.watched == nil {
		w.newsTimer.Reset(newsCheck)
	}
	k.nextWatched, w.watched = w.watched, k
}

// releaseNews runs beside the event loop, which it wakes if any news has waited for long enough.
func (l *loop) releaseNews() {
	l.watching.Lock()
	next := l.watched
	l.watched = nil
	l.watching.Unlock()
	since := l.gateway.Clock.Now().Add(-l.longestHold())
	for next != nil {
		k := next
		next, k.nextWatched = k.nextWatched, nil // before the release, after which it can be watched again
		if !k.conn.ReleaseNews(since) {
			l.watch(k)
		}
	}
}

// longestHold is by default the time between two snapshots.
func (l *loop) longestHold() time.Duration { return 2 * l.gateway.Limits().ReadPause.Duration }

// weighFlushes decides at each sweep whether the loop is busy.
func (l *loop) weighFlushes() {
	span := l.now.Sub(l.countedFrom)
	if span >= restWindow {
		l.busy.Store(l.longestHold() > 0 && float64(l.flushes) >= busyFlushes*span.Seconds())
		l.flushes, l.countedFrom = 0, l.now
	}
}
