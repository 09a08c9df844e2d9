package sockets

import (
	"bytes"
	"errors"
	"time"
)

// A loop is given its chores as bytes on a socket of its own, which takes its
// turn among the clients' sockets. gnet's task queue will not do: it runs until
// it is empty, so under load one flush would follow another and nothing be read.
const (
	choreFlush = iota
	choreSweep
	choreDismiss
)

func (l *loop) hangBell() error {
	rope, bell, err := socketPair()
	if err != nil {
		return err
	}
	if _, err := l.engine.Enroll(bell); err != nil {
		return errors.Join(err, rope.Close())
	}
	l.prompter.Go(func() {
		defer rope.Close()
		chore := make([]byte, 1)
		l.prompt(func(which byte) {
			chore[0] = which
			if _, err := rope.Write(chore); err != nil {
				l.gateway.Log.Error("cannot wake an event loop", "error", err)
			}
		})
	})
	return nil
}

// queue asks for a flush for the first link only, so a tick's snapshots share one wake-up.
func (l *loop) queue(k *link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last != nil {
		l.last.next, l.last = k, k
		return
	}
	l.first, l.last = k, k
	select {
	case l.wanted <- struct{}{}:
	default:
	}
}

// prompt rings the bell, so that a tick makes no system call.
func (l *loop) prompt(ring func(chore byte)) {
	settings := &l.gateway.Settings
	shortest := min(settings.LoginTimeout.Duration, settings.PingInterval.Duration, settings.IdleTimeout.Duration)
	ticker := time.NewTicker(min(time.Second, max(shortest/4, time.Millisecond)))
	defer ticker.Stop()
	periodic, closing := byte(choreSweep), l.closing
	for {
		select {
		case <-l.wanted:
			ring(choreFlush)
		case <-ticker.C:
			ring(periodic)
		case <-closing:
			closing, periodic = nil, choreDismiss
			ticker.Reset(closingSweep)
		case <-l.quit:
			return
		}
	}
}

// answer does each chore once, however often it was asked for.
func (l *loop) answer(chores []byte) {
	l.dismissing = l.dismissing || bytes.IndexByte(chores, choreDismiss) >= 0
	if l.dismissing || bytes.IndexByte(chores, choreSweep) >= 0 {
		l.sweep()
	}
	l.flush()
}
