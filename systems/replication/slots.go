package replication

import (
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
)

// spareSlots is how many slots of entities that have gone are kept in any case.
const spareSlots = 64

// slotOf returns the number of the slot that an entity's index has, or nobody. Slots are numbered apart
// from entities, so that a map's objects, which have no position, neither take room among them nor spread them out.
func (r *replicator) slotOf(e ecs.Entity) uint32 {
	if int(e.ID()) >= len(r.slotByIndex) {
		return nobody
	}
	return r.slotByIndex[e.ID()]
}

// track gives an entity its slot if it is new.
func (r *replicator) track(e ecs.Entity, at terrain.Point) (id uint32) {
	id = r.slotOf(e)
	if id == nobody {
		id = r.newSlot()
		r.slotByIndex = append(r.slotByIndex, make([]uint32, max(int(e.ID())+1-len(r.slotByIndex), 0))...)
		r.slotByIndex[e.ID()] = id
	}
	if r.slots[id].entity != e {
		r.serial++
		r.slots[id] = slot{entity: e, serial: r.serial, scanned: r.rounds, renewed: true}
		r.places[id], r.baselines[id] = at, baseline{netID: ecs.NetID(e)}
		r.stirred = append(r.stirred, at)
	}
	return id
}

func (r *replicator) newSlot() (id uint32) {
	if last := len(r.freeSlots) - 1; last >= 0 {
		id, r.freeSlots = r.freeSlots[last], r.freeSlots[:last]
		return id
	}
	id = max(uint32(len(r.slots)), nobody+1)
	missing := int(id) + 1 - len(r.slots)
	r.slots = append(r.slots, make([]slot, missing)...)
	r.places = append(r.places, make([]terrain.Point, missing)...)
	r.marks = append(r.marks, make([]uint8, missing)...)
	r.codes = append(r.codes, make([]code, missing)...)
	r.packedParts = append(r.packedParts, make([]packedParts, missing)...)
	r.briefs = append(r.briefs, make([]brief, missing)...)
	r.baselines = append(r.baselines, make([]baseline, missing)...)
	r.sent = append(r.sent, make([]sentHash, missing*len(r.public))...)
	return id
}

// reclaimSlots frees those whose entities were already missing from the round before, which took them out of every view.
func (r *replicator) reclaimSlots() {
	if len(r.slots)-len(r.freeSlots) <= 2*r.index.Len()+spareSlots {
		return
	}
	for id := range r.slots {
		if s := &r.slots[id]; !s.entity.IsZero() && s.scanned+1 < r.rounds {
			r.slotByIndex[s.entity.ID()], *s = nobody, slot{}
			r.freeSlots = append(r.freeSlots, uint32(id))
		}
	}
}
