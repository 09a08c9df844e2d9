package sockets

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/settings"
)

type moveCounter struct{ atomic.Int64 }

func (c *moveCounter) Deliver(*sessions.Session, *messages.Row, *sessions.Input) error {
	c.Add(1)
	return nil
}

func TestARestingLoopWritesAndCatchesUpBeforeATick(t *testing.T) {
	r := newRig(t, func(g *settings.Gateway) { g.Loops, g.ReadPause.Duration = 1, time.Minute })
	r.loops[0].restRate.Store(500)
	var read moveCounter
	var session *sessions.Session
	walkers := make([]*raw, 100)
	for i := range walkers {
		walkers[i] = r.connect(r.TCPAddr())
		must(t, walkers[i].Send(hello))
		must(t, walkers[i].Send(wire.GuestLogin{}))
		session = <-r.sessions
		session.Enter(&read, wire.EnterWorld{})
	}
	l, sent, rests := r.loops[0], int64(0), 0
	r.eventually("a resting loop has caught up for two ticks in a row", func() bool {
		time.Sleep(50 * time.Millisecond) // to keep within the rate of moves
		for _, c := range walkers {
			c.Move(1, 1, 0)
			sent++
		}
		deadline := r.gateway.Clock.Now()
		// A busy machine can outlast a tick's patience or hold a packet back, and then the count starts again.
		waited, upTo := r.CatchUp(deadline), owner.Time(l.readUpTo.Load())
		rests++
		if !waited || upTo == owner.Never || upTo < deadline || read.Load() != sent {
			rests = 0
		}
		return rests == 2
	})
	last := walkers[len(walkers)-1]
	session.End(wire.ClosedShutdown, "")
	for buffer := make([]byte, 4096); last.Closed == nil; {
		n, err := last.in.Read(buffer)
		must(t, err)
		must(t, engine.Of(last).Receive(buffer[:n]))
	}
	for _, c := range walkers {
		must(t, c.conn.Close())
	}
}

func TestWhatWasQueuedJustBeforeARestIsWrittenDuringIt(t *testing.T) {
	r, l := &rig{t: t}, &loop{}
	l.prepareRests(nil)
	l.pause = time.Hour
	l.queue(&link{loop: l})
	go l.rest()
	defer signal(l.endRest)
	r.eventually("the link is flushed", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.first == nil
	})
}

func TestNewConnectionsAndClosingDoNotWaitForARest(t *testing.T) {
	r := newRig(t, func(g *settings.Gateway) { g.Loops = 1 })
	l := r.loops[0]
	l.pause, l.windowEnd = time.Hour, owner.Never
	l.schedule(taskRound)
	r.eventually("the loop rests", func() bool { return l.readUpTo.Load() != int64(owner.Never) })
	clients := []*raw{r.connect(r.TCPAddr()), r.connect(r.TCPAddr()), r.connect(r.TCPAddr())}
	r.eventually("all are open", func() bool { return l.open.Load() == int64(len(clients)) })
	for _, c := range clients {
		must(t, c.conn.Close())
	}
}

func TestALoopRestsOnlyWhileThatPays(t *testing.T) {
	l := &loop{}
	l.prepareRests(newRig(t, func(*settings.Gateway) {}).gateway)
	for i, window := range []struct {
		moves, others int
		rests         bool
	}{{280, 6, false}, {390, 0, false}, {400, 10, true}, {310, 0, true}, {280, 6, false}, {310, 0, false}, {1000, 300, false}, {1000, 0, true}, {0, 0, false}} {
		l.moves, l.others = window.moves, window.others
		l.choosePause(l.windowEnd)
		if rests := l.pause > 0; rests != window.rests {
			t.Errorf("after window %d, %+v, the pause is %v", i, window, l.pause)
		}
	}
}
