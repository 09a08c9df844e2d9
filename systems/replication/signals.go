package replication

import (
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
)

// chainSignals links the map's signals by entity, oldest first.
func (r *replicator) chainSignals(signals []ecs.SignalRecord) {
	r.nextSignal = append(r.nextSignal[:0], make([]int32, len(signals))...)
	for i := len(signals) - 1; i >= 0; i-- {
		if e := signals[i].Entity; int(e.ID()) < len(r.hot) && r.hot[e.ID()].entity == e {
			cold := &r.cold[e.ID()]
			r.nextSignal[i], cold.firstSignal = cold.firstSignal, int32(i+1)
			r.signalled = append(r.signalled, e.ID())
		}
	}
}

func (r *replicator) unchainSignals() {
	for _, index := range r.signalled {
		r.cold[index].firstSignal = 0
	}
	r.signalled = r.signalled[:0]
}

func (r *replicator) addSignals(cold *coldSlot, ownerOnly bool, parts *wire.Parts) {
	for next := cold.firstSignal; next != 0; next = r.nextSignal[next-1] {
		if signal := &r.m.Signals()[next-1]; signal.Part.OwnerOnly == ownerOnly {
			parts.Add(signal.Part.Index, signal.Packed(r.m))
		}
	}
}
