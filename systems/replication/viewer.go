package replication

import (
	"slices"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/prefetch"
	"github.com/tickhold/tickhold/internal/sessions"
)

// nobody is the slot that is never used.
const nobody = 0

// viewer is what one client has been sent.
type viewer struct {
	entity  ecs.Entity
	slot    uint32
	session *sessions.Session
	sees    []uint32 // slots, in the client's order; its own comes first
	serial  uint64   // an entity that came after this is not the one that it sees in that slot
	sentAt  int64
	private []sentHash // a row of the private columns
	has     uint64
	fresh   bool // the next snapshot starts from nothing
	stale   bool // the view is chosen anew at the next round

	footprint [8]prefetch.Line // of its session
}

func (r *replicator) join(p *ecs.Player) {
	slot := r.track(p.Entity, r.positions.Position.Get(r.m, p.Entity).Point)
	i, known := r.viewerOf[p.Entity]
	if !known {
		i, r.viewerOf[p.Entity] = len(r.viewers), len(r.viewers)
		r.viewers = append(r.viewers, viewer{
			entity: p.Entity, slot: slot, session: engine.Of(p.Session),
			sees: make([]uint32, 0, min(r.m.World.MaxVisible, roomyView)+1), private: make([]sentHash, len(r.private)),
		})
	}
	r.forget(&r.viewers[i])
	if !slices.Contains(r.newcomers, p.Entity) {
		r.newcomers = append(r.newcomers, p.Entity)
	}
	r.unsettled = r.refreshEvery
}

func (r *replicator) leave(p *ecs.Player) {
	i, known := r.viewerOf[p.Entity]
	if !known {
		return // it never entered
	}
	r.forget(&r.viewers[i])
	last := len(r.viewers) - 1
	r.viewers[i], r.viewerOf[r.viewers[last].entity] = r.viewers[last], i
	// Its turn to have its view chosen goes by its index, so it could miss one.
	r.viewers[i].stale = true
	r.viewers[last], r.viewers = viewer{}, r.viewers[:last]
	delete(r.viewerOf, p.Entity)
	r.newcomers = slices.DeleteFunc(r.newcomers, func(other ecs.Entity) bool { return other == p.Entity })
}

// forget empties a view, so that its client gets a fresh snapshot next.
func (r *replicator) forget(v *viewer) {
	for _, id := range v.sees {
		r.unwatch(v, id)
	}
	v.sees, v.fresh, v.has = v.sees[:0], true, 0
}

func (r *replicator) unwatch(v *viewer, id uint32) {
	if id != nobody && r.slots[id].serial <= v.serial {
		r.slots[id].watchers--
	}
}

// gone says whether the entity that a viewer sees in a slot was missing from this round.
func (r *replicator) gone(v *viewer, id uint32) bool {
	return id == nobody || r.slots[id].scanned != r.rounds || r.slots[id].serial > v.serial
}

// sendAll serves the viewers in groups, whose memory it loads at once.
func (r *replicator) sendAll() {
	const together = 16
	for i := range r.viewers {
		if i%together == 0 {
			for next := i; next < min(i+together, len(r.viewers)); next++ {
				prefetch.Load(r.viewers[next].footprint[:])
				prefetch.Slice(r.viewers[next].sees)
			}
		}
		v, turn := &r.viewers[i], uint32(i)+r.rounds
		r.send(v, turn%uint32(r.refreshEvery) == 0)
		if turn%footprintRounds == 0 {
			v.session.Footprint(v.footprint[:])
		}
	}
}

func (r *replicator) send(v *viewer, choose bool) {
	if !v.session.WantsSnapshot() {
		r.forget(v)
		if v.session.Connected() {
			r.m.KeepAwake() // to send a fresh snapshot once it has caught up
		}
		return
	}
	r.writer.Reset()
	choose = choose || v.fresh || v.stale
	if choose {
		r.choose(v)
	}
	r.copyUpdates(v)
	v.serial = r.serial
	if choose {
		r.addEnters(v)
	}
	id := v.slot
	touched := r.baselines[id].touched
	if v.fresh {
		touched = maphost.AllTouched
	}
	r.private.compare(r, v.entity, touched, v.private, &v.has, &r.writer.Own)
	if len(r.signalled) > 0 {
		r.addSignals(id, true, &r.writer.Own)
	}
	if r.writer.Empty() {
		return
	}
	now := r.m.Now().Millis()
	if v.fresh {
		v.sentAt = 0
	}
	head, tail := r.writer.Finish(v.fresh, now-v.sentAt)
	v.session.WriteSnapshot(head, tail, v.fresh)
	v.fresh, v.sentAt = false, now
}
