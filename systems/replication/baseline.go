package replication

import (
	"slices"
	"unsafe"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/systems/positions"
)

// hotSlot is what a viewer reads of an entity at each flush. It is kept small, for the cache's sake.
type hotSlot struct {
	entity  ecs.Entity
	scanned uint32 // the last flush in which the entity had a position
	mark    uint32 // scratch for choosing one view
	from    uint32 // its update is updates[from:from+size]
	size    uint32
	recheck bool // it has jumped or may be hidden, so its viewers must look again
}

// coldSlot is the baseline that all of an entity's viewers share. It is kept up only while there are any.
type coldSlot struct {
	at                 terrain.Point
	pose               wire.Pose
	has                uint64 // components, by part index
	watchers           int32
	guarded            bool
	firstSignal        int32  // 1 + an index in the map's signals
	enterFlush         uint32 // 1 + the flush whose enters[enterFrom:enterTo] is its record
	enterFrom, enterTo uint32
	viewer             *viewer
}

// column holds the last value sent of one component, for each entity index or for one viewer.
type column struct {
	*ecs.Part
	words  int
	values []uint64
}

func newColumn(part *ecs.Part) *column { return &column{Part: part, words: int(part.Size)/8 + 1} }

func (c *column) at(index uint32) unsafe.Pointer {
	return unsafe.Pointer(&c.values[int(index)*c.words])
}

func (c *column) grow(slots int) {
	c.values = append(c.values, make([]uint64, slots*c.words-len(c.values))...)
}

// compare brings one component's baseline up to date, and adds to parts what changed.
func (r *replicator) compare(c *column, index uint32, e ecs.Entity, has *uint64, parts *wire.Parts) {
	bit, value := uint64(1)<<c.Index, c.Get(r.m, e)
	switch had := *has&bit != 0; {
	case value == nil && had:
		*has &^= bit
		parts.Remove(c.Index)
	case value != nil && (!had || !c.Layout.Equal(value, c.at(index))):
		*has |= bit
		copy(unsafe.Slice((*byte)(c.at(index)), c.Size), unsafe.Slice((*byte)(value), c.Size))
		r.pack(c, index, parts)
	}
}

func (r *replicator) pack(c *column, index uint32, parts *wire.Parts) {
	r.packed = c.Layout.Append(r.packed[:0], c.at(index))
	parts.Add(c.Index, r.packed)
}

// track gives an entity its slots if it is new, and says whether it was.
func (r *replicator) track(e ecs.Entity, at terrain.Point) bool {
	if missing := int(e.ID()) + 1 - len(r.hot); missing > 0 {
		r.hot = append(r.hot, make([]hotSlot, missing)...)
		r.cold = append(r.cold, make([]coldSlot, missing)...)
		for _, c := range r.public {
			c.grow(len(r.hot))
		}
	}
	if r.hot[e.ID()].entity == e {
		return false
	}
	r.hot[e.ID()], r.cold[e.ID()] = hotSlot{entity: e, scanned: r.flushes}, coldSlot{at: at}
	r.stirred = append(r.stirred, at)
	return true
}

// scan encodes what has changed since the last flush.
func (r *replicator) scan() {
	r.flushes++
	r.updates, r.enters = r.updates[:0], r.enters[:0]
	r.index.Reset()
	r.positions.Position.Each(r.m, r.scanOne)
	r.index.Build(r.m)
	r.updates = slices.Grow(r.updates, shortUpdate)
}

func (r *replicator) scanOne(e ecs.Entity, position *positions.Position) {
	r.index.Add(e, position.Point)
	appeared := r.track(e, position.Point)
	hot, cold := &r.hot[e.ID()], &r.cold[e.ID()]
	dx, dy := position.X-cold.at.X, position.Y-cold.at.Y
	jumped, guarded := dx*dx+dy*dy > jump*jump || hot.scanned+1 < r.flushes, r.m.MayBeHidden(e)
	if jumped || cold.guarded && !guarded {
		r.stirred = append(r.stirred, position.Point)
	}
	if appeared || dx != 0 || dy != 0 || guarded || cold.guarded {
		r.unsettled = refreshEvery
	}
	cold.at, cold.guarded = position.Point, guarded
	hot.scanned, hot.size, hot.recheck = r.flushes, 0, jumped || guarded
	if cold.watchers == 0 {
		return
	}
	r.parts.Reset()
	for _, c := range r.public {
		r.compare(c, e.ID(), e, &cold.has, &r.parts)
	}
	r.addSignals(cold, false, &r.parts)
	from := len(r.updates)
	r.updates = cold.pose.AppendUpdate(r.updates,
		wire.Quantize(position.X), wire.Quantize(position.Y), wire.Quantize(position.Z), position.Facing, &r.parts)
	if len(r.updates) > from {
		hot.from, hot.size = uint32(from), uint32(len(r.updates)-from)
	}
}

// enterRecord returns the record that creates an entity at its baseline, and counts the new watcher.
func (r *replicator) enterRecord(e ecs.Entity, position *positions.Position) []byte {
	cold := &r.cold[e.ID()]
	if cold.watchers++; cold.enterFlush != r.flushes+1 {
		r.parts.Reset()
		if cold.watchers == 1 {
			cold.has = 0
			cold.pose = wire.Pose{
				X: wire.Quantize(position.X), Y: wire.Quantize(position.Y), Z: wire.Quantize(position.Z), Facing: position.Facing,
			}
		}
		for _, c := range r.public {
			if cold.watchers == 1 {
				r.compare(c, e.ID(), e, &cold.has, &r.parts)
			} else if cold.has&(1<<c.Index) != 0 {
				r.pack(c, e.ID(), &r.parts)
			}
		}
		cold.enterFlush, cold.enterFrom = r.flushes+1, uint32(len(r.enters))
		r.enters = wire.AppendEnter(r.enters, ecs.NetID(e), &cold.pose, &r.parts)
		cold.enterTo = uint32(len(r.enters))
	}
	return r.enters[cold.enterFrom:cold.enterTo]
}
