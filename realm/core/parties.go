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
	}
	if v.party = party; party != "" {
		c.parties[party] = append(c.parties[party], v)
	}
}

// copyFor returns a copy of an open world that has room: the party's, or else the first.
func (c *Core) copyFor(world *configs.World, on *server, party string) *hosted {
	hasRoom := func(h *hosted) bool {
		return h != nil && h.World == world && h.server == on && !h.closing && h.seats < world.MaxPlayers
	}
	for _, member := range c.parties[party] {
		for _, h := range [...]*hosted{member.next.local, member.on} {
			if hasRoom(h) {
				return h
			}
		}
	}
	if i := slices.IndexFunc(on.copies[world.Name], hasRoom); i >= 0 {
		return on.copies[world.Name][i]
	}
	return nil
}
