//go:build linux

package swarm

import (
	"time"

	"github.com/gobwas/ws"
	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/bench/peers/internal/rawsocket"
)

// Carrier is one of a player's two sockets.
type Carrier int32

// A player has either or both.
const (
	WebSocket Carrier = iota
	UDP
)

const noSocket = -1

// Bot is one joined player's non-blocking sockets.
type Bot struct {
	Player     int
	swarm      *swarm // nil until it has joined
	sockets    [2]int // by Carrier
	partial    []byte // the start of a frame whose end has not arrived
	lastUpdate time.Duration
	dropped    bool
}

// Send sends one binary WebSocket message.
func (b *Bot) Send(message []byte) { b.sendFrame(ws.OpBinary, message) }

// SendDatagram sends one datagram.
func (b *Bot) SendDatagram(datagram []byte) { b.write(UDP, datagram) }

// CountUpdate notes that an update frame has just reached the player.
func (b *Bot) CountUpdate() { b.swarm.tally.update(b, Clock()) }

func (b *Bot) drop() {
	if b.dropped {
		return
	}
	b.dropped = true
	for _, fd := range b.sockets {
		if fd != noSocket {
			unix.Close(fd)
		}
	}
}

func (b *Bot) sendFrame(op ws.OpCode, payload []byte) {
	b.write(WebSocket, b.swarm.frames.Masked(op, payload))
}

// write does not wait: a server that lets the send buffer fill has lost the bot.
func (b *Bot) write(by Carrier, data []byte) {
	if b.dropped {
		return
	}
	if n, _ := rawsocket.Send(b.sockets[by], data); n != len(data) {
		b.drop()
	}
}

// read takes what has arrived on one socket, or one datagram of it.
func (b *Bot) read(by Carrier) {
	if b.dropped {
		return
	}
	s := b.swarm
	n, errno := rawsocket.Receive(b.sockets[by], s.in)
	if errno == unix.EAGAIN || errno == unix.EINTR {
		return
	}
	if n <= 0 {
		b.drop()
		return
	}
	s.tally.bytes += n
	if by == UDP {
		s.Protocol.Receive(b, UDP, s.in[:n])
	} else {
		b.receiveFrames(s.in[:n])
	}
}

func (b *Bot) receiveFrames(data []byte) {
	if len(b.partial) > 0 {
		data = append(b.partial, data...)
	}
	for {
		frame, rest, ok := b.swarm.frames.Cut(data)
		if !ok {
			break
		}
		data = rest
		switch frame.Header.OpCode {
		case ws.OpBinary, ws.OpText:
			b.swarm.Protocol.Receive(b, WebSocket, frame.Payload)
		case ws.OpPing:
			b.sendFrame(ws.OpPong, frame.Payload)
		case ws.OpClose:
			b.drop()
		}
	}
	b.partial = append(b.partial[:0], data...)
}
