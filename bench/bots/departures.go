package bots

import (
	"context"
	"time"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

// departure is a step onto a gate, or a warp, that has not yet been answered. The client's lock guards it.
type departure struct {
	from *wire.EnterWorld
	at   time.Time
}

func (b *bot) depart(s *client.State) { b.departure = departure{s.World, time.Now()} }

// underWay says whether the character is about to leave the map that it is on.
func (b *bot) underWay(s *client.State) bool {
	return b.departure.from != nil && b.departure.from == s.World && time.Since(b.departure.at) < answerWait
}

// noteTravel counts changes of server, and forgets a departure that has led to no other map.
func (b *bot) noteTravel(s *client.State, frame wire.Frame) {
	refusal, _ := client.As[wire.Refused](frame)
	teleported := frame.Op == wire.Place{}.Spec().Op && s.Place.Cause != wire.PlaceArrived
	if teleported || refusal.Request == (wire.Move{}).Spec().Op || refusal.Request == (wire.Warp{}).Spec().Op {
		b.departure = departure{}
	}
	for ; b.serverChanges < s.ServerChanges; b.serverChanges++ {
		b.tally.count(&b.tally.ServerChanges)
	}
	if frame.Op == (wire.ServerChange{}).Spec().Op {
		b.tally.count(&b.tally.NodeChanges)
	}
}

// land waits out a journey, since a character between maps cannot log out.
func (b *bot) land(ctx context.Context) error {
	for waiting := true; waiting; {
		b.client.Read(func(s *client.State) { waiting = b.underWay(s) })
		if waiting && !sleep(ctx, stepInterval) {
			return context.Cause(ctx)
		}
	}
	var ready bool
	if err := b.client.Wait(ctx, func(s *client.State) bool {
		ready = s.World == b.readyIn
		return s.Placed
	}); err != nil || ready {
		return err
	}
	return b.despiteMoves(ctx, b.client.Ready)
}
