package bots

import (
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

// answerWait is well above the server's own time-outs, so a request that outlasts it has been lost.
const answerWait = 20 * time.Second

// pending is the request that awaits its answer. A fighter decides nothing more until then.
type pending struct {
	op wire.Opcode
	// answeredBy takes note of a frame if it is the answer.
	answeredBy func(wire.Frame) bool
	pause      time.Duration // after the answer
}

func (f *fighter) send(message wire.Message) { f.err = errors.Join(f.err, f.s.Send(message)) }

// nameOf returns the name of a message, or "" if the realm has no such message.
func (f *fighter) nameOf(op wire.Opcode) string {
	if i := slices.IndexFunc(f.s.Schema.Messages, func(m wire.MessageInfo) bool { return m.Op == op }); i >= 0 {
		return f.s.Schema.Messages[i].Name
	}
	return ""
}

// await sends a request, unless the realm leaves its feature out.
func (f *fighter) await(request wire.Message, pause time.Duration, answeredBy func(wire.Frame) bool) bool {
	op := request.Spec().Op
	if f.nameOf(op) == "" {
		return false
	}
	f.asked, f.thinkAt = &pending{op, answeredBy, pause}, f.now+answerWait
	f.send(request)
	return true
}

// ask sends a request whose outcome the next snapshots show. Success adds to the counter, which may be nil.
func ask[Reply wire.Message](f *fighter, request wire.Message, counter *int) bool {
	return f.await(request, thinkInterval, func(frame wire.Frame) bool {
		_, ok := client.As[Reply](frame)
		if ok && counter != nil {
			f.tally.count(counter)
		}
		return ok
	})
}

// do sends a request, and counts its success as a deed unless that is "".
func do[Reply wire.Message](f *fighter, deed string, request wire.Message) bool {
	return doThen(f, deed, request, func(Reply) bool { return false })
}

// doThen is do with a next step, which gets the reply and has the fighter's next turn if it wants it.
func doThen[Reply wire.Message](f *fighter, deed string, request wire.Message, then func(Reply) bool) bool {
	return f.await(request, stepInterval, func(frame wire.Frame) bool {
		reply, ok := client.As[Reply](frame)
		if ok {
			f.did(deed)
			f.next = func() bool { return then(reply) }
		}
		return ok
	})
}

func (f *fighter) did(deed string) {
	if deed != "" {
		f.tally.add(f.tally.Deeds, deed)
	}
}

// hear takes every frame but a snapshot.
func (f *fighter) hear(frame wire.Frame) {
	refusal, refused := client.As[wire.Refused](frame)
	if refused {
		f.tally.add(f.tally.Refusals, f.nameOf(refusal.Request)+" "+refusal.Code)
	}
	_, resumed := client.As[wire.LoggedIn](frame) // the answer may have gone down with the connection
	if a := f.asked; a != nil && (resumed || refused && refusal.Request == a.op || a.answeredBy(frame)) {
		f.asked, f.thinkAt = nil, f.now+a.pause
	}
	f.news.hear(f, frame)
}
