package replication

import (
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/snapshots"
	"github.com/tickhold/tickhold/systems/positions"
)

// slot is what each round needs of every entity, watched or not.
type slot struct {
	entity   ecs.Entity
	serial   uint64 // orders the entity's coming against a viewer's last snapshot
	watchers int32
	scanned  uint32 // the last round in which the entity had a position
	from, to uint32 // its update in updates, if its brief is irregular
	renewed  bool   // the index has a new entity, which no round has met
	guarded  bool   // a filter may hide it
	recheck  bool   // it has jumped or is guarded, so its viewers must look again
}

// baseline is what all of an entity's viewers know of it. It is kept up only while there are any.
// It fills one cache line.
type baseline struct {
	has                uint64          // components, by column
	touched            maphost.Touched // since the round before
	pose               snapshots.Pose
	firstSignal        int32  // 1 + an index in the map's signals
	enterTurn          uint32 // the turn whose enters[enterFrom:enterTo] is its record
	enterFrom, enterTo uint32
	netID              uint32
}

func (r *replicator) row(id uint32) []sentHash { return r.sent[int(id)*len(r.public):] }

// scan encodes what has changed since the last round.
func (r *replicator) scan() {
	r.rounds++
	clear(r.briefs)
	clear(r.codes)
	r.index.Reset()
	r.positions.Position.Each(r.m, r.scanOne)
	r.indexed, r.upToDate = false, true
	r.reclaimSlots()
}

func (r *replicator) scanOne(e ecs.Entity, position *positions.Position) {
	id := r.slotOf(e)
	if id == nobody || r.slots[id].entity != e {
		id = r.track(e, position.Point)
	}
	r.index.Add(id, position.Point)
	s, at := &r.slots[id], &r.places[id]
	dx, dy := position.X-at.X, position.Y-at.Y
	jumped, guarded, renewed := dx*dx+dy*dy > jump*jump || s.scanned+1 < r.rounds, s.guarded, s.renewed
	touched := engine.Of(r.m).TakeTouched(e)
	if touched != 0 || renewed {
		guarded = engine.Of(r.m).MayBeHidden(e)
	}
	if jumped || s.guarded && !guarded {
		r.stirred = append(r.stirred, position.Point)
	}
	if dx != 0 || dy != 0 || renewed || guarded || s.guarded {
		r.unsettled = r.refreshEvery
	}
	*at, s.scanned, s.guarded, s.recheck, s.renewed = position.Point, r.rounds, guarded, jumped || guarded, false
	if s.watchers == 0 {
		return
	}
	b := &r.baselines[id]
	r.parts.Reset()
	b.touched = touched
	if touched != 0 {
		r.public.compare(r, e, touched, r.row(id), &b.has, &r.parts)
	}
	if r.parts.Len() > 0 {
		r.packedParts[id].size = 0
	}
	if b.firstSignal != 0 {
		r.addSignals(id, false, &r.parts)
	}
	from := len(r.updates)
	r.updates = b.pose.AppendUpdate(r.updates,
		wire.Quantize(position.X), wire.Quantize(position.Y), wire.Quantize(position.Z), position.Facing, &r.parts)
	if record := r.updates[from:]; len(record) <= briefBytes && !s.recheck && !renewed {
		r.briefs[id], r.codes[id], r.updates = briefOf(record), codeOf(record), r.updates[:from]
	} else {
		s.from, s.to = uint32(from), uint32(len(r.updates))
	}
}
