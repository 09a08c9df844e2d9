package groups

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm/groups/groupsapi"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/positions"
)

// repeatAfter is how many readings in a row may be left out as unchanged. The next is sent, in case one was lost.
const repeatAfter = 20

var errFighting = wire.Refusal("in_combat", "You cannot do that in the middle of a fight.")

// What the map half and the module tell each other.
type (
	inviteChecked struct {
		From ecs.Client
		Name string
	}
	kickChecked inviteChecked
	assigned    struct{ Party string }
)

// gauge is the component that remembers what a member last reported.
type gauge struct {
	reading, eviction ecs.TimerID
	last              [4]int32
	skips             uint8 // how many unchanged readings may still be left out
}

// Seam is the map half of groups.
type Seam struct {
	Settings
	rules       *ecs.Rules
	positions   *positions.Positions
	health      *ecs.Component[combat.Health]
	gauge       *ecs.Component[gauge]
	parties     ecs.State[map[string][]ecs.Entity]
	read, evict ecs.Timer
	board       *board // old maps share it with new ones
}

// InstallMap returns the map half, and adds it to the rules on first use.
func InstallMap(r *ecs.Rules) *Seam {
	return ecs.Once(r, func() *Seam {
		s := &Seam{
			rules: r, positions: positions.Install(r), health: ecs.NewComponent[combat.Health](r), gauge: ecs.NewComponent[gauge](r),
			board:   ecs.Lasting(r, func() *board { return &board{} }),
			parties: ecs.NewState(r, func(*ecs.Map) *map[string][]ecs.Entity { return &map[string][]ecs.Entity{} }),
		}
		r.Config.Table("groups", &s.Settings)
		r.Publish("groups", map[string]int{"max_size": s.MaxSize})
		r.Players.Add(s.gauge)
		s.read, s.evict = ecs.NewTimer(r, "group vitals", s.readVitals), ecs.NewTimer(r, "group eviction", s.showOut)
		r.OnArrive("groups", s.enrol)
		r.OnLeave("groups", s.withdraw)
		r.OnAnnounce("groups", func(m *ecs.Map, p *ecs.Player) { s.gauge.Get(m, p.Entity).skips = 0 })
		ecs.NewHook[combat.Died](r).Add(s.share)
		ecs.Receive(r, s.assign)
		ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, request *groupsapi.GroupInvite) error {
			if s.dead(m, p.Entity) {
				return combat.ErrDead
			}
			m.Post(inviteChecked{p.Client(), request.Name})
			return nil
		})
		// Nobody is kicked just before a kill, to keep the loot from them.
		ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, request *groupsapi.GroupKick) error {
			err := s.Composed(m, p)
			if err == nil {
				m.Post(kickChecked{p.Client(), request.Name})
			}
			return err
		})
		return s
	})
}

// Composed returns a refusal if the player is dead or in a fight.
func (s *Seam) Composed(m *ecs.Map, p *ecs.Player) error {
	if s.dead(m, p.Entity) {
		return combat.ErrDead
	}
	if fights := ecs.Find[combat.Combat](s.rules); fights != nil && fights.InCombat(m, p.Entity) {
		return errFighting
	}
	return nil
}

func (s *Seam) dead(m *ecs.Map, e ecs.Entity) bool {
	health := s.health.Get(m, e)
	return health != nil && health.Points <= 0
}

// isGroup tells a group's party from one that a game has set for reasons of its own.
func isGroup(party string) bool { return strings.HasPrefix(party, prefix+"/") }

func (s *Seam) party(p *ecs.Player) string { return s.positions.Place.Of(p.Stored).Party }

func (s *Seam) assign(m *ecs.Map, p *ecs.Player, to assigned) {
	if s.party(p) == to.Party {
		// The module would not ask if it knew.
		s.positions.Report(m, p)
		return
	}
	s.withdraw(m, p)
	s.positions.SetParty(m, p, to.Party)
	s.enrol(m, p)
	p.SaveSoon()
}

func (s *Seam) enrol(m *ecs.Map, p *ecs.Player) {
	party, g := s.party(p), s.gauge.Get(m, p.Entity)
	if isGroup(party) {
		parties := *s.parties.Of(m)
		parties[party] = append(parties[party], p.Entity)
		g.reading = s.read.After(m, p.Entity, 0, 0)
	}
	if m.World.Kind == configs.KindInstance && isGroup(m.Key) && m.Key != party {
		g.eviction = s.evict.After(m, p.Entity, s.InstanceGrace.Duration, 0)
		p.Send(groupsapi.GroupNotice{Text: fmt.Sprintf("Your group does not hold this place. You will leave it in %.0f seconds.", s.InstanceGrace.Seconds())})
	}
}

func (s *Seam) withdraw(m *ecs.Map, p *ecs.Player) {
	party, parties, g := s.party(p), *s.parties.Of(m), s.gauge.Get(m, p.Entity)
	if parties[party] = slices.DeleteFunc(parties[party], func(e ecs.Entity) bool { return e == p.Entity }); len(parties[party]) == 0 {
		delete(parties, party)
	}
	m.Cancel(g.reading)
	m.Cancel(g.eviction)
	*g = gauge{}
}

// showOut sends a player back to where it entered an instance. It keeps trying, because the dead cannot travel.
func (s *Seam) showOut(m *ecs.Map, e ecs.Entity, _ uint64) {
	s.gauge.Get(m, e).eviction = s.evict.After(m, e, retryAfter, 0)
	p := m.PlayerOf(e)
	origin := s.positions.Place.Of(p.Stored).Origin
	_ = s.positions.Travel(m, p, layout.Destination{World: origin.World, At: origin.Point()}, wire.Warp{}.Spec().Op)
}

func (s *Seam) readVitals(m *ecs.Map, e ecs.Entity, _ uint64) {
	g, at := s.gauge.Get(m, e), s.positions.Position.Get(m, e)
	g.reading = s.read.After(m, e, s.VitalsEvery.Duration, 0)
	vitals := groupsapi.MemberVitals{Character: m.PlayerOf(e).Character, X: int32(math.Round(float64(at.X))), Y: int32(math.Round(float64(at.Y)))}
	if health := s.health.Get(m, e); health != nil {
		vitals.Health, vitals.MaxHealth = health.Points, health.Max
	}
	if now := [...]int32{vitals.Health, vitals.MaxHealth, vitals.X, vitals.Y}; now == g.last && g.skips > 0 {
		g.skips--
	} else if s.board.pin(vitals) {
		g.last, g.skips = now, repeatAfter
	}
}

// share credits a kill to the living members of the first credited player's group who are near it.
func (s *Seam) share(m *ecs.Map, death *combat.Died) {
	p := m.PlayerOf(death.Credited[0])
	if p == nil {
		return
	}
	for _, e := range (*s.parties.Of(m))[s.party(p)] {
		free := slices.Index(death.Credited[:], ecs.Entity{})
		if free >= 0 && e != death.Victim && !slices.Contains(death.Credited[:], e) && !s.dead(m, e) &&
			s.positions.Position.Get(m, e).Distance(death.At) <= s.ShareRange {
			death.Credited[free] = e
		}
	}
}
