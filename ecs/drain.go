package ecs

import (
	"iter"
	"maps"
	"reflect"
	"unsafe"

	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
)

// How many of one session's messages may wait. Rate limits keep a client far below these unless the map stalls.
const (
	maxHighWaiting   = 512
	maxNormalWaiting = 128
)

type handler struct {
	site site
	row  *wire.Row
	run  func(*Map, *Player, *gateway.Input) error
}

// envelope is a client's message, or else work from another owner.
type envelope struct {
	from    Entity
	handler *handler
	input   gateway.Input
	work    func()
}

// Handle registers the handler of a client's message, whose tag must be
// [wire.World]. An error refuses the request; see [wire.Refusal]. A handler
// must not keep message.
func Handle[M wire.Message](r *Rules, handle func(m *Map, p *Player, message *M) error) {
	var zero M
	row, err := r.table.Add(zero)
	switch {
	case err != nil:
		r.Config.Fault(err)
		return
	case row.Tag != wire.World:
		r.Fail("message %v is handled in a map, so its tag must be wire.World", row.Type)
		return
	case r.handlers[row.Op] != nil:
		r.Fail("message %v already has a handler", row.Type)
		return
	}
	run := func(m *Map, p *Player, input *gateway.Input) error { return handle(m, p, input.Message.(*M)) }
	if row.Packed {
		run = func(m *Map, p *Player, input *gateway.Input) error {
			return handle(m, p, (*M)(unsafe.Pointer(&input.Packed)))
		}
	}
	r.handlers[row.Op] = &handler{newHook(r, row.Name, run).site, row, run}
}

// Receive registers the handler of a message from the realm. The player is nil
// for a message to the whole map.
func Receive[M any](r *Rules, receive func(m *Map, p *Player, message M)) {
	typ := reflect.TypeFor[M]()
	if _, taken := r.receivers[typ]; taken {
		r.Fail("message %v already has a handler in the map", typ)
	}
	r.receivers[typ] = newHook(r, typ.Name(), func(m *Map, p *Player, message any) { receive(m, p, message.(M)) })
}

// Received lists the types of message that maps receive.
func (r *Rules) Received() iter.Seq[reflect.Type] { return maps.Keys(r.receivers) }

// Tell sends a message to the handler that [Receive] registered, for one
// character or, with "", for the map. It is lost if that character has left or the inbox is full.
func (m *Map) Tell(character string, message any) { m.TellOr(character, message, func() {}) }

// TellOr is [Map.Tell] that calls lost, on any goroutine, if the message is.
func (m *Map) TellOr(character string, message any, lost func()) {
	e := envelope{work: func() {
		p := m.byCharacter[character]
		if receiver, ok := m.rules.receivers[reflect.TypeOf(message)]; !ok {
			m.log.Error("no rule receives a message", "type", reflect.TypeOf(message))
		} else if p != nil || character == "" {
			m.run(receiver.site, p, func() { receiver.run(m, p, message) })
		} else {
			lost()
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

func (in *inlet) Deliver(from *gateway.Session, row *wire.Row, input *gateway.Input) bool {
	m, waiting, limit := in.on, &in.normalWaiting, int32(maxNormalWaiting)
	if row.High {
		waiting, limit = &in.highWaiting, maxHighWaiting
	}
	h := m.rules.handlers[row.Op]
	if h == nil {
		from.Refuse(row.Op, wire.ErrNotNow)
		return true
	}
	if waiting.Add(1) > limit {
		waiting.Add(-1)
		return false
	}
	receipt := m.inbox.Force(envelope{from: in.Entity, handler: h, input: *input})
	if receipt == owner.First {
		m.wakeForTick()
	}
	return receipt != owner.Rejected
}

func (m *Map) drain(start owner.Time) {
	m.takeInbox()
	if m.state == stopping {
		m.inbox.Close()
		m.takeInbox()
	}
	if !m.report.Short || m.state == stopping {
		m.drainNormal(start)
	}
	if m.state == stopping {
		m.deliverEvents()
		for _, p := range m.players {
			p.HandBack(Stopping)
		}
	}
}

func (m *Map) takeInbox() {
	batch := m.inbox.Take()
	m.report.Drained += len(batch)
	m.unreplicated = m.unreplicated || len(batch) > 0
	for i := 0; i < len(batch) && m.state != failed; i++ {
		e := &batch[i]
		p := m.PlayerOf(e.from)
		switch {
		case e.work != nil:
			e.work()
		case p == nil:
		case e.handler.row.High:
			p.highWaiting.Add(-1)
			m.handle(p, e)
		default:
			if p.normal.Push(*e); p.normal.Len() == 1 {
				m.turns.Push(p.Entity)
			}
			m.normalWaiting++
		}
	}
}

// drainNormal takes one message from each waiting player in turn, so that none can starve another.
func (m *Map) drainNormal(start owner.Time) {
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
		p.turnAway(e)
		return
	}
	m.run(e.handler.site, p, func() {
		if err := e.handler.run(m, p, &e.input); err != nil {
			p.Session.Refuse(e.input.Op, err)
		}
	})
}

func (p *Player) turnAway(e *envelope) {
	if !e.handler.row.Hot() {
		p.Session.Refuse(e.input.Op, wire.ErrNotNow)
	}
}
