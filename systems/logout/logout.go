// Package logout takes a character back to character select: request,
// countdown, the client's confirmation or a time-out, and then the hand back.
package logout

import (
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/positions"
)

type stage uint8

const (
	staying stage = iota
	countingDown
	confirming
)

type progress struct {
	stage stage
	timer ecs.TimerID
}

// Install adds the seam to the rules.
func Install(r *ecs.Rules) {
	component := ecs.NewComponent[progress](r)
	r.Players.Add(component)
	r.Sends(wire.LogoutCountdown{}, wire.LogoutReady{})

	giveUp := ecs.NewTimer(r, "logout", func(m *ecs.Map, e ecs.Entity, _ uint64) { m.PlayerOf(e).HandBack(ecs.LoggedOut) })
	ask := func(m *ecs.Map, e ecs.Entity, _ uint64) {
		component.Set(m, e, progress{confirming, giveUp.After(m, e, m.Latest().Maps.LogoutConfirmTimeout.Duration, 0)})
		m.PlayerOf(e).Send(wire.LogoutReady{})
	}
	countdown := ecs.NewTimer(r, "logout", ask)

	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, _ *wire.LogoutRequest) error {
		if component.Get(m, p.Entity).stage != staying {
			return wire.ErrNotNow
		}
		settings := &m.Latest().Maps
		p.Send(wire.LogoutCountdown{Millis: settings.LogoutCountdown.Milliseconds()})
		if settings.LogoutCountdown.Duration == 0 {
			ask(m, p.Entity, 0)
		} else {
			component.Set(m, p.Entity, progress{countingDown, countdown.After(m, p.Entity, settings.LogoutCountdown.Duration, 0)})
		}
		return nil
	})
	cancel := func(m *ecs.Map, p *ecs.Player) {
		m.Cancel(component.Get(m, p.Entity).timer)
		component.Set(m, p.Entity, progress{})
	}
	ecs.NewHook[positions.Engaged](r).Add(func(m *ecs.Map, e *positions.Engaged) {
		e.Busy = e.Busy || component.Get(m, e.Player).stage != staying
	})
	r.OnLeave("logout", func(m *ecs.Map, p *ecs.Player) {
		if p.Moving() && component.Get(m, p.Entity).stage != staying {
			p.Session.Refuse(wire.LogoutRequest{}.Spec().Op, wire.ErrNotNow)
		}
	})
	r.OnEnter("logout", cancel) // a client that has resumed knows of no logout
	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, _ *wire.LogoutCancel) error {
		cancel(m, p)
		return nil
	})
	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, _ *wire.LogoutConfirm) error {
		if component.Get(m, p.Entity).stage != confirming {
			return wire.ErrNotNow
		}
		p.HandBack(ecs.LoggedOut)
		return nil
	})
}
