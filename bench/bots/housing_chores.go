package bots

import (
	"slices"

	"github.com/tickhold/tickhold/systems/housing/housingapi"
	"github.com/tickhold/tickhold/systems/inventory"
)

func isDecor(item *inventory.Item) bool { return slices.Contains(item.Tags, "decor") }

// decorFirst keeps a bot supplied for donations: with no decor in its bag, it narrows goods to any that bring some.
func decorFirst[T any](f *fighter, goods []T, bringsDecor func(T) bool) []T {
	if _, supplied := f.spare(isDecor); !supplied && slices.ContainsFunc(goods, bringsDecor) {
		return filter(goods, bringsDecor)
	}
	return goods
}

func (f *fighter) answerCommunity() bool {
	invited := f.news.communityInvited
	f.news.communityInvited = nil
	return invited != nil && doThen(f, "", housingapi.HomeLook{}, func(view housingapi.HomeView) bool {
		join := func(housingapi.HomeDone) bool {
			return do[housingapi.HomeDone](f, "community_join", housingapi.CommunityAnswer{Community: invited.Community, Accept: true})
		}
		if view.Community != nil {
			return doThen(f, "community_leave", housingapi.CommunityLeave{}, join)
		}
		return join(housingapi.HomeDone{})
	})
}

// donate gives decor to the community, which it founds if need be.
func (f *fighter) donate() bool {
	item, ok := f.spare(isDecor)
	return ok && doThen(f, "", housingapi.HomeLook{}, func(view housingapi.HomeView) bool {
		give := func(housingapi.HomeDone) bool {
			return do[housingapi.HomeDone](f, "donate", housingapi.CommunityDonate{Item: item.Name, Count: 1})
		}
		if view.Community == nil {
			return doThen(f, "community_found", housingapi.CommunityFound{Name: f.clubName()}, give)
		}
		return give(housingapi.HomeDone{})
	})
}

// furnish places, moves or takes back a piece on the bot's own plot, from wherever it is.
func (f *fighter) furnish() bool {
	return doThen(f, "", housingapi.HomeLook{}, func(view housingapi.HomeView) bool {
		if piece, ok := pick(f.rng, view.Home.Pieces); ok && f.oneIn(2) {
			if f.oneIn(2) {
				return do[housingapi.HomeDone](f, "decor_take", housingapi.DecorTake{Piece: piece.ID})
			}
			return do[housingapi.HomeDone](f, "decor_move", housingapi.DecorMove{Piece: piece.ID, X: piece.X + f.rng.Float32() - 0.5, Y: piece.Y})
		}
		if item, ok := f.spare(isDecor); ok {
			return do[housingapi.DecorPlaced](f, "decor_place", housingapi.DecorPlace{Item: item.Name, Anywhere: true})
		}
		if view.Community == nil {
			return false
		}
		stored, ok := pick(f.rng, view.Community.Store)
		return ok && do[housingapi.DecorPlaced](f, "decor_place", housingapi.DecorPlace{Item: stored.Item, Anywhere: true, FromStore: true})
	})
}

// mindNeighbours changes who is welcome on the plot or in the community.
func (f *fighter) mindNeighbours() bool {
	return f.withPeer(func(name string) bool {
		switch f.rng.IntN(6) {
		case 0:
			return do[housingapi.HomeDone](f, "community_leave", housingapi.CommunityLeave{})
		case 1:
			return do[housingapi.HomeDone](f, "plot_guest", housingapi.PlotGuest{Name: name, Role: housingapi.Decorator})
		case 2, 3:
			enter, _ := pick(f.rng, []string{housingapi.Everyone, housingapi.Everyone, housingapi.Friends, housingapi.Nobody})
			return do[housingapi.HomeDone](f, "plot_access", housingapi.PlotAccess{Enter: enter, NeighboursDecorate: true})
		}
		return do[housingapi.HomeDone](f, "community_invite", housingapi.CommunityInvite{Name: name})
	})
}

// visitPlot goes home or to another's plot.
func (f *fighter) visitPlot() bool {
	var visit housingapi.PlotVisit
	if peer, ok := pick(f.rng, f.peers); ok && f.oneIn(2) {
		visit.Owner = peer.Name
	}
	return f.journey("plot_visit", visit)
}
