package sockets

import (
	"errors"
	"time"
)

// A loop is given its tasks by a byte on its wake-up socket, which takes its
// turn among the clients' sockets. gnet's task queue will not do: it runs until
// it is empty, so under load one flush would follow another and nothing be read.
const (
	taskFlush = 1 << iota
	taskSweep
	taskShutDown
	taskRound
	taskLag
)

func (l *loop) openWakeUpSocket() error {
	writer, reader, err := socketPair()
	if err != nil {
		return err
	}
	if _, err := l.engine.Enroll(reader); err != nil {
		return errors.Join(err, writer.Close())
	}
	l.wakeUp = writer
	l.scheduler.Go(l.runScheduler)
	return nil
}

var wakeUpByte = []byte{1}

// schedule writes only for the first task that waits, so the socket never fills and the loop can wake itself.
func (l *loop) schedule(task uint32) {
	if l.tasks.Or(task) != 0 {
		return
	}
	if _, err := l.wakeUp.Write(wakeUpByte); err != nil {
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
	l.first, l.last = k, k
	if l.resting {
		signal(l.flushWanted)
	} else {
		signal(l.wanted)
	}
}

// runScheduler writes to the wake-up socket, so that a tick makes no system call.
func (l *loop) runScheduler() {
	settings := &l.gateway.Settings
	shortest := min(settings.LoginTimeout.Duration, settings.PingInterval.Duration, settings.IdleTimeout.Duration)
	ticker := time.NewTicker(min(time.Second, max(shortest/4, time.Millisecond)))
	defer ticker.Stop()
	periodic, closing := uint32(taskSweep), l.closing
	for {
		select {
		case <-l.wanted:
			l.schedule(taskFlush)
		case <-l.newsTimer.C:
			l.releaseNews()
		case <-l.arrivalTimer.C:
			l.schedule(taskLag)
		case <-ticker.C:
			l.schedule(periodic)
		case <-closing:
			closing, periodic = nil, taskShutDown
			ticker.Reset(closingSweep)
		case <-l.quit:
			return
		}
	}
}

// runTasks does each task once, however often it was asked for.
func (l *loop) runTasks() {
	tasks := l.tasks.Swap(0)
	l.shuttingDown = l.shuttingDown || tasks&taskShutDown != 0
	if l.shuttingDown || tasks&taskSweep != 0 {
		l.sweep()
	}
	l.flush()
	if l.shuttingDown || tasks&taskLag != 0 {
		l.deliverLagged()
	}
	if tasks&taskRound != 0 {
		l.endRound()
	}
}
