package communities

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/systems/housing/housingapi"
	"github.com/tickhold/tickhold/systems/inventory/inventoryapi"
)

func (m *module) installViews() {
	serve(m, m.look)
	serve(m, func(from realm.Client, request housingapi.PlotLook) error {
		return m.onPlot(from, request, request.Owner, func(rec *plotRecord, who caller) error {
			m.Tell(from, plotView(rec, who))
			return nil
		})
	})
}

func (m *module) look(from realm.Client, request housingapi.HomeLook) error {
	var view housingapi.HomeView
	finish := func() {
		here := m.plotAt(m.roster.Character(from.Character))
		if here == "" {
			m.Tell(from, view)
			return
		}
		m.withPlot(here, from, func(rec *plotRecord, who caller, err error) {
			if m.Refuse(from, request, err); err == nil {
				view.Here = new(plotView(rec, who))
				m.Tell(from, view)
			}
		})
	}
	return m.onPlot(from, request, "", func(rec *plotRecord, who caller) error {
		if view.Home = plotView(rec, who); who.MemberOf == "" {
			finish()
			return nil
		}
		return m.communities.Do(from, request, who.MemberOf, func(c *communityRecord) error {
			view.Community = m.communityInfo(&c.Value)
			finish()
			return nil
		})
	})
}

func plotView(rec *plotRecord, who caller) housingapi.PlotView {
	p := &rec.Value
	view := housingapi.PlotView{
		Owner: p.Owner, MayDecorate: mayDecorate(rec, who), Shared: p.neighbour(who),
		Pieces: []housingapi.PlotPiece{}, Guests: []housingapi.PlotGuest{},
	}
	for i, piece := range p.Pieces {
		if take := mayTake(rec, who, &p.Pieces[i]); take || view.MayDecorate {
			view.Pieces = append(view.Pieces, housingapi.PlotPiece{
				ID: piece.ID, Item: piece.Of, X: piece.At.X, Y: piece.At.Y, FromStore: piece.Store != "", MayTake: take,
			})
		}
	}
	if who.Character == rec.ID {
		view.Access = housingapi.PlotAccess{Enter: p.enter(), NeighboursDecorate: p.Access.NeighboursDecorate}
		for _, g := range p.Guests {
			view.Guests = append(view.Guests, g.PlotGuest)
		}
	}
	return view
}

func (m *module) communityInfo(c *community) *housingapi.CommunityInfo {
	info := &housingapi.CommunityInfo{Name: c.Name, Store: []inventoryapi.ItemAmount{}}
	for _, member := range c.Members {
		info.Members = append(info.Members, housingapi.CommunityMember{Name: member.Name, Online: m.roster.Character(member.Character) != nil})
	}
	counts := map[string]int64{}
	for _, l := range c.Store {
		counts[l.Of] += l.Count
	}
	for _, item := range slices.Sorted(maps.Keys(counts)) {
		info.Store = append(info.Store, inventoryapi.ItemAmount{Item: item, Count: counts[item]})
	}
	return info
}
