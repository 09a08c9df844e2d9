//go:build linux

package main

import (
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
	out             []byte
	epoch           uint8 // of state's latest Place
	decodes, probes bool

	character string
	refusal   error
}

func (pl *player) start(number int) {
	pl.number = number
	pl.state = client.NewState(func(frame []byte) { pl.out = append(pl.out, frame...) })
	pl.state.OnFrame = func(frame wire.Frame) {
		if created, ok := client.As[wire.CharacterCreated](frame); ok {
			pl.character = created.Character.ID
		} else if refused, ok := client.As[wire.Refused](frame); ok {
			pl.refusal = fmt.Errorf("request %v was refused: %w", refused.Request, refused)
		}
		pl.epoch = pl.state.Place.Epoch
		if pl.state.Corrections > 0 {
			pl.refusal = errors.New("the server corrected a legal move")
		}
	}
}

func (pl *player) takeOutput() (out []byte) {
	out, pl.out = pl.out, pl.out[:0]
	return out
}

func (pl *player) enter(conn *swarm.Conn) (err error) {
	s := pl.state
	ask := func(message wire.Message, answered func() bool) {
		if err == nil {
			err = s.Send(message)
		}
		for err == nil && (len(pl.out) > 0 || !answered()) {
			err = pl.exchange(conn)
		}
	}
	ask(wire.Hello{Protocol: wire.Protocol}, func() bool { return s.Welcome.Protocol != 0 })
	ask(wire.GuestLogin{Device: rand.Text() + rand.Text()}, func() bool { return s.Login.Account != "" })
	ask(wire.CreateCharacter{Name: nameOf(pl.number), Faction: faction}, func() bool { return pl.character != "" })
	ask(wire.SelectCharacter{ID: pl.character}, func() bool { return s.Placed && s.Self() != nil })
	ask(wire.WorldReady{}, func() bool { return true })
	if !pl.decodes {
		s.View.Entities = s.View.Entities[:min(1, len(s.View.Entities))]
	}
	return err
}

// exchange sends what waits, or else reads one message.
func (pl *player) exchange(conn *swarm.Conn) error {
	if len(pl.out) > 0 {
		return conn.Send(pl.takeOutput())
	}
	message, err := conn.Receive()
	if err != nil {
		return err
	}
	return errors.Join(engine.Of(pl.state).Receive(message), pl.refusal)
}

// receive relies on the server putting whole frames in each WebSocket message.
// A player that does not decode still reads every frame but the snapshots.
func (pl *player) receive(message []byte) (hasSnapshot bool, err error) {
	for len(message) > 0 {
		frame, size, err := wire.CutFrame(message, wire.MaxServerFrame)
		if size == 0 {
			return false, errors.Join(errors.New("a message ends within a frame"), err)
		}
		if frame.Op != wire.OpSnapshot || pl.decodes {
			if err := engine.Of(pl.state).Receive(message[:size]); err != nil {
				return false, err
			}
		}
		hasSnapshot, message = hasSnapshot || frame.Op == wire.OpSnapshot, message[size:]
	}
	return hasSnapshot, pl.refusal
}
