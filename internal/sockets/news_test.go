package sockets

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/settings"
)

func TestHeldNewsArrivesWithNoSnapshotToTakeIt(t *testing.T) {
	r := newRig(t, func(g *settings.Gateway) { g.Loops = 1 })
	c, l := r.connect(r.TCPAddr()), r.loops[0]
	must(t, c.Send(hello))
	must(t, c.Send(wire.GuestLogin{}))
	session := <-r.sessions
	session.Enter(&moveCounter{}, wire.EnterWorld{})
	sent, heard, held := 0, 0, 0
	c.OnFrame = func(frame wire.Frame) {
		if frame.Op == wire.OpOf[wire.Pong]() {
			heard++
		}
	}
	r.eventually("news has been held twice", func() bool {
		l.busy.Store(true) // until the next sweep
		session.Send(wire.Pong{})
		sent++
		l.watching.Lock()
		if l.watched != nil {
			held++
		}
		l.watching.Unlock()
		for buffer := make([]byte, 4096); heard < sent; {
			n, err := c.in.Read(buffer)
			must(t, err)
			must(t, engine.Of(c).Receive(buffer[:n]))
		}
		return held == 2
	})
	must(t, c.conn.Close())
}

func TestOnlyABusyLoopHoldsNews(t *testing.T) {
	for _, second := range []struct {
		readPause time.Duration
		flushes   int
		holds     bool
	}{{50 * time.Millisecond, 2900, false}, {50 * time.Millisecond, 8000, true}, {0, 8000, false}} {
		l := &loop{}
		l.gateway = newRig(t, func(g *settings.Gateway) { g.ReadPause.Duration = second.readPause }).gateway
		l.prepareNews()
		l.flushes, l.now = second.flushes, l.now.Add(time.Second)
		l.weighFlushes()
		if (&link{loop: l}).HoldNews() != second.holds {
			t.Errorf("not as in %+v", second)
		}
	}
}
