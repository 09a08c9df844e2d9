package realm

import (
	"context"
	"runtime/pprof"
	"sync/atomic"

	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/owner"
)

// inboxLimit bounds the ordinary messages that wait for one owner.
const inboxLimit = 1 << 16

// job is one piece of a module's work.
type job struct {
	module *Module
	run    func()
	// culprit is the session that asked for it, and loses its connection if it panics.
	culprit *gateway.Session
}

// moduleOwner runs the modules that share it.
type moduleOwner struct {
	name     string
	inbox    *owner.Inbox[job]
	local    owner.Ring[job] // messages between its own modules, which need no lock
	task     *owner.Task
	wheel    *owner.Wheel[job]
	requests *owner.Requests
	labels   context.Context
	now      owner.Time

	faults, dropped atomic.Uint64
}

func newOwner(name string) *moduleOwner {
	return &moduleOwner{name: name, inbox: owner.NewInbox[job](inboxLimit)}
}

func (o *moduleOwner) start(env Env) {
	o.now = env.Clock.Now()
	o.wheel, o.requests = owner.NewWheel[job](o.now), owner.NewRequests(o.now)
	o.labels = pprof.WithLabels(context.Background(), pprof.Labels("owner", o.name))
	o.task = env.Schedule(o.name, o)
}

func (o *moduleOwner) post(j job, urgent bool) bool {
	push := o.inbox.Push
	if urgent {
		push = o.inbox.Force
	}
	receipt := push(j)
	switch receipt {
	case owner.First:
		o.task.Wake()
	case owner.Rejected:
		o.dropped.Add(1)
	}
	return receipt != owner.Rejected
}

// Step implements [owner.Owner].
func (o *moduleOwner) Step(now owner.Time) owner.Time {
	pprof.SetGoroutineLabels(o.labels)
	o.now = now
	o.requests.Expire(now)
	o.runLocal()
	for _, j := range o.inbox.Take() {
		j.module.run(j)
		o.runLocal()
	}
	for _, j, ok := o.wheel.Pop(now); ok; _, j, ok = o.wheel.Pop(now) {
		j.module.run(j)
		o.runLocal()
	}
	return min(o.wheel.Next(), o.requests.Next())
}

func (o *moduleOwner) runLocal() {
	for j, ok := o.local.Pop(); ok; j, ok = o.local.Pop() {
		j.module.run(j)
	}
}
