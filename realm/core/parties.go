package core

import (
	"slices"

	"github.com/tickhold/tickhold/configs"
)

// setParty records which party a character wants to share a copy with; "" for none.
func (c *Core) setParty(v *visit, party string) {
	if v.party == party {
		return
	}
	if others := slices.DeleteFunc(c.parties[v.party], func(other *visit) bool { return other == v }); len(others) > 0 {
		c.parties[v.party] = others
	} else {
		delete(c.parties, v.party)
		delete(c.ushers.partyRefuge, v.party)
	}
	if v.party = party; party != "" {
		c.parties[party] = append(c.parties[party], v)
	}
}

// copyFor returns a copy of an open world that has room: the party's, or else the first that
// all of it fits on. It returns nil if a new copy would be better.
func (c *Core) copyFor(world *configs.World, on *server, d destination) *hosted {
	copies := on.copies[world.Name]
	roomFor := func(count int) func(*hosted) bool {
		return func(h *hosted) bool {
			return h != nil && h.World.Name == world.Name && h.server == on && !h.closing && !h.retired && h.seats+count <= world.MaxPlayers
		}
	}
	var party []*hosted
	for _, member := range c.parties[d.Key] {
		party = append(party, member.next.local, member.on)
	}
	if t := c.ushers.partyTicket[d.Key]; t != nil {
		party = append(party, t.seat)
	}
	if i := slices.IndexFunc(party, roomFor(1)); i >= 0 {
		return party[i]
	}
	i := slices.IndexFunc(copies, roomFor(max(1, min(d.Together, world.MaxPlayers))))
	if i < 0 && (len(copies) >= world.MaxCopies || len(c.maps) >= c.mod.Config.Maps.MaxOpen) {
		i = slices.IndexFunc(copies, roomFor(1))
	}
	if i < 0 {
		return nil
	}
	return copies[i]
}
