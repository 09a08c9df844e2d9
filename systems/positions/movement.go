package positions

import (
	"time"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
)

const (
	// allowance covers the drift of a client's clock and the rounding of its positions.
	allowance = 1.02
	// leastAllowance, in units a second, covers the rounding of very short steps.
	leastAllowance = 0.1
	// headStart covers a first move that is handled in the tick in which the character arrived.
	headStart = 300 * time.Millisecond
	pushStep  = 0.125 // units by which a blocked push is shortened
	maxPush   = 256   // units
)

// mover is a player's account of distance: earned on the server's clock and spent by its moves.
type mover struct {
	budget   float32
	speed    float32 // as the client is told; fetching that component would have each flush compare it
	earnedAt owner.Time
	// A client hears of a lower speed late, so the old one holds for a while.
	oldSpeed      float32
	oldSpeedUntil owner.Time
	epoch         uint8
	gate          int // the one that it stands on, or -1
	travelling    bool
	departed      bool // its saved place is already the destination
}

func (s *Positions) installMovement(r *ecs.Rules) {
	r.OnEnter("place", func(m *ecs.Map, p *ecs.Player) { s.tell(m, p, wire.PlaceArrived) })
	ecs.Handle(r, s.move)
}

func (s *Positions) startMover(m *ecs.Map, e ecs.Entity, at terrain.Point) {
	speed := m.World.WalkSpeed
	// A random first epoch keeps a late move that was meant for the last map from counting here.
	s.mover.Set(m, e, mover{
		budget: speed * float32(headStart.Seconds()), earnedAt: m.Now(),
		epoch: uint8(m.Rand.Uint32()), gate: m.World.Layout.GateAt(at),
	})
	s.SetBaseSpeed(m, e, speed)
	s.mover.Get(m, e).speed = s.Speed(m, e) // a rule may have set the same speed already
}

func (v *mover) earn(m *ecs.Map, speed float32) {
	now := m.Now()
	fast := min(now, v.oldSpeedUntil).Sub(v.earnedAt)
	v.budget += max(allowance*speed, speed+leastAllowance) * float32(now.Sub(v.earnedAt).Seconds())
	if fast > 0 && v.oldSpeed > speed {
		v.budget += allowance * (v.oldSpeed - speed) * float32(fast.Seconds())
		speed = v.oldSpeed
	}
	v.budget = min(v.budget, speed*float32(m.Latest().Maps.MoveBurst.Seconds()))
	v.earnedAt = now
}

func (s *Positions) move(m *ecs.Map, p *ecs.Player, move *wire.Move) error {
	v := s.mover.Get(m, p.Entity)
	if !p.Ready || move.Epoch != v.epoch {
		return nil
	}
	position, speed := s.Position.Get(m, p.Entity), v.speed
	to := terrain.Point{X: wire.Units(move.X), Y: wire.Units(move.Y)}
	distance := position.Distance(to)
	v.earn(m, speed)
	switch {
	case to == position.Point:
		position.Facing = move.Facing
	case speed == 0:
		s.tell(m, p, wire.PlacePushed)
	case distance > v.budget || !m.World.Layout.Terrain.Walkable(position.Point, to):
		s.tell(m, p, wire.PlaceCorrected)
	default:
		v.budget -= distance
		position.MoveTo(m, to)
		position.Facing = move.Facing
		return s.stepOnGate(m, p, v, to)
	}
	return nil
}

// tell starts a new epoch, so that moves which are on their way cause no correction.
func (s *Positions) tell(m *ecs.Map, p *ecs.Player, cause wire.PlaceCause) {
	v, at := s.mover.Get(m, p.Entity), s.Position.Get(m, p.Entity)
	v.epoch++
	// The client walks on from the rounded point, so that must be the true one.
	x, y := wire.Quantize(at.X), wire.Quantize(at.Y)
	for _, nudge := range [...][2]int32{{0, 0}, {-1, 0}, {0, -1}, {-1, -1}, {1, 0}, {0, 1}, {1, 1}} {
		rounded := terrain.Point{X: wire.Units(x + nudge[0]), Y: wire.Units(y + nudge[1])}
		if m.World.Layout.Terrain.Passable(rounded) {
			at.MoveTo(m, rounded)
			break
		}
	}
	s.place.Send(p, wire.Place{
		Epoch: v.epoch, X: wire.Quantize(at.X), Y: wire.Quantize(at.Y), Z: wire.Quantize(at.Z),
		Facing: at.Facing, Cause: cause, Zone: s.Place.Of(p.Stored).Zone,
	})
}

// Teleport puts an entity at the free place nearest to a point. Landing on a gate does not set it off.
func (s *Positions) Teleport(m *ecs.Map, e ecs.Entity, to terrain.Point) {
	if free, ok := m.World.Layout.Terrain.Nearest(to); ok {
		s.put(m, e, free, wire.PlaceTeleported)
	}
}

// Push moves an entity towards a point, for as far as it could walk and at most 256 units.
func (s *Positions) Push(m *ecs.Map, e ecs.Entity, towards terrain.Point) {
	from := s.Position.Get(m, e)
	if from == nil {
		return
	}
	whole := from.Distance(towards)
	for length := min(whole, maxPush); length > 0; length -= pushStep {
		if to := Between(from.Point, towards, length/whole); m.World.Layout.Terrain.Walkable(from.Point, to) {
			s.put(m, e, to, wire.PlacePushed)
			return
		}
	}
}

func (s *Positions) put(m *ecs.Map, e ecs.Entity, to terrain.Point, cause wire.PlaceCause) {
	position := s.Position.Get(m, e)
	if position == nil {
		return
	}
	position.MoveTo(m, to)
	m.KeepAwake()
	if p := m.PlayerOf(e); p != nil {
		s.mover.Get(m, e).gate = m.World.Layout.GateAt(to)
		s.tell(m, p, cause)
	}
}

// Between returns the point that lies a fraction of the way from one point to another.
func Between(from, to terrain.Point, fraction float32) terrain.Point {
	return terrain.Point{X: from.X + (to.X-from.X)*fraction, Y: from.Y + (to.Y-from.Y)*fraction}
}
