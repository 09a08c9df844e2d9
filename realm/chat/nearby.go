package chat

import (
	"slices"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm/chat/chatapi"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/systems/positions"
)

var errNotHeld = wire.Refusal("link_not_held", "You can only link items that you carry or wear.")

// lineForMap has the speaker's map check a line's links, and pick who is near.
type lineForMap struct{ Line chatapi.ChatLine }

// nearbyLine comes back from there. The speaker is not among the Hearers.
type nearbyLine struct {
	Line    chatapi.ChatLine
	Hearers []ecs.Client
}

// nearby is the map half. The node's module also finds the latest settings in it.
type nearby struct {
	settings
	carried   carriedChannels
	positions *positions.Positions
	inventory *inventory.Inventory // nil in a game without it
	found     ecs.State[[]positions.Neighbour]
}

func installOnMaps(r *ecs.Rules, s settings) {
	ecs.Once(r, func() *nearby {
		n := &nearby{settings: s, carried: channelsCarried(r), positions: positions.Install(r), found: ecs.NewState[[]positions.Neighbour](r, nil)}
		r.OnCheck(func() { n.inventory = ecs.Find[inventory.Inventory](r) })
		ecs.ReceiveRequest(r, n.check)
		return n
	})
}

func (n *nearby) check(m *ecs.Map, speaker *ecs.Player, q ecs.Request, spoken lineForMap) error {
	switch line := spoken.Line; {
	case slices.ContainsFunc(line.Items, func(item string) bool { return !n.holds(speaker, item) }):
		return errNotHeld
	case isNearby(line.Channel):
		m.Pass(q, nearbyLine{line, n.hearers(m, speaker, line.Channel)})
	default:
		m.Pass(q, distantLine{line})
	}
	return nil
}

func (n *nearby) holds(p *ecs.Player, item string) bool {
	return n.inventory != nil && n.inventory.Item(item) != nil && (n.inventory.Count(p, item) > 0 || n.inventory.Wears(p, item))
}

func (n *nearby) hearers(m *ecs.Map, speaker *ecs.Player, channel string) (hearers []ecs.Client) {
	add := func(p *ecs.Player) {
		if p != nil && p != speaker {
			hearers = append(hearers, p.Client())
		}
	}
	if channel == chatapi.Zone {
		hearers = make([]ecs.Client, 0, len(m.Players()))
		zone := n.positions.Place.Of(speaker.Stored).Zone
		for _, p := range m.Players() {
			if n.positions.Place.Of(p.Stored).Zone == zone {
				add(p)
			}
		}
		return hearers
	}
	reach := n.SayRange
	if channel == chatapi.Yell {
		reach = n.YellRange
	}
	found := n.found.Of(m)
	*found = n.positions.Players(m).Near((*found)[:0], n.positions.Position.Get(m, speaker.Entity).Point, reach)
	hearers = make([]ecs.Client, 0, len(*found))
	for _, near := range *found {
		// To hear a speaker that is hidden would be to learn that it is near.
		if !m.Hidden(near.Entity, speaker.Entity) {
			add(m.PlayerOf(near.Entity))
		}
	}
	return hearers
}
