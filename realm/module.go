package realm

import (
	"log/slog"
	"sync"
	"time"

	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
)

// Module is one part of the realm. Its handlers run one at a time and must not
// block. Apart from [Module.Do] and [Module.DoFor], call it only from them.
type Module struct {
	*Realm
	Log *slog.Logger

	name    string
	owner   *moduleOwner
	faults  owner.FaultLimit
	onStart []func()
	onStop  []func(done func())
	onFault []func(repeated bool)
}

// OnStart runs when the node starts.
func (m *Module) OnStart(start func()) { m.onStart = append(m.onStart, start) }

// OnStop runs at shutdown, which goes on once it has called done.
func (m *Module) OnStop(stop func(done func())) { m.onStop = append(m.onStop, stop) }

// OnFault runs after one of the module's handlers has panicked. Repeated says
// that the limit on faults has been reached, and the module should start afresh.
func (m *Module) OnFault(mend func(repeated bool)) { m.onFault = append(m.onFault, mend) }

// Now returns the time of this step.
func (m *Module) Now() owner.Time { return m.owner.now }

// After runs work later.
func (m *Module) After(delay time.Duration, work func()) owner.TimerID {
	return m.owner.wheel.Add(m.Now().Add(delay), job{module: m, run: work})
}

// Cancel stops a timer.
func (m *Module) Cancel(timer owner.TimerID) { m.owner.wheel.Cancel(timer) }

// Do runs work on the module's owner. It is how the result of a store call or
// of other slow work comes back, and is safe on any goroutine.
func (m *Module) Do(work func()) { m.DoFor(nil, work) }

// DoFor is [Module.Do] for work that a session asked for. A panic ends that session.
func (m *Module) DoFor(s *gateway.Session, work func()) { m.owner.post(job{m, work, s}, true) }

func (m *Module) run(j job) (clean bool) {
	fault := owner.Try(j.run)
	if fault == nil {
		return true
	}
	fault.Log(m.Log, m.name)
	m.owner.faults.Add(1)
	if j.culprit != nil {
		j.culprit.End(wire.ClosedFault, wire.ErrServerFault.Error())
	}
	repeated := m.faults.Count(m.Now())
	for _, mend := range m.onFault {
		if fault := owner.Try(func() { mend(repeated) }); fault != nil {
			fault.Log(m.Log, m.name)
		}
	}
	return false
}

func (m *Module) stop(stop func(done func()), next func()) {
	done := sync.OnceFunc(next)
	if !m.run(job{run: func() { stop(done) }}) {
		done()
	}
}
