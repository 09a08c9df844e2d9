package ecs

import (
	"iter"
	"maps"
	"reflect"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/prefetch"
	"github.com/tickhold/tickhold/internal/sessions"
)

// How many of one session's messages may wait. Rate limits keep a client far below these unless the map stalls.
const (
	maxHighWaiting   = 512
	maxNormalWaiting = 128
)

// expectedAtOnce is how many messages have their memory loaded together.
const expectedAtOnce = 32

// envelope is a client's message, or else work from another owner.
type envelope struct {
	from    Entity
	session *sessions.Session
	handler *handler
	input   sessions.Input
	work    func()
}

// Received lists the types of message that maps receive.
func (r rulesEngine) Received() iter.Seq[reflect.Type] { return maps.Keys(r.receivers) }

// Tell sends a message to the handler that [Receive] registered, for one
// character or, with "", for the map. It is lost if that character has left or the inbox is full.
func (m mapEngine) Tell(character string, message any) { m.Forward(character, Request{}, message) }

// Forward is [Control.Tell] for a message that carries a request on, which is refused if the message is lost.
func (m mapEngine) Forward(character string, q Request, message any) {
	lost := func() {
		if q.Session != 0 {
			m.ReplyError(q, wire.ErrNotNow)
		}
	}
	e := envelope{work: func() {
		p := m.byCharacter[character]
		receiver, ok := m.rules.receivers[reflect.TypeOf(message)]
		switch {
		case !ok:
			m.log.Error("no rule receives a message", "type", reflect.TypeOf(message))
		case p == nil && character != "" || q.Session != 0 && !p.awaits(q):
			lost()
		default:
			m.run(receiver.site, p, func() {
				if err := receiver.run(m.Map, p, q, message); err != nil {
					m.ReplyError(q, err)
				}
			})
		}
	}}
	if _, urgent := message.(owner.Urgent); urgent {
		if !m.control(e.work) {
			lost()
		}
	} else if receipt := m.inbox.Push(e); receipt == owner.First {
		m.wakeForTick()
	} else if receipt == owner.Rejected {
		lost()
	}
}

// control sends work on the lane that is never full, and has it done at once.
func (m *Map) control(work func()) bool {
	if m.inbox.Force(envelope{work: work}) == owner.Rejected {
		return false
	}
	m.task.Wake()
	return true
}

func (m *Map) wakeForTick() { m.task.WakeAt(owner.Time(m.nextTick.Load())) }

// inlet is a player as the gateway sees it, on the gateway's goroutines.
type inlet Player

func (in *inlet) Deliver(from *sessions.Session, row *messages.Row, input *sessions.Input) error {
	m, waiting, limit := in.on, &in.normalWaiting, int32(maxNormalWaiting)
	if row.High {
		waiting, limit = &in.highWaiting, maxHighWaiting
	}
	h := m.rules.handlers[row.Op]
	if h == nil {
		return wire.ErrNotNow
	}
	if waiting.Add(1) > limit {
		waiting.Add(-1)
		return wire.ErrBusy
	}
	receipt := m.inbox.Force(envelope{from: in.Entity, session: from, handler: h, input: *input})
	switch receipt {
	case owner.First:
		m.wakeForTick()
	case owner.Rejected:
		return wire.ErrBusy
	}
	return nil
}

func (m *Map) handleMessages(start owner.Time) {
	m.takeInbox()
	if m.state == stopping {
		m.inbox.Close()
		m.takeInbox()
	}
	if !m.report.Short || m.state == stopping {
		m.handleNormal(start)
	}
	if m.state == stopping {
		m.deliverEvents()
		for _, p := range m.players {
			m.dismiss(p)
		}
	}
}

func (m *Map) takeInbox() {
	batch := m.inbox.Take()
	m.report.Drained += len(batch)
	m.unreplicated = m.unreplicated || len(batch) > 0
	for i := 0; i < len(batch) && m.state != failed; i++ {
		if i%expectedAtOnce == 0 {
			m.expect(batch[i:])
		}
		e := &batch[i]
		p := m.PlayerOf(e.from)
		switch {
		case e.work != nil:
			m.label(0)
			e.work()
		case p == nil:
			e.turnAway()
		case e.handler.row.High:
			p.highWaiting.Add(-1)
			m.label(e.handler.site) // which lasts for a run of like messages
			m.handle(p, e)
		default:
			p.normal.Push(*e)
			if p.normal.Len() == 1 {
				m.turns.Push(p.Entity)
			}
			m.normalWaiting++
		}
	}
	m.label(0)
}

// expect asks for the memory of the next messages' senders all at once, so that the waits overlap.
func (m *Map) expect(batch []envelope) {
	for i := range min(len(batch), expectedAtOnce) {
		if p := m.slots[batch[i].from.ID()].player; p != nil {
			prefetch.Head(p)
		}
	}
}

// handleNormal takes one message from each waiting player in turn, so that none can starve another.
func (m *Map) handleNormal(start owner.Time) {
	settings := &m.latest.Maps
	end := start.Add(settings.NormalDrainBudget.Duration)
	for done := 0; m.turns.Len() > 0 && m.state != failed; {
		if m.state != stopping && done >= settings.NormalDrainFloor && m.host.Clock.Now() >= end {
			break
		}
		turn, _ := m.turns.Pop()
		p := m.PlayerOf(turn)
		if p == nil {
			continue
		}
		m.current, _ = p.normal.Pop()
		if p.normal.Len() > 0 {
			m.turns.Push(turn)
		}
		p.normalWaiting.Add(-1)
		m.normalWaiting--
		m.unreplicated = true
		m.handle(p, &m.current)
		done++
	}
	m.current, m.report.Waiting = envelope{}, m.normalWaiting
}

func (m *Map) handle(p *Player, e *envelope) {
	if p.cause != 0 {
		e.turnAway()
		return
	}
	m.run(e.handler.site, p, func() {
		if err := e.handler.run(m, p, &e.input); err != nil {
			p.session().Reply(e.input.Request, e.input.Op, sessions.RefusalOf(e.input.Op, err, m.log))
		}
	})
}

func (e *envelope) turnAway() { e.session.TurnAway(e.input.Request, e.handler.row, wire.ErrNotNow) }
