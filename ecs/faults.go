package ecs

import (
	"maps"
	"runtime/pprof"

	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/owner"
)

// run calls a rule, and says whether it ended without a panic. A panic costs
// the culprit, if there is one, its session.
func (m *Map) run(at site, culprit *Player, rule func()) bool {
	if m.state == failed {
		return false
	}
	caller := m.site
	m.label(at)
	outer, outerFetches := m.changes.Begin(), m.fetches.begin()
	fault := owner.Try(rule)
	if fault != nil {
		m.recover(fault, culprit)
	}
	m.changes.End(outer)
	m.settleFetches(fault != nil)
	m.fetches.fetchFrame = outerFetches
	m.label(caller)
	if m.givenUp.Load() {
		m.state = failed
	}
	return fault == nil && m.state != failed
}

// RunFor runs work that a player has asked for inside the running rule. As in a handler, a panic costs that player its session.
func (m mapEngine) RunFor(p *Player, work func()) { m.run(m.site, p, work) }

func (m *Map) label(at site) {
	if m.watch != nil {
		m.chargeRule()
	}
	if at != m.site {
		m.site = at
		pprof.SetGoroutineLabels(&m.labels[at])
	}
}

func (m *Map) recover(fault *owner.Panic, culprit *Player) {
	fault.Log(m.log, m.rules.sites[m.site])
	m.report.Faults++
	// Half a change of value must never be saved.
	for _, p := range m.changes.List() {
		p.record.Spoil()
		p.HandBack(Faulted)
	}
	if culprit != nil {
		culprit.HandBack(Faulted)
	}
	if (culprit == nil || m.firstOffence(culprit)) && m.faults.Count(m.now) {
		m.fail()
	}
}

// firstOffence counts one character once in each window, so that it cannot stop a map for everyone else.
func (m *Map) firstOffence(p *Player) bool {
	maps.DeleteFunc(m.offenders, func(_ string, at owner.Time) bool { return m.now.Sub(at) > m.faults.Window })
	if _, known := m.offenders[p.Character]; known {
		return false
	}
	if m.offenders == nil {
		m.offenders = map[string]owner.Time{}
	}
	m.offenders[p.Character] = m.now
	return true
}

func (m *Map) fail() {
	if m.state != failed {
		m.state = failed
		m.log.Error("stopping a map that has faulted")
	}
}

// GiveUp ends a map that is stuck in its tick. The watchdog calls it.
func (m mapEngine) GiveUp() {
	m.givenUp.Store(true)
	m.holdings.abandon()
	m.host.Openings.Finish(&m.opening)
	m.host.Stagger.Leave(&m.offset)
	m.inbox.Close()
	m.host.Post(maphost.Stopped{Map: m.ID, Stuck: true})
}

// IsGivenUp says whether the watchdog has ended the map, so that nothing more may leave it.
func (m mapEngine) IsGivenUp() bool { return m.givenUp.Load() }

func (m *Map) close() {
	m.holdings.abandon()
	m.inbox.Close()
	m.task.Remove()
	m.host.Stagger.Leave(&m.offset)
	m.Post(maphost.Stopped{Map: m.ID})
}
