package replication

import (
	"slices"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/prefetch"
	"github.com/tickhold/tickhold/internal/snapshots"
)

// packedParts keeps an entity's public components as they travel. It comes into views far more often than they
// change, and packing them visits a column of storage for each. It fills one cache line; a longer list is not kept.
type packedParts struct {
	size  uint8 // 0 if nothing is kept
	bytes [63]byte
}

func (p *packedParts) keep(list []byte) {
	p.size = 0
	if len(list) <= len(p.bytes) {
		p.size = uint8(copy(p.bytes[:], list))
	}
}

// expect starts loading what an entity's enter record is made from.
func (r *replicator) expect(id uint32) {
	prefetch.Head(&r.slots[id])
	prefetch.Head(&r.baselines[id])
	prefetch.Head(&r.packedParts[id])
}

func (r *replicator) addEnters(v *viewer) {
	v.stale = false
	if v.fresh {
		v.sees = slices.Grow(v.sees, min(viewGrowth*len(r.candidates), r.m.World.MaxVisible)+1)
		r.enter(v, v.slot)
	}
	for _, c := range r.candidates {
		if r.writer.EnterBytes() >= maxEnterBytes {
			v.stale, r.unsettled = true, r.refreshEvery
			return
		}
		r.enter(v, c.slot)
	}
}

// enter adds the record that creates an entity at its baseline, and counts the new watcher.
func (r *replicator) enter(v *viewer, id uint32) {
	b := &r.baselines[id]
	if b.enterTurn != r.turn && !r.encodeEnter(id) {
		return
	}
	r.writer.Enter(r.enters[b.enterFrom:b.enterTo])
	r.slots[id].watchers++
	v.sees = append(v.sees, id)
}

// encodeEnter returns false for an entity that has gone, which the index can name between two rounds.
func (r *replicator) encodeEnter(id uint32) bool {
	b, kept := &r.baselines[id], &r.packedParts[id]
	list := kept.bytes[:kept.size]
	if kept.size == 0 || !r.upToDate || r.slots[id].watchers == 0 {
		if !r.gatherParts(id) {
			return false
		}
		r.packed = r.parts.AppendTo(r.packed[:0])
		list = r.packed
		kept.keep(list)
	}
	b.enterTurn, b.enterFrom = r.turn, uint32(len(r.enters))
	r.enters = append(snapshots.AppendPose(r.enters, b.netID, &b.pose), list...)
	b.enterTo = uint32(len(r.enters))
	return true
}

// gatherParts fills r.parts from the entity itself. The first watcher starts its baseline.
func (r *replicator) gatherParts(id uint32) (exists bool) {
	e, b := r.slots[id].entity, &r.baselines[id]
	position := r.positions.Position.Get(r.m, e)
	if position == nil {
		return false
	}
	r.parts.Reset()
	if r.slots[id].watchers > 0 {
		r.public.repeat(r, e, r.row(id), &b.has, &r.parts)
		return true
	}
	b.has = 0
	b.pose = snapshots.Pose{
		X: wire.Quantize(position.X), Y: wire.Quantize(position.Y), Z: wire.Quantize(position.Z), Facing: position.Facing,
	}
	r.public.compare(r, e, maphost.AllTouched, r.row(id), &b.has, &r.parts)
	return true
}
