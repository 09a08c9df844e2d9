package realm

import (
	"errors"
	"reflect"
	"time"

	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
)

// RequestTimeout ends a request between owners that gets no reply. It is above the longest wait for a claim.
const RequestTimeout = 30 * time.Second

// ErrNoAnswerer ends a request that no installed module answers.
var ErrNoAnswerer = errors.New("no module answers the request")

type receiver struct {
	module  *Module
	receive func(any)
}

// Receive registers a handler for messages of a type from maps and other
// modules. Several modules may receive the same type.
func Receive[M any](m *Module, receive func(M)) {
	typ := reflect.TypeFor[M]()
	m.receivers[typ] = append(m.receivers[typ], receiver{m, func(message any) { receive(message.(M)) }})
}

// Post sends a message to the modules that receive its type, from any
// goroutine. Unless it is [owner.Urgent], it is lost when their inbox is full.
func (r *Realm) Post(message any) { r.send(nil, message) }

// Send is [Realm.Post] for a module's handlers. A receiver on the same owner gets the message with no lock.
func (m *Module) Send(message any) { m.send(m.owner, message) }

func (r *Realm) send(from *moduleOwner, message any) {
	_, urgent := message.(owner.Urgent)
	for _, to := range r.receivers[reflect.TypeOf(message)] {
		to.module.deliver(from, func() { to.receive(message) }, urgent)
	}
}

func (m *Module) deliver(from *moduleOwner, work func(), urgent bool) {
	if j := (job{module: m, run: work}); from == m.owner {
		from.local.Push(j)
	} else {
		m.owner.post(j, urgent)
	}
}

// request is a message that wants a reply.
type request[Q any] struct {
	question Q
	from     *Module
	id       owner.RequestID
}

// Answer registers the handler of a type of request. It calls reply once, then or later.
func Answer[Q, A any](m *Module, answer func(question Q, reply func(A, error))) {
	Receive(m, func(r request[Q]) {
		answer(r.question, func(reply A, err error) {
			r.from.deliver(m.owner, func() { r.from.owner.requests.Finish(r.id, reply, err) }, true)
		})
	})
}

// Ask sends a request. It ends in exactly one call of done: with the reply, or with [owner.ErrTimeout].
func Ask[A, Q any](m *Module, question Q, done func(A, error)) {
	id := m.owner.requests.Open(m.Now().Add(RequestTimeout), func(reply any, err error) {
		answer, _ := reply.(A)
		m.deliver(m.owner, func() { done(answer, err) }, true)
	})
	if message := (request[Q]{question, m, id}); len(m.receivers[reflect.TypeOf(message)]) > 0 {
		m.Send(message)
	} else {
		m.owner.requests.Finish(id, nil, ErrNoAnswerer)
	}
}

type inlet struct {
	module *Module
	handle func(*gateway.Session, *gateway.Input) error
}

func (in inlet) Deliver(from *gateway.Session, _ *wire.Row, input *gateway.Input) bool {
	kept := *input
	return in.module.owner.post(job{in.module, func() {
		if err := in.handle(from, &kept); err != nil {
			from.Refuse(kept.Op, err)
		}
	}, from}, false)
}

// Handle registers the handler of a client's JSON message, whose tag must be
// [wire.Account] or [wire.Realm]. An error refuses the request; see [wire.Refusal].
func Handle[M wire.Message](m *Module, handle func(s *gateway.Session, message *M) error) {
	var zero M
	switch row, err := m.Rules.Table().Add(zero); {
	case err != nil:
		m.Config.Fault(err)
	case row.Tag != wire.Account && row.Tag != wire.Realm || row.Packed:
		m.Rules.Fail("message %v is handled in a module, so it must be JSON, with the tag wire.Account or wire.Realm", row.Type)
	case m.inlets[row.Op] != nil:
		m.Rules.Fail("message %v already has a handler", row.Type)
	default:
		m.inlets[row.Op] = inlet{m, func(s *gateway.Session, input *gateway.Input) error { return handle(s, input.Message.(*M)) }}
	}
}
