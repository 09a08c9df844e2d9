package sockets

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
)

// Waking for each move costs more than reading it, and no map looks at one
// before its next tick. So a loop that is mostly reading moves rests between
// rounds of its sockets, and a tick first has it catch up.
const (
	restWindow = 100 * time.Millisecond
	// busyRate is how many reads a second make a loop rest. With fewer, a rest would delay requests and save next to nothing.
	// Rests join a client's messages into one read, so the loop goes on with them down to three quarters of that.
	busyRate = 4000
	// A loop rests only while it reads this many moves for each other message.
	movesPerOther = 4
	// A rest lets about this many moves gather at most, so that catching up is quick.
	mostGathered = 1000
	// shortRest follows a request, since its answer often brings the next.
	shortRest = 2 * time.Millisecond
	// longestCatchUp bounds how long a tick waits for a loop.
	longestCatchUp = 5 * time.Millisecond
	// fullRound is the fewest sockets that gnet takes at once when more may be ready.
	fullRound = 32
)

// rests is the state for resting of a loop, or of the reader of datagrams.
type rests struct {
	gateway      *sessions.Gateway
	mostGathered int
	// readUpTo is when a resting loop last looked at its sockets, or Never while it watches them.
	readUpTo             atomic.Int64
	flushWanted, endRest chan struct{}
	enrolling            atomic.Int32 // new connections that wait for the loop
	restRate             atomic.Int32 // busyRate, unless a test lowers it

	catchingUp   sync.Mutex // held by the one tick that waits
	caughtUp     chan struct{}
	catchUpTimer *time.Timer

	// Only the event loop touches the rest.
	restTimer      *time.Timer
	windowEnd      owner.Time
	moves, others  int
	pause          time.Duration // of each rest; 0 while the loop is not busy with moves
	asked          bool          // this round has read a request
	roundBegan     owner.Time
	reads, wakeUps int // since the last wake-up, and in this round
}

func (r *rests) prepareRests(g *sessions.Gateway) {
	r.gateway, r.mostGathered = g, mostGathered
	r.restRate.Store(busyRate)
	r.readUpTo.Store(int64(owner.Never))
	r.flushWanted, r.endRest, r.caughtUp = make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)
	r.catchUpTimer, r.restTimer = time.NewTimer(time.Hour), time.NewTimer(time.Hour)
}

// CatchUp returns once the input that arrived before a tick's deadline has been read, or after 5 ms.
func (s *Server) CatchUp(deadline owner.Time) (waited bool) {
	for _, r := range s.readers {
		if r.readUpTo.Load() < int64(deadline) {
			signal(r.endRest)
		}
	}
	for _, r := range s.readers {
		if r.readUpTo.Load() < int64(deadline) {
			r.await(deadline)
			waited = true
		}
	}
	return waited
}

func (r *rests) await(deadline owner.Time) {
	r.catchingUp.Lock()
	defer r.catchingUp.Unlock()
	r.catchUpTimer.Reset(longestCatchUp)
	defer r.catchUpTimer.Stop()
	for upTo := r.readUpTo.Load(); upTo < int64(deadline); upTo = r.readUpTo.Load() {
		signal(r.endRest)
		select {
		case <-r.caughtUp:
		case <-r.catchUpTimer.C:
			r.readUpTo.CompareAndSwap(upTo, int64(owner.Never)) // so that the other ticks do not wait too
			return
		}
	}
}

// countRead notes one read, and starts the rounds once the loop is busy enough.
func (l *loop) countRead(now owner.Time, forTick bool) {
	l.reads++
	l.count(forTick)
	l.choosePause(now)
	if l.pause > 0 && l.wakeUps == 0 {
		l.beginRound(now)
	}
}

func (r *rests) count(forTick bool) {
	if forTick {
		r.moves++
	} else {
		r.others, r.asked = r.others+1, true
	}
}

// choosePause sets the length of a rest, once in each window.
func (r *rests) choosePause(now owner.Time) {
	if now >= r.windowEnd {
		span := now.Sub(r.windowEnd) + restWindow
		leastReads := float64(r.restRate.Load()) * span.Seconds()
		if r.pause > 0 {
			leastReads *= 0.75
		}
		r.pause = 0
		if float64(r.moves+r.others) >= leastReads && r.moves >= movesPerOther*r.others {
			r.pause = min(r.gateway.Limits().ReadPause.Duration, span/time.Duration(r.moves)*time.Duration(r.mostGathered))
		}
		r.windowEnd, r.moves, r.others = now.Add(restWindow), 0, 0
	}
}

// nextRest returns the length of the rest that follows a round.
func (r *rests) nextRest() time.Duration {
	if !r.asked {
		return r.pause
	}
	r.asked = false
	return min(r.pause, shortRest)
}

func (l *loop) beginRound(now owner.Time) {
	l.roundBegan, l.wakeUps = now, 0
	l.scheduleRound()
}

func (l *loop) scheduleRound() {
	l.reads, l.wakeUps = 0, l.wakeUps+1
	l.schedule(taskRound)
}

// endRound follows the loop's own wake-up. The first may come before the sockets that were ready with it.
func (l *loop) endRound() {
	if l.wakeUps == 1 || l.reads >= fullRound && l.gateway.Clock.Now().Sub(l.roundBegan) < longestCatchUp {
		l.scheduleRound()
		return
	}
	l.choosePause(l.gateway.Clock.Now())
	if l.pause == 0 || l.shuttingDown || l.reads >= fullRound || l.enrolling.Load() > 0 {
		l.wakeUps = 0
		l.readUpTo.Store(int64(owner.Never))
		signal(l.caughtUp)
		return
	}
	l.readUpTo.Store(int64(l.roundBegan))
	signal(l.caughtUp)
	l.rest()
	l.beginRound(l.gateway.Clock.Now())
}

// rest leaves the sockets unread, and still writes at once.
func (l *loop) rest() {
	l.restTimer.Reset(l.nextRest())
	l.setResting(true)
	l.flush() // what was queued until now has gone to the wake-up socket, which a rest does not read
	for resting := true; resting; l.flush() {
		select {
		case <-l.flushWanted:
			continue
		case <-l.endRest:
		case <-l.closing:
		case <-l.restTimer.C:
		}
		resting = false
		l.setResting(false)
	}
}

func (l *loop) setResting(resting bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.resting = resting
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}
