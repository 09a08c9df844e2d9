package sessions

import (
	"encoding/binary"
	"errors"
	"log/slog"
	"time"

	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/packed"
)

// warningPace keeps an outage from filling the log with its unanswered requests.
const warningPace = 10 * time.Second

// Reply ends a request with its reply, or with a [wire.Refused]. If the request has ended already, nothing is sent.
// For the id 0 it ends the oldest open request of the opcode, and with none it is [Session.Send].
func (s *Session) Reply(id RequestID, op wire.Opcode, reply wire.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer(id, op, answer{message: reply})
}

// ReplyFrame is [Session.Reply] for a frame that is already encoded. It copies it.
func (s *Session) ReplyFrame(id RequestID, op wire.Opcode, frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer(id, op, answer{frame: frame})
}

// Acknowledge ends a request with [wire.RequestDone], if that is the reply that it waits for.
func (s *Session) Acknowledge(id RequestID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if open, found := s.requests.take(func(open request) bool { return open.id == id && open.reply == wire.OpOf[wire.RequestDone]() }); found {
		s.finish(open, answer{message: wire.RequestDone{}})
	}
}

// Refuse ends the oldest open request of an opcode. An error that is no [wire.Refusal] is logged, and the client gets a general reason.
func (s *Session) Refuse(request wire.Opcode, why error) {
	s.Reply(0, request, s.refusal(request, why))
}

// TurnAway refuses a message that its handler never got. A hot one with no id is dropped without a word, as its sender awaits none.
func (s *Session) TurnAway(id RequestID, row *messages.Row, why error) {
	if id != 0 || !row.Hot() {
		s.Reply(id, row.Op, s.refusal(row.Op, why))
	}
}

func (s *Session) refusal(request wire.Opcode, why error) wire.Refused {
	return RefusalOf(request, why, s.gateway.Log)
}

// RefusalOf returns the message that refuses a request for a reason.
func RefusalOf(request wire.Opcode, why error, log *slog.Logger) wire.Refused {
	refused, ok := errors.AsType[wire.Refused](why)
	if !ok {
		log.Error("a request failed", "opcode", request, "error", why)
		refused, _ = errors.AsType[wire.Refused](wire.ErrServerFault)
	}
	refused.Request = request
	return refused
}

// answer needs the lock.
func (s *Session) answer(id RequestID, op wire.Opcode, a answer) {
	given := a.opcode() // a nil pointer panics here, while its request is still open
	open, found := s.requests.take(func(open request) bool { return open.isMeant(id, op) })
	switch {
	case found && !open.accepts(given):
		s.gateway.Log.Error("a request was answered with another message than the reply that its Spec names", "message", open.row.Name, "answer", given)
		s.abandon(open)
	case found || id == 0:
		s.finish(open, a)
	}
}

// finish sends the answer of a request that is no longer open. The lock is held.
func (s *Session) finish(r request, a answer) {
	if r.clientID != 0 && r.row.Tag != wire.Gateway {
		s.requests.keep(r.clientID, a, s.gateway.Clock.Now())
	}
	if s.conn != nil && (r.clientID != 0 || a.opcode() != wire.OpOf[wire.RequestDone]()) {
		s.conn.sendAnswer(requestapi.AnswerHeader{ID: r.clientID}, r.opcode(), a)
	}
}

func (a answer) opcode() wire.Opcode {
	if a.message != nil {
		return a.message.Spec().Op
	}
	return opcodeOf(a.frame)
}

// takeByType finds the request that a message answers, if its handler has no request to name
// and simply sends the reply. The lock is held.
func (s *Session) takeByType(reply wire.Opcode) (request, bool) {
	return s.requests.take(func(open request) bool { return open.reply == reply && !open.row.Served })
}

// send queues a message, which may answer a request by its type. The lock is held.
func (s *Session) send(message wire.Message) {
	if refused, isRefusal := message.(wire.Refused); isRefusal {
		s.answer(0, refused.Request, answer{message: message})
	} else if open, found := s.takeByType(message.Spec().Op); found {
		s.finish(open, answer{message: message})
	} else if s.conn != nil {
		s.conn.queue(unencoded{message: message}, s.urgencyOf(message.Spec().Op))
	}
}

// answersByType sends a frame as an answer if it is one. The lock is held.
func (s *Session) answersByType(frame []byte) bool {
	if len(s.requests.open) == 0 {
		return false
	}
	open, found := s.takeByType(opcodeOf(frame))
	if found {
		s.finish(open, answer{frame: frame})
	}
	return found
}

func (g *Gateway) warnUnanswered(row *messages.Row, now owner.Time) {
	next := g.nextWarning.Load()
	if int64(now) >= next && g.nextWarning.CompareAndSwap(next, int64(now.Add(warningPace))) {
		g.Log.Warn("a request had no answer in time: its handler forgot, or the store or another node is slow", "message", row.Name)
	}
}

// appendAnswerHeader appends a header's frame with no allocation, or nothing if its id is 0.
func appendAnswerHeader(dst []byte, h requestapi.AnswerHeader) []byte {
	if h.ID == 0 {
		return dst
	}
	var room [binary.MaxVarintLen32 + 1]byte
	body := append(binary.AppendUvarint(room[:0], uint64(h.ID)), 0)
	if h.Repeated {
		body[len(body)-1] = 1
	}
	return packed.AppendFrame(dst, uint16(h.Spec().Op), body)
}
