package ecs

import (
	"context"
	"runtime/pprof"

	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/owner"
)

// TickReport is what one tick measured, such as its Duration, Phases and Lateness. Its receiver must not keep it.
type TickReport = maphost.TickReport

// Step runs one tick. The scheduler calls it.
func (m mapEngine) Step(now owner.Time) (next owner.Time) {
	if m.state == unopened {
		defer m.host.Openings.Finish(&m.opening)
	}
	m.tools.mark.Run(func() { next = m.step(now) })
	return next
}

func (m *Map) step(now owner.Time) (next owner.Time) {
	m.site = 0
	m.beginFigures(now)
	pprof.SetGoroutineLabels(&m.labels[0])
	if fault := owner.Try(func() { m.tick(now) }); fault != nil {
		m.recover(fault, nil)
		m.fail()
	}
	m.tools.observe(&m.report)
	pprof.SetGoroutineLabels(context.Background())
	if m.state > running {
		m.close()
		return owner.Never
	}
	return m.endFigures(m.nextDeadline())
}

func (m *Map) tick(start owner.Time) {
	began := m.host.Stopwatch.Now()
	replicate := m.advance(start)
	m.report.Replicated = replicate
	if m.state == unopened {
		m.open()
	}
	mark := began
	for phase := Drain; phase < PhaseCount && m.state != failed; phase++ {
		switch phase {
		case Drain:
			m.handleMessages(start)
		case Timers:
			if !m.report.Short {
				m.fireTimers()
			}
		case Events:
			m.deliverEvents()
		case Replication:
			m.unreplicated = m.unreplicated && !replicate
		case Flush:
			m.saveDirty()
		}
		if !m.report.Short && (phase != Replication || replicate) {
			m.runAll(m.rules.systems[phase])
		}
		if phase == Replication {
			m.endReplication(replicate)
		}
		m.handBackLeavers()
		if phase == Flush {
			m.endFlush()
		}
		end := m.host.Stopwatch.Now()
		m.report.Phases[phase], mark = end.Sub(mark), end
	}
	m.report.Duration = mark.Sub(began)
}

// advance sets the tick's time, and says whether its replication phase is due.
func (m *Map) advance(now owner.Time) (replicate bool) {
	tick, interval := m.World.Tick.Duration, m.World.ReplicationInterval.Duration
	deadline := m.onGrid(now)
	m.report = TickReport{Short: deadline <= m.lastTick, Worker: m.task.Worker()}
	if m.report.Short || m.parked {
		m.now = max(m.now, now)
	} else {
		m.now = max(m.now, deadline)
		m.report.Lateness = now.Sub(m.lastTick.Add(tick))
		m.report.Skipped = int(m.report.Lateness / tick)
	}
	if m.report.Short {
		return false
	}
	replicate = deadline.Sub(m.grid)/interval > m.lastTick.Sub(m.grid)/interval
	m.lastTick, m.awake = deadline, false
	m.ticks++
	m.nextTick.Store(int64(deadline.Add(tick)))
	return replicate
}

// onGrid returns the latest deadline that is not after t.
func (m *Map) onGrid(t owner.Time) owner.Time { return t.Add(-(t.Sub(m.grid) % m.World.Tick.Duration)) }

func (m *Map) endReplication(replicated bool) {
	if replicated {
		m.signals, m.signalBytes = m.signals[:0], m.signalBytes[:0]
	}
	if m.entries {
		m.entries = false
		m.runAll(m.rules.greeted)
	}
}

func (m *Map) endFlush() {
	m.runAll(m.rules.flushed)
	if m.state == stopping {
		m.runAll(m.rules.stopped)
	}
}

func (m *Map) runAll(hooks []hook[func(*Map)]) {
	for _, hook := range hooks {
		m.run(hook.site, nil, func() { hook.run(m) })
	}
}

func (m *Map) nextDeadline() owner.Time {
	next := owner.Time(m.nextTick.Load())
	m.parked = !m.awake && !m.unreplicated && m.turns.Len()+m.events.Len()+len(m.dirty) == 0 &&
		(!m.rules.restless || len(m.players) == 0)
	if !m.parked {
		return next
	}
	timer := m.wheel.Next()
	if timer == owner.Never {
		return timer
	}
	return max(next, m.onGrid(timer.Add(m.World.Tick.Duration-1)))
}
