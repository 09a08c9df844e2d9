package testkit

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/owner"
)

// Settle runs all that is due, without moving the clock.
func (r *Realm) Settle() {
	for busy := true; busy; {
		busy = r.owners.RunNext() || !r.HoldSaves && r.saving.RunNext() || !r.HoldMaps && r.maps.RunNext() || r.deliver()
	}
}

// Advance lets time pass.
func (r *Realm) Advance(d time.Duration) {
	end := r.Clock.Now().Add(d)
	for r.Settle(); r.Clock.Now() < end; {
		r.stepTo(end)
	}
}

// Until lets time pass until a condition holds. What names it, for the failure if it never does.
func (r *Realm) Until(what string, holds func() bool) {
	r.t.Helper()
	end := r.Clock.Now().Add(patience)
	for r.Settle(); !holds(); r.stepTo(end) {
		if r.Clock.Now() >= end {
			r.t.Fatalf("waited %v for %s (seed %d); the log ends:\n%s", patience, what, r.Options.Seed, r.log.tail())
		}
	}
}

// stepTo moves the clock to the next deadline, or to end if that is sooner.
func (r *Realm) stepTo(end owner.Time) {
	next := min(end, r.nextCheck, r.owners.Next())
	if !r.HoldMaps {
		next = min(next, r.maps.Next())
	}
	if !r.HoldSaves {
		next = min(next, r.saving.Next())
	}
	now := max(next, r.Clock.Now())
	if r.Clock.Set(now); now >= r.nextCheck {
		r.nextCheck = now.Add(time.Second)
		r.players = slices.DeleteFunc(r.players, func(p *Player) bool { return p.conn == nil })
		for _, p := range r.players {
			p.conn.Check(now, len(p.unread))
		}
	}
	r.Settle()
}

func (r *Realm) deliver() (any bool) {
	for i := 0; i < len(r.woken); i++ {
		r.woken[i].flush()
	}
	any, r.woken = len(r.woken) > 0, r.woken[:0]
	return any
}
