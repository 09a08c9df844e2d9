package ecs

import (
	"unsafe"

	"github.com/tickhold/tickhold/gateway/wire"
)

// Sender sends one type of packed message at once, with no allocation.
type Sender[M wire.Message] struct {
	row     *wire.Row
	scratch State[senderScratch[M]]
}

type senderScratch[M any] struct {
	message     M
	body, frame []byte
}

// NewSender declares a packed message to clients.
func NewSender[M wire.Message](r *Rules) Sender[M] {
	var zero M
	row, err := r.table.Add(zero)
	if r.Config.Fault(err); err == nil && !row.Packed {
		r.Fail("message %v has a Sender, so it must be packed", row.Type)
	}
	return Sender[M]{row, NewState[senderScratch[M]](r, nil)}
}

// Send sends a message to a player's client.
func (s Sender[M]) Send(p *Player, message M) {
	scratch := s.scratch.Of(p.on)
	scratch.message = message
	scratch.body = s.row.Layout.Append(scratch.body[:0], unsafe.Pointer(&scratch.message))
	scratch.frame = wire.AppendFrame(scratch.frame[:0], s.row.Op, scratch.body)
	p.Session.Write(scratch.frame)
}
