package replication

import (
	"slices"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
)

// viewer is what one client has been sent.
type viewer struct {
	entity  ecs.Entity
	session *gateway.Session
	index   int
	sees    []ecs.Entity // in the client's order; its own comes first
	fresh   bool         // the next snapshot starts from nothing
	stale   bool         // the view is chosen anew at the next flush
	sentAt  int64
	private []*column
	has     uint64
}

func (r *replicator) join(p *ecs.Player) {
	r.track(p.Entity, r.positions.Position.Get(r.m, p.Entity).Point)
	cold := &r.cold[p.Entity.ID()]
	if cold.viewer == nil {
		cold.viewer = &viewer{entity: p.Entity, session: p.Session, index: len(r.viewers)}
		cold.viewer.sees = make([]ecs.Entity, 0, min(r.m.World.MaxVisible, roomyView)+1)
		for _, part := range r.private {
			c := newColumn(part)
			c.grow(1)
			cold.viewer.private = append(cold.viewer.private, c)
		}
		r.viewers = append(r.viewers, cold.viewer)
	}
	r.forget(cold.viewer)
	if !slices.Contains(r.newcomers, cold.viewer) {
		r.newcomers = append(r.newcomers, cold.viewer)
	}
	r.unsettled = refreshEvery
}

func (r *replicator) leave(p *ecs.Player) {
	id := p.Entity.ID()
	if int(id) >= len(r.hot) || r.hot[id].entity != p.Entity {
		return // it never entered
	}
	v, last := r.cold[id].viewer, len(r.viewers)-1
	r.forget(v)
	r.viewers[v.index] = r.viewers[last]
	// Its turn to have its view chosen goes by its index, so it could miss one.
	r.viewers[v.index].index, r.viewers[v.index].stale = v.index, true
	r.viewers[last], r.viewers, r.cold[id].viewer = nil, r.viewers[:last], nil
	r.newcomers = slices.DeleteFunc(r.newcomers, func(other *viewer) bool { return other == v })
}

// forget empties a view, so that its client gets a fresh snapshot next.
func (r *replicator) forget(v *viewer) {
	for _, e := range v.sees {
		r.unwatch(e)
	}
	v.sees, v.fresh, v.has = v.sees[:0], true, 0
}

func (r *replicator) unwatch(e ecs.Entity) {
	if r.hot[e.ID()].entity == e {
		r.cold[e.ID()].watchers--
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
	if choose = choose || v.fresh || v.stale; choose {
		r.choose(v)
	}
	r.copyUpdates(v, choose)
	if choose {
		r.addEnters(v)
	}
	for _, c := range v.private {
		r.compare(c, 0, v.entity, &v.has, &r.writer.Own)
	}
	r.addSignals(&r.cold[v.entity.ID()], true, &r.writer.Own)
	if r.writer.Empty() {
		return
	}
	now := r.m.Now().Millis()
	if v.fresh {
		v.sentAt = 0
	}
	v.session.WriteSnapshot(r.writer.Finish(v.fresh, now-v.sentAt))
	v.fresh, v.sentAt = false, now
}

// change is an update that one viewer is owed, and its entity's place in that view.
type change struct{ place, from, size uint32 }

// shortUpdate is the size of the block that an update is copied as, if it fits.
const shortUpdate = 32

// copyUpdates is the hot loop: once for each entity in each view. Whether an entity has
// changed, and by how many bytes, cannot be predicted, so neither pass branches on it.
func (r *replicator) copyUpdates(v *viewer, chosen bool) {
	r.changes = slices.Grow(r.changes[:0], len(v.sees))
	slots, sees, changes := r.hot, v.sees, r.changes[:len(v.sees)]
	var kept, changed, bytes uint32
	for i, e := range sees {
		hot := &slots[e.ID()]
		if hot.entity != e || hot.scanned != r.flushes || chosen && hot.mark != r.mark || hot.recheck && !r.stillSees(v, e) {
			r.writer.Leave(i)
			r.unwatch(e)
			r.unsettled = refreshEvery // a full view has room again
			continue
		}
		sees[kept], changes[changed] = e, change{kept, hot.from, hot.size}
		kept, changed, bytes = kept+1, changed+oneIfAny(hot.size), bytes+hot.size
	}
	v.sees = sees[:kept]
	// A skip record is never longer than the run that it passes over.
	room := int(bytes+kept) + shortUpdate
	r.writer.Updates = writeChanges(slices.Grow(r.writer.Updates, room)[:room], changes[:changed], r.updates)
}

// writeChanges fills out from its start. It writes past the end of each record, and reads into the spare room of updates.
func writeChanges(out []byte, changes []change, updates []byte) []byte {
	var end, next uint32
	for _, c := range changes {
		if gap := c.place - next; gap <= wire.MaxShortSkip {
			out[end] = wire.ShortSkip(int(gap))
			end += oneIfAny(gap)
		} else {
			end = uint32(len(wire.AppendSkip(out[:end], int(gap))))
		}
		if c.size <= shortUpdate {
			block := [shortUpdate]byte(updates[c.from : c.from+shortUpdate])
			*(*[shortUpdate]byte)(out[end:]) = block
		} else {
			copy(out[end:], updates[c.from:c.from+c.size])
		}
		end, next = end+c.size, c.place+1
	}
	return out[:end]
}

// oneIfAny is min(n, 1) with no branch, for n up to 2^31.
func oneIfAny(n uint32) uint32 { return -n >> 31 }

func (r *replicator) stillSees(v *viewer, e ecs.Entity) bool {
	distance := r.cold[v.entity.ID()].at.Distance(r.cold[e.ID()].at)
	return e == v.entity || distance <= r.m.World.ViewRadius+r.m.World.ViewMargin && !r.m.Hidden(v.entity, e)
}

func (r *replicator) addEnters(v *viewer) {
	v.stale = false
	if v.fresh {
		r.enter(v, v.entity)
	}
	for _, c := range r.candidates {
		if c.inView {
			continue
		}
		if r.writer.EnterBytes() >= maxEnterBytes {
			v.stale, r.unsettled = true, refreshEvery
			return
		}
		r.enter(v, c.entity)
	}
}

func (r *replicator) enter(v *viewer, e ecs.Entity) {
	// Between two flushes the index can name an entity that has gone.
	if position := r.positions.Position.Get(r.m, e); position != nil {
		r.writer.Enter(r.enterRecord(e, position))
		v.sees = append(v.sees, e)
	}
}
