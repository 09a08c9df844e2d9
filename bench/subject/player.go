//go:build linux

package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
)

// player is one client's side of the protocol. Its moves, and the snapshots that it does not
// decode, leave state untouched: thousands of states do not fit in the processor's cache.
type player struct {
	number          int
	state           *client.State
	link            *link // nil unless it uses datagrams
	out             []byte
	partial         []byte // the start of a frame whose end has not arrived
	snapshots       int    // that have arrived and are not yet counted
	epoch           uint8  // of state's latest Place
	decodes, probes bool
	entered         bool
	fault           error

	character string
}

func (pl *player) start(number int) {
	pl.number = number
	pl.state = client.NewState(func(frame []byte) { pl.out = append(pl.out, frame...) })
	pl.state.OnFrame = func(frame wire.Frame) {
		if created, ok := client.As[wire.CharacterCreated](frame); ok {
			pl.character = created.Character.ID
		} else if refused, ok := client.As[wire.Refused](frame); ok {
			pl.fail(fmt.Errorf("request %v was refused: %w", refused.Request, refused))
		}
		pl.epoch = pl.state.Place.Epoch
		if pl.state.Corrections > 0 {
			pl.fail(errors.New("the server corrected a legal move"))
		}
	}
}

// fail keeps the first error.
func (pl *player) fail(err error) { pl.fault = cmp.Or(pl.fault, err) }

func (pl *player) enter(conn *swarm.Conn) error {
	s := pl.state
	ask := func(message wire.Message, answered func() bool) {
		pl.fail(s.Send(message))
		for pl.fault == nil && (len(pl.out) > 0 || !answered()) {
			pl.fail(pl.exchange(conn))
		}
	}
	ask(wire.Hello{Protocol: wire.Protocol}, func() bool { return s.Welcome.Protocol != 0 })
	if pl.link != nil && !s.Welcome.Datagrams {
		pl.fail(errors.New("the server offers no datagrams"))
	}
	ask(wire.GuestLogin{Device: rand.Text() + rand.Text()}, func() bool { return s.Login.Account != "" })
	ask(wire.CreateCharacter{Name: nameOf(pl.number), Faction: faction}, func() bool { return pl.character != "" })
	ask(wire.SelectCharacter{ID: pl.character}, func() bool { return s.Placed && s.Self() != nil })
	ask(wire.WorldReady{}, func() bool { return true })
	if !pl.decodes {
		s.View.Entities = s.View.Entities[:min(1, len(s.View.Entities))]
	}
	pl.entered, pl.snapshots = true, 0
	return pl.fault
}

// exchange sends what waits, or else reads one message.
func (pl *player) exchange(conn *swarm.Conn) error {
	if out := pl.flush(nil, nil); len(out) > 0 {
		return conn.Send(out)
	}
	message, err := conn.Receive()
	if err == nil {
		pl.take(swarm.WebSocket, message)
	}
	return err
}

// flush appends what the connection is to carry, of the frames that wait and then of more. Datagrams take the rest.
func (pl *player) flush(dst, more []byte) []byte {
	waiting := pl.out
	pl.out = pl.out[:0]
	if pl.link == nil {
		return append(append(dst, waiting...), more...)
	}
	pl.link.client.Write(waiting)
	pl.link.client.Write(more)
	return pl.link.flush(dst)
}

// take takes a WebSocket message or a datagram.
func (pl *player) take(by swarm.Carrier, data []byte) {
	if pl.link == nil {
		pl.Receive(data)
	} else {
		pl.link.take(by, data)
	}
}

// Receive takes the stream's next bytes. A player that does not decode still reads every frame but the snapshots.
func (pl *player) Receive(stream []byte) {
	if len(pl.partial) > 0 {
		stream = append(pl.partial, stream...)
	}
	for {
		frame, size, err := wire.CutFrame(stream, wire.MaxServerFrame)
		if size == 0 {
			pl.fail(err)
			break
		}
		if frame.Op == wire.OpSnapshot {
			pl.snapshots++
		}
		if frame.Op != wire.OpSnapshot || pl.decodes || !pl.entered {
			pl.fail(engine.Of(pl.state).Receive(stream[:size]))
		}
		stream = stream[size:]
	}
	pl.partial = append(pl.partial[:0], stream...)
}
