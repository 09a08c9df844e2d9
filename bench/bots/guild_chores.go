package bots

import (
	"slices"

	"github.com/tickhold/tickhold/realm/guilds/guildsapi"
	"github.com/tickhold/tickhold/systems/inventory"
)

func (f *fighter) answerGuild() bool {
	invited := f.news.guildInvited
	f.news.guildInvited = nil
	return invited != nil && do[guildsapi.GuildDone](f, "guild_join", guildsapi.GuildAnswer{Guild: invited.Guild, Accept: true})
}

// bank deposits, and then withdraws. A bot with no guild may found one, and a leader recruits.
func (f *fighter) bank() bool {
	return doThen(f, "", guildsapi.GuildLook{}, func(guild guildsapi.GuildState) bool {
		if guild.Name == "" {
			return f.oneIn(2) && doThen(f, "guild_found", guildsapi.GuildFound{Name: f.clubName()}, func(guildsapi.GuildDone) bool { return f.bank() })
		}
		withdraw := func(guildsapi.GuildDone) bool {
			return doThen(f, "", guildsapi.GuildOpenBank{}, func(bank guildsapi.GuildBank) bool { return f.withdraw(bank, guild) })
		}
		if gift := f.gift(); len(gift) > 0 {
			return doThen(f, "bank_deposit", guildsapi.GuildDeposit{Value: gift}, withdraw)
		}
		return withdraw(guildsapi.GuildDone{})
	})
}

// clubName is for a guild or a community.
func (f *fighter) clubName() string {
	name := []byte("Band of ")
	for range 8 {
		name = append(name, 'a'+byte(f.rng.IntN(26)))
	}
	return string(name)
}

func (f *fighter) withdraw(bank guildsapi.GuildBank, guild guildsapi.GuildState) bool {
	const fewMembers = 5
	recruit := func(guildsapi.GuildDone) bool {
		return guild.Rank == 0 && guild.Members < fewMembers && f.withPeer(func(name string) bool {
			return do[guildsapi.GuildDone](f, "guild_invite", guildsapi.GuildInvite{Name: name})
		})
	}
	var choices []guildsapi.GuildWithdraw
	if bank.Gold > 0 && bank.GoldLeft != 0 {
		choices = append(choices, guildsapi.GuildWithdraw{Item: inventory.Gold, Count: 1 + f.rng.Int64N(bank.Gold)})
		if bank.GoldLeft > 0 {
			choices[0].Count = min(choices[0].Count, bank.GoldLeft)
		}
	}
	for slot, held := range bank.Slots {
		if held.Count > 0 && bank.ItemsLeft != 0 {
			choices = append(choices, guildsapi.GuildWithdraw{Slot: slot, Item: held.Item, Count: 1})
		}
	}
	if choice, ok := pick(f.rng, choices); ok {
		return doThen(f, "bank_withdraw", choice, recruit)
	}
	return recruit(guildsapi.GuildDone{})
}

// leadGuild has a leader use one of its powers, and a member leave now and then.
func (f *fighter) leadGuild() bool {
	return doThen(f, "", guildsapi.GuildLook{}, func(guild guildsapi.GuildState) bool {
		if guild.Name == "" || guild.Rank > 0 {
			return guild.Name != "" && f.oneIn(3) && do[guildsapi.GuildDone](f, "guild_leave", guildsapi.GuildLeave{})
		}
		return doThen(f, "", guildsapi.GuildListMembers{}, func(roster guildsapi.GuildRoster) bool {
			member, ok := pick(f.rng, slices.DeleteFunc(roster.Members, func(m guildsapi.GuildMember) bool { return m.Rank == 0 }))
			switch roll := f.rng.IntN(5); {
			case roll == 0:
				return do[guildsapi.GuildDone](f, "guild_announce", guildsapi.GuildAnnounce{Text: f.remark()})
			case roll == 1 || !ok:
				return do[guildsapi.GuildDone](f, "guild_disband", guildsapi.GuildDisband{})
			case roll == 2:
				return do[guildsapi.GuildDone](f, "guild_kick", guildsapi.GuildKick{Name: member.Name})
			case roll == 3 || member.Rank == 1:
				return do[guildsapi.GuildDone](f, "guild_pass_lead", guildsapi.GuildPassLead{Name: member.Name})
			}
			return do[guildsapi.GuildDone](f, "guild_promote", guildsapi.GuildPromote{Name: member.Name, Rank: member.Rank - 1})
		})
	})
}
