package guilds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm/guilds/guildsapi"
	"github.com/tickhold/tickhold/realm/names"
	"github.com/tickhold/tickhold/realm/text"
)

const (
	leaderRank = 0
	// minRanks leaves a rank for newcomers, and for a leader who steps down.
	minRanks = 2
	// maxDaily is the most that a browser counts exactly.
	maxDaily = 1<<53 - 1
)

var (
	errNoRank     = wire.Refusal("no_such_rank", "The guild has no such rank.")
	errManyRanks  = wire.Refusal("too_many_ranks", fmt.Sprintf("A guild has at most %d ranks.", guildsapi.MaxRanks))
	errRankNeeded = wire.Refusal("rank_needed", "A guild needs its leader's rank and one more.")
	errRankHeld   = wire.Refusal("rank_held", "Move that rank's members to another first.")
	errRankName   = wire.Refusal("rank_name_taken", "Another rank has that name.")
	errPermission = wire.Refusal("bad_permission", "A rank can have these permissions: "+strings.Join(permissions(), ", ")+".")
	errDaily      = wire.Refusal("bad_amount", fmt.Sprintf("A daily limit is from 0 to %d, or -1 for none.", int64(maxDaily)))
)

func permissions() []string {
	return []string{guildsapi.MaySpeak, guildsapi.MayDeposit, guildsapi.MayInvite, guildsapi.MayKick, guildsapi.MayPromote, guildsapi.MayAnnounce}
}

func topRank(name string) guildsapi.GuildRank {
	return guildsapi.GuildRank{Name: name, May: permissions(), GoldPerDay: guildsapi.Unlimited, ItemsPerDay: guildsapi.Unlimited}
}

func firstRanks() []guildsapi.GuildRank {
	return []guildsapi.GuildRank{
		topRank("Leader"),
		{Name: "Officer", May: permissions(), GoldPerDay: 1000, ItemsPerDay: 100},
		{Name: "Member", May: []string{guildsapi.MaySpeak, guildsapi.MayDeposit}, GoldPerDay: 100, ItemsPerDay: 10},
		{Name: "Recruit", May: []string{guildsapi.MaySpeak, guildsapi.MayDeposit}},
	}
}

func (g *guild) allows(m *member, permission string) error {
	if !slices.Contains(g.Ranks[m.Rank].May, permission) {
		return errNotAllowed
	}
	return nil
}

func (g *module) installRanks() {
	handleChange(g, g.editRank)
	handleChange(g, g.removeRank)
}

func checkRank(rank guildsapi.GuildRank) (_ guildsapi.GuildRank, err error) {
	if slices.ContainsFunc(rank.May, func(p string) bool { return !slices.Contains(permissions(), p) }) {
		return rank, errPermission
	}
	if min(rank.GoldPerDay, rank.ItemsPerDay) < guildsapi.Unlimited || max(rank.GoldPerDay, rank.ItemsPerDay) > maxDaily {
		return rank, errDaily
	}
	rank.May = slices.DeleteFunc(permissions(), func(p string) bool { return !slices.Contains(rank.May, p) })
	rank.Name, err = text.Check(rank.Name, guildsapi.MaxRankName)
	return rank, err
}

func (g *module) editRank(rec *record, me *member, request guildsapi.GuildEditRank) error {
	ranks, index := rec.Value.Ranks, request.Index
	rank, err := checkRank(request.Rank)
	namesake := slices.IndexFunc(ranks, func(r guildsapi.GuildRank) bool { return names.Key(r.Name) == names.Key(rank.Name) })
	switch {
	case me.Rank != leaderRank:
		return errNotLeader
	case err != nil:
		return err
	case index < 0 || index > len(ranks):
		return errNoRank
	case index == guildsapi.MaxRanks:
		return errManyRanks
	case namesake >= 0 && namesake != index:
		return errRankName
	case index == leaderRank:
		ranks[index] = topRank(rank.Name)
	case index == len(ranks):
		rec.Value.Ranks = append(rec.Value.Ranks, rank)
	default:
		ranks[index] = rank
	}
	g.announce(rec, "")
	return nil
}

func (g *module) removeRank(rec *record, me *member, request guildsapi.GuildRemoveRank) error {
	ranks, index := rec.Value.Ranks, request.Index
	switch {
	case me.Rank != leaderRank:
		return errNotLeader
	case index < 0 || index >= len(ranks):
		return errNoRank
	case index == leaderRank || len(ranks) == minRanks:
		return errRankNeeded
	case rec.Value.memberWho(func(m *member) bool { return m.Rank == index }) != nil:
		return errRankHeld
	}
	rec.Value.Ranks = slices.Delete(ranks, index, index+1)
	for _, m := range rec.Value.Members {
		if m.Rank > index {
			m.Rank--
		}
	}
	g.announce(rec, "")
	return nil
}
