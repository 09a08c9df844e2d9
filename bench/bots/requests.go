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
	op      wire.Opcode
	call    *client.Pending // nil for a journey, which ends in an arrival
	onReply func(wire.Frame)
	pause   time.Duration // after the answer
	sent    time.Time     // only for the report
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
func (f *fighter) await(request wire.Message, reply wire.Opcode, pause time.Duration, onReply func(wire.Frame)) bool {
	op := request.Spec().Op
	if f.nameOf(op) == "" {
		return false
	}
	call, err := f.s.Ask(request, reply)
	if err != nil {
		f.err = errors.Join(f.err, err)
		return false
	}
	f.asked, f.thinkAt = &pending{op, call, onReply, pause, time.Now()}, f.now+answerWait
	return true
}

// collect ends the wait for a request that has been answered. An answer that is repeated after a resume reaches no listener.
func (f *fighter) collect() {
	a := f.asked
	if a == nil || a.call == nil || !a.call.Ended {
		return
	}
	f.tally.record(answer, time.Since(a.sent))
	if a.call.Err != nil {
		f.countLoss(a.call.Err)
	} else {
		a.onReply(a.call.Reply)
	}
	f.asked, f.thinkAt = nil, f.now+a.pause
}

// countLoss counts a request that has failed, unless it was plainly refused.
func (f *fighter) countLoss(err error) {
	if _, refused := errors.AsType[wire.Refused](err); !refused {
		f.tally.add(f.tally.Unanswered, f.nameOf(f.asked.op))
	} else if client.Is(err, wire.ErrOutcomeUnknown) {
		f.tally.add(f.tally.Unknown, f.nameOf(f.asked.op))
	}
}

// giveUp counts the request that the fighter still waits for as lost.
func (f *fighter) giveUp() {
	f.collect()
	if f.asked != nil {
		f.tally.add(f.tally.Unanswered, f.nameOf(f.asked.op))
	}
	f.asked = nil
}

// ask sends a request whose outcome the next snapshots show. Success adds to the counter, which may be nil.
func ask[Reply wire.Message](f *fighter, request wire.Message, counter *int) bool {
	return f.await(request, wire.OpOf[Reply](), thinkInterval, func(frame wire.Frame) {
		_, ok := client.As[Reply](frame)
		if ok && counter != nil {
			f.tally.count(counter)
		}
	})
}

// do sends a request, and counts its success as a deed unless that is "".
func do[Reply wire.Message](f *fighter, deed string, request wire.Message) bool {
	return doThen(f, deed, request, func(Reply) bool { return false })
}

// doThen is do with a next step, which gets the reply and has the fighter's next turn if it wants it.
func doThen[Reply wire.Message](f *fighter, deed string, request wire.Message, then func(Reply) bool) bool {
	return f.await(request, wire.OpOf[Reply](), stepInterval, func(frame wire.Frame) {
		reply, ok := client.As[Reply](frame)
		if ok {
			f.did(deed)
			f.next = func() bool { return then(reply) }
		}
	})
}

func (f *fighter) did(deed string) {
	if deed != "" {
		f.tally.add(f.tally.Deeds, deed)
	}
}

// hear takes every frame but a snapshot.
func (f *fighter) hear(frame wire.Frame) {
	f.followRefs(frame)
	refusal, refused := client.As[wire.Refused](frame)
	if refused {
		f.tally.add(f.tally.Refusals, f.nameOf(refusal.Request)+" "+refusal.Code)
	}
	f.collect()
	_, resumed := client.As[wire.LoggedIn](frame) // a journey's end may have gone down with the connection
	if a := f.asked; a != nil && a.call == nil && (resumed || refused && refusal.Request == a.op || arrived(frame)) {
		if refused {
			f.countLoss(refusal)
		} else if !resumed {
			a.onReply(frame)
		}
		f.asked, f.thinkAt = nil, f.now+a.pause
	}
	f.news.hear(f, frame)
}
