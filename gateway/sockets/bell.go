package sockets

import (
	"errors"
	"time"
)

// A loop is given its chores by a byte on a socket of its own, which takes its
// turn among the clients' sockets. gnet's task queue will not do: it runs until
// it is empty, so under load one flush would follow another and nothing be read.
const (
	choreFlush = 1 << iota
	choreSweep
	choreDismiss
	choreRound
)

func (l *loop) hangBell() error {
	rope, bell, err := socketPair()
	if err != nil {
		return err
	}
	if _, err := l.engine.Enroll(bell); err != nil {
		return errors.Join(err, rope.Close())
	}
	l.rope = rope
	l.prompter.Go(l.prompt)
	return nil
}

var stroke = []byte{1}

// ring writes only for the first chore that waits, so the socket never fills and the loop can ring for itself.
func (l *loop) ring(chore uint32) {
	if l.chores.Or(chore) != 0 {
		return
	}
	if _, err := l.rope.Write(stroke); err != nil {
		l.gateway.Log.Error("cannot wake an event loop", "error", err)
	}
}

// queue asks for a flush for the first link only, so a tick's snapshots share one wake-up.
func (l *loop) queue(k *link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last != nil {
		l.last.next, l.last = k, k
		return
	}
	if l.first, l.last = k, k; l.resting {
		signal(l.flushWanted)
	} else {
		signal(l.wanted)
	}
}

// prompt rings the bell, so that a tick makes no system call.
func (l *loop) prompt() {
	settings := &l.gateway.Settings
	shortest := min(settings.LoginTimeout.Duration, settings.PingInterval.Duration, settings.IdleTimeout.Duration)
	ticker := time.NewTicker(min(time.Second, max(shortest/4, time.Millisecond)))
	defer ticker.Stop()
	periodic, closing := uint32(choreSweep), l.closing
	for {
		select {
		case <-l.wanted:
			l.ring(choreFlush)
		case <-ticker.C:
			l.ring(periodic)
		case <-closing:
			closing, periodic = nil, choreDismiss
			ticker.Reset(closingSweep)
		case <-l.quit:
			return
		}
	}
}

// answer does each chore once, however often it was asked for.
func (l *loop) answer() {
	chores := l.chores.Swap(0)
	l.dismissing = l.dismissing || chores&choreDismiss != 0
	if l.dismissing || chores&choreSweep != 0 {
		l.sweep()
	}
	if l.flush(); chores&choreRound != 0 {
		l.endRound()
	}
}
