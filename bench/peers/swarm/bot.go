//go:build linux

package swarm

import (
	"time"

	"github.com/gobwas/ws"
	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/bench/peers/internal/wsframe"
)

// bot is one joined player's non-blocking socket.
type bot struct {
	player     int
	fd         int
	partial    []byte // the start of a frame whose end has not arrived
	lastUpdate time.Time
	dropped    bool
}

func (b *bot) drop() {
	if !b.dropped {
		b.dropped = true
		unix.Close(b.fd)
	}
}

// write sends one frame. A server that lets the send buffer fill has lost the bot.
func (s *swarm) write(b *bot, frame ws.Frame) {
	if b.dropped {
		return
	}
	s.out.Reset()
	_ = ws.WriteFrame(&s.out, ws.MaskFrameInPlace(frame)) // a bytes.Buffer never fails
	if n, _ := unix.Write(b.fd, s.out.Bytes()); n != s.out.Len() {
		b.drop()
	}
}

// read takes what has arrived for one bot.
func (s *swarm) read(b *bot) {
	n, err := unix.Read(b.fd, s.in)
	if err == unix.EAGAIN || err == unix.EINTR {
		return
	}
	if n <= 0 {
		b.drop()
		return
	}
	s.tally.bytes += n
	data := s.in[:n]
	if len(b.partial) > 0 {
		data = append(b.partial, data...)
	}
	for {
		frame, rest, ok := wsframe.Cut(data)
		if !ok {
			break
		}
		data = rest
		switch frame.Header.OpCode {
		case ws.OpBinary, ws.OpText:
			if s.Protocol.IsUpdate(b.player, frame.Payload) {
				s.tally.update(b, time.Now())
			}
		case ws.OpPing:
			s.write(b, ws.NewPongFrame(frame.Payload))
		case ws.OpClose:
			b.drop()
		}
	}
	b.partial = append(b.partial[:0], data...)
	if answerer, ok := s.Protocol.(Answerer); ok {
		if answer := answerer.Answer(b.player); len(answer) > 0 {
			s.write(b, ws.NewBinaryFrame(answer))
		}
	}
}
