// Package replication is the seam that keeps each client's view up to date.
//
// In each round, one for every replication interval, it encodes every changed entity once, and each viewer copies
// those bytes. A viewer's list of entities is mirrored by its client, so updates
// carry no ids. Rules choose what is sent with [ecs.Component.Replicate],
// [ecs.NewSignal] and [ecs.Component.Hides], and never call this package.
package replication

import (
	"time"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/spatial"
	"github.com/tickhold/tickhold/systems/ground"
	"github.com/tickhold/tickhold/systems/positions"
)

const (
	// Each view is chosen anew at every fourth round, and at once when something appears near it.
	// Quick rounds leave it for longer, since how far things walk meanwhile goes by time.
	refreshRounds, refreshTime = 4, 300 * time.Millisecond
	// jump is the distance, in units per round, from which a move counts as a teleport.
	jump = 4
	// A view starts with room for roomyView entities, or for viewGrowth times those first seen, and grows when it must.
	roomyView, viewGrowth = 159, 4
	// footprintRounds is how long a viewer keeps its session's footprint.
	footprintRounds = 16
	// maxEnterBytes bounds one snapshot's new entities; the rest enter at the next round.
	maxEnterBytes = 48 << 10
)

// replicator is one map's state.
type replicator struct {
	m               *ecs.Map
	positions       *positions.Positions
	public, private columns

	slotByIndex, freeSlots []uint32
	// By slot. What views read at random is in small arrays of its own, for the cache's sake.
	slots       []slot
	places      []terrain.Point
	marks       []uint8 // scratch for choosing one view
	codes       []code
	briefs      []brief
	baselines   []baseline
	packedParts []packedParts
	sent        []sentHash // a row of the public columns for each

	viewers  []viewer
	viewerOf map[ecs.Entity]int
	serial   uint64
	index    spatial.Grid[uint32] // of slots
	indexed  bool                 // the index is built, which waits until a view needs it
	players  spatial.Grid[uint32] // of viewers

	refreshEvery int // rounds
	rounds       uint32
	unsettled    int  // rounds until every view has been chosen since the last change
	interrupted  bool // a round has begun and not ended
	upToDate     bool // this turn has scanned, so what is kept of entities is true of them
	stirred      []terrain.Point
	newcomers    []ecs.Entity
	mark         uint8

	nextSignal []int32
	signalled  []uint32

	*scratch  // nil between rounds
	scratches *scratches
	turn      uint32 // counts the borrowings
}

// Install adds the seam to the rules.
func Install(r *ecs.Rules) {
	seam := positions.Install(r)
	ground.Install(r) // its turn comes first, so that no crowd's snapshots keep a region from a client
	var public, private columns
	shared := &scratches{}
	r.OnCheck(func() {
		for _, part := range engine.Of(r).Parts() {
			switch {
			case part.Event:
			case part.OwnerOnly:
				private = append(private, part)
			default:
				public = append(public, part)
			}
		}
	})
	state := ecs.NewState(r, func(m *ecs.Map) *replicator {
		return &replicator{
			m: m, positions: seam, public: public, private: private, scratches: shared, viewerOf: map[ecs.Entity]int{},
			refreshEvery: max(refreshRounds, int(refreshTime/m.World.ReplicationInterval.Duration)),
		}
	})
	r.OnEnter("replication", func(m *ecs.Map, p *ecs.Player) { state.Of(m).join(p) })
	r.OnLeave("replication", func(m *ecs.Map, p *ecs.Player) { state.Of(m).leave(p) })
	ecs.NewHook[ecs.Unattended](r).Add(func(m *ecs.Map, u *ecs.Unattended) { state.Of(m).leave(u.Player) })
	engine.Of(r).AfterEntries("replication", func(m *ecs.Map) { state.Of(m).greet() })
	r.System(ecs.System{Name: "replication", Phase: ecs.Replication, Parks: true, Run: func(m *ecs.Map) { state.Of(m).replicate(engine.Of(m).Signals()) }})
}

func (r *replicator) replicate(signals []maphost.SignalRecord) {
	if len(r.viewers) == 0 {
		r.stirred = r.stirred[:0]
		return
	}
	if r.interrupted {
		// A panic left the baselines ahead of some clients.
		r.unchainSignals()
		for i := range r.viewers {
			r.forget(&r.viewers[i])
		}
	}
	r.interrupted = true
	r.borrow()
	r.chainSignals(signals)
	r.scan()
	r.stir()
	r.sendAll()
	r.unchainSignals()
	r.giveBack()
	r.interrupted = false
	if r.unsettled > 0 {
		r.unsettled--
		r.m.KeepAwake()
	}
}

// greet gives newcomers their first snapshot between two rounds, from the baselines as they stand.
func (r *replicator) greet() {
	// With nobody else to keep in step, the baselines may be old or missing, and are free to move.
	if len(r.newcomers) == len(r.viewers) && len(r.viewers) > 0 && r.viewers[0].fresh {
		r.replicate(nil) // the signals wait for the round that clears them
	}
	r.borrow()
	for _, e := range r.newcomers {
		if v := &r.viewers[r.viewerOf[e]]; v.fresh && r.m.Alive(e) {
			r.send(v, true)
		}
	}
	r.giveBack()
	r.newcomers = r.newcomers[:0]
}

// stir has the views near anything that has appeared chosen in this round.
func (r *replicator) stir() {
	if len(r.stirred) == 0 {
		return
	}
	r.players.Reset()
	everyone := len(r.stirred) > len(r.viewers)/2
	for i := range r.viewers {
		v := &r.viewers[i]
		v.stale = v.stale || everyone
		r.players.Add(uint32(i), r.places[v.slot])
	}
	if !everyone {
		r.players.Build(r.m)
		for _, at := range r.stirred {
			r.near = r.players.Near(r.near[:0], at, r.m.World.ViewRadius)
			for _, neighbour := range r.near {
				r.viewers[neighbour.Entity].stale = true
			}
		}
	}
	r.stirred = r.stirred[:0]
}
