package simulation

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/systems/positions"
)

// viewLag is for how many snapshots an entity may be on the wrong side of the view radius, since views are chosen at every fourth.
const viewLag = 4

type sighting struct{ viewer, target ecs.Entity }

// viewCheck compares clients' views with one map, straight after each round of snapshots. It uses nothing of the replication seam's.
type viewCheck struct {
	run          *run
	rules        *ecs.Rules
	places       *ecs.Component[positions.Position]
	lagged, lags map[sighting]int
	packed       []byte
}

func (r *run) installViews(modules *realm.Realm) {
	rules := modules.Rules
	places := positions.Install(rules).Position
	state := ecs.NewState(rules, func(*ecs.Map) *viewCheck {
		return &viewCheck{run: r, rules: rules, places: places, lagged: map[sighting]int{}, lags: map[sighting]int{}}
	})
	rules.System(ecs.System{Name: "simulation views", Phase: ecs.Replication, Parks: true, Run: func(m *ecs.Map) {
		v := state.Of(m)
		v.lagged, v.lags = v.lags, v.lagged
		clear(v.lags)
		for _, p := range m.Players() {
			if s := r.sessionOf(p); s != nil {
				if engine.Of(s).OnDatagrams() {
					r.counts["views_by_datagram"]++
				}
				if err := v.compare(m, p, &s.View); err != nil {
					r.fail("the view of %s on map %d of %s is wrong: %v", p.Character, m.ID, m.World.Name, err)
				}
			}
		}
	}})
}

// sessionOf returns the client of a player, with all that it was sent applied, or nil if it is away or behind.
func (r *run) sessionOf(p *ecs.Player) *session {
	if engine.Of(p.Session).Ended() || !engine.Of(p.Session).WantsSnapshot() {
		return nil
	}
	for _, s := range r.sessions {
		if engine.Of(s).Session() == p.Session && !s.stalled {
			engine.Of(s).Stall(false)
			if engine.Of(s).Session() == p.Session && engine.Of(s).HasAll() {
				return s
			}
		}
	}
	return nil
}

func (v *viewCheck) compare(m *ecs.Map, p *ecs.Player, view *wire.View) (err error) {
	v.run.counts["views"]++
	if len(view.Entities) == 0 || view.Entities[0].ID != ecs.NetID(p.Entity) {
		return fmt.Errorf("it does not begin with the player's own entity")
	}
	here, found, full := v.places.Get(m, p.Entity).Point, 0, len(view.Entities) > m.World.MaxVisible
	if len(view.Entities) > m.World.MaxVisible+1 {
		return fmt.Errorf("it has %d others, and may have %d", len(view.Entities)-1, m.World.MaxVisible)
	}
	owed := m.World.ViewRadius // whatever is nearer must be seen
	if full {
		v.run.counts["full_views"]++
		owed = min(owed, v.farthest(m, here, view)-m.World.ViewMargin)
	}
	v.places.Each(m, func(e ecs.Entity, at *positions.Position) {
		seen, distance, hidden := view.Find(ecs.NetID(e)), here.Distance(at.Point), m.Hidden(p.Entity, e)
		if seen != nil {
			found++
			if hidden {
				err = fmt.Errorf("it has entity %d, which is hidden from it", seen.ID)
			} else if err == nil {
				err = v.compareEntity(m, e, at, seen, e == p.Entity)
			}
		}
		if seen == nil && distance < owed-0.01 && !hidden || seen != nil && distance > m.World.ViewRadius+m.World.ViewMargin+0.01 {
			pair := sighting{p.Entity, e}
			v.lags[pair] = v.lagged[pair] + 1
			if v.lags[pair] > viewLag {
				err = fmt.Errorf("entity %d is %.1f units away, and in view: %v", ecs.NetID(e), distance, seen != nil)
			}
		}
	})
	if err == nil && found < len(view.Entities) {
		err = fmt.Errorf("it has %d entities that the map does not", len(view.Entities)-found)
	}
	return err
}

func (v *viewCheck) farthest(m *ecs.Map, from terrain.Point, view *wire.View) (distance float32) {
	v.places.Each(m, func(e ecs.Entity, at *positions.Position) {
		if view.Find(ecs.NetID(e)) != nil {
			distance = max(distance, from.Distance(at.Point))
		}
	})
	return distance
}

func (v *viewCheck) compareEntity(m *ecs.Map, e ecs.Entity, at *positions.Position, seen *wire.Entity, own bool) error {
	if !slices.Equal([]int32{seen.X, seen.Y, seen.Z, int32(seen.Facing)}, []int32{wire.Quantize(at.X), wire.Quantize(at.Y), wire.Quantize(at.Z), int32(at.Facing)}) {
		return fmt.Errorf("it has entity %d at %+v, and the map at %+v", seen.ID, seen.Pose, *at)
	}
	for _, part := range engine.Of(v.rules).Parts() {
		v.packed = v.packed[:0]
		if !part.Event && (own || !part.OwnerOnly) {
			if value := engine.Of(m).PartOf(e, part); value != nil {
				v.packed = part.Layout.Append(v.packed, value)
			}
		}
		var has []byte
		if part.Index < len(seen.Components) {
			has = seen.Components[part.Index]
		}
		if !bytes.Equal(has, v.packed) {
			return fmt.Errorf("it has %s of entity %d as %x, and the map as %x", part.Name, seen.ID, has, v.packed)
		}
	}
	return nil
}
