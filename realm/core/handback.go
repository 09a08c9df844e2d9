package core

import (
	"errors"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/positions"
)

// endings says how each cause of a hand back ends the session, if it does.
var endings = map[ecs.Cause]wire.Closed{
	ecs.Recalled: {Code: wire.ClosedQuit, Reason: "The server ended your session."},
	ecs.Wanted:   {Code: wire.ClosedReplaced, Reason: "Your character was selected elsewhere."},
	ecs.Stopping: {Code: wire.ClosedShutdown, Reason: errStopping.Error()},
	ecs.Faulted:  {Code: wire.ClosedFault, Reason: wire.ErrServerFault.Error()},
	ecs.Revoked:  {Code: wire.ClosedFault, Reason: "Your character could not be saved here. Log in again."},
}

func (c *Core) seatWanted(m positions.SeatWanted) {
	v := c.visits[m.Character]
	if v == nil || v.on == nil {
		return
	}
	answer := positions.SeatAnswer{SeatWanted: m}
	c.freeSeat(v.next)
	v.next = nil
	if world := c.mod.Config.World(m.To.World); world == nil {
		answer.Refusal = positions.ErrNoSuchPlace
	} else if c.mod.Saves.Away() {
		answer.Refusal = wire.ErrStoreAway
	} else if h, err := c.takeSeat(world, m.Key); err != nil {
		answer.Refusal = err
	} else {
		v.next, v.request, answer.Instance = h, m.Request, h.Instance
	}
	v.on.Tell(v.character, answer)
}

func (c *Core) returned(m ecs.Returned) {
	v := c.resident(m.Map, m.Character)
	if v == nil {
		return
	}
	delete(v.on.residents, v.character)
	c.freeSeat(v.on)
	if v.on, v.handle = nil, nil; v.arrived {
		c.inWorld.Add(-1)
	}
	switch ending, ends := endings[m.Cause]; {
	case v.session == nil:
	case !v.arrived && !v.announced || m.Cause == ecs.Refused:
		c.turnBack(v, errors.New("the map did not take it"))
	case ends:
		v.session.End(ending.Code, ending.Reason)
	case m.Cause == ecs.Moving:
		v.patientUntil = c.mod.Now().Add(movePatience)
		c.load(v)
		return
	default:
		v.session.ReturnToLobby()
	}
	c.finish(v)
}

// finish forgets a character whose release has been queued, so the next claim reads its last save.
func (c *Core) finish(v *visit) {
	delete(c.visits, v.character)
	c.setParty(v, "")
	c.freeSeat(v.next)
	if v.announced {
		c.mod.Send(Departed{v.character, c.mod.Node})
	}
	if v.session != nil {
		c.part(v.session, v)
	}
	if next := v.waiting; next != nil {
		c.part(next, v)
		c.selected(Select{next, v.character})
	}
	c.finishStop()
}
