package core

import (
	"slices"
	"sort"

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
	rest := on.afterFullCopies(world)
	i := slices.IndexFunc(rest, roomFor(max(1, min(d.Together, world.MaxPlayers))))
	if i < 0 && (len(on.copies[world.Name]) >= world.MaxCopies || len(c.maps) >= c.mod.Config.Maps.MaxOpen) {
		i = slices.IndexFunc(rest, roomFor(1))
	}
	if i < 0 {
		return nil
	}
	return rest[i]
}

// afterFullCopies passes over the first copies of a world for as long as they are full, and remembers how far that was.
func (s *server) afterFullCopies(world *configs.World) []*hosted {
	copies, known := s.copies[world.Name], s.fullUpTo[world.Name]
	copies = copies[sort.Search(len(copies), func(i int) bool { return copies[i].Copy > known }):]
	for ; len(copies) > 0 && copies[0].seats >= world.MaxPlayers; copies = copies[1:] {
		s.fullUpTo[world.Name] = copies[0].Copy
	}
	return copies
}

// mayHaveRoom has the next search for a seat look at this copy.
func (h *hosted) mayHaveRoom() {
	h.server.fullUpTo[h.World.Name] = min(h.server.fullUpTo[h.World.Name], h.Copy-1)
}
