package guilds

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/guilds/guildsapi"
	"github.com/tickhold/tickhold/realm/presence"
	"github.com/tickhold/tickhold/realm/social"
)

// maxInvites is how many invitations can wait for one character.
const maxInvites = 4

var (
	errTheyInGuild  = wire.Refusal("already_in_guild", "That character is already in a guild.")
	errFull         = wire.Refusal("guild_full", "The guild is full.")
	errManyInvites  = wire.Refusal("too_many_invitations", "That character has too many invitations to answer.")
	errNoInvitation = wire.Refusal("no_invitation", "That invitation no longer stands.")
)

type invite struct {
	guild string
	from  realm.Client
	timer owner.TimerID
}

func (g *module) installInvites() {
	realm.Handle(g.Module, func(from realm.Client, request guildsapi.GuildInvite) error {
		to := g.roster.Named(request.Name)
		if to == nil {
			return presence.ErrOffline
		}
		guest := to.Client
		social.Allowed(g.Module, from.Account, guest.Account, func(verdict error) {
			g.asMember(from, request, func(rec *record, me *member) error {
				err := cmp.Or(g.mayAdmit(rec, me), g.guildless(guest.Character))
				// Someone who is ignored is not told so.
				if err == nil && !errors.Is(verdict, social.ErrUnreachable) {
					if err = verdict; err == nil {
						err = g.invite(rec, from, guest)
					}
				}
				if err == nil {
					g.Tell(from, guildsapi.GuildDone{})
				}
				return err
			})
		})
		return nil
	})
	realm.Handle(g.Module, g.answer)
}

func (g *module) guildless(character string) error {
	if g.held(character) != nil {
		return errTheyInGuild
	}
	return nil
}

func (g *module) mayAdmit(rec *record, host *member) error {
	switch {
	case host == nil:
		return errNoInvitation
	case len(rec.Value.Members) >= g.MaxMembers:
		return errFull
	}
	return rec.Value.allows(host, guildsapi.MayInvite)
}

// invite replaces any invitation that the guild has already made to the character.
func (g *module) invite(rec *record, from, to realm.Client) error {
	id := rec.ID
	if g.takeInvite(to.Character, id); len(g.invites[to.Character]) >= maxInvites {
		return errManyInvites
	}
	timer := g.After(g.InviteTimeout.Duration, func() { g.takeInvite(to.Character, id) })
	g.invites[to.Character] = append(g.invites[to.Character], invite{id, from, timer})
	g.Tell(to, guildsapi.GuildInvited{
		Guild: id, Name: rec.Value.Name, From: rec.Value.member(from.Character).Name, Seconds: int(g.InviteTimeout.Seconds()),
	})
	return nil
}

func (g *module) takeInvite(to, id string) (taken invite, ok bool) {
	i := slices.IndexFunc(g.invites[to], func(i invite) bool { return i.guild == id })
	if i < 0 {
		return taken, false
	}
	taken = g.invites[to][i]
	g.Cancel(taken.timer)
	if g.invites[to] = slices.Delete(g.invites[to], i, i+1); len(g.invites[to]) == 0 {
		delete(g.invites, to)
	}
	return taken, true
}

func (g *module) answer(from realm.Client, answer guildsapi.GuildAnswer) error {
	invitation, ok := g.takeInvite(from.Character, answer.Guild)
	if !ok {
		return errNoInvitation
	}
	if answer.Accept {
		return g.join(from, answer, invitation.guild, func(j *joining, newcomer *member) { g.admit(j, newcomer, invitation) })
	}
	if at := g.roster.Character(from.Character); at != nil {
		g.Tell(invitation.from, guildsapi.GuildNotice{Text: at.Name + " has declined your invitation."})
	}
	g.Tell(from, guildsapi.GuildDone{})
	return nil
}

func (g *module) admit(j *joining, newcomer *member, invitation invite) {
	g.guilds.With(invitation.guild, func(rec *record, err error) {
		if err == nil {
			err = g.mayAdmit(rec, rec.Value.member(invitation.from.Character))
		}
		if errors.Is(err, realm.ErrNoRecord) || errors.Is(err, errNotAllowed) {
			err = errNoInvitation
		}
		if !g.goesOn(j, err) {
			return
		}
		newcomer.Rank = len(rec.Value.Ranks) - 1
		rec.Value.Members, rec.Value.online = append(rec.Value.Members, newcomer), nil
		g.guildOf[newcomer.Character] = rec.ID
		g.announce(rec, newcomer.Name+" has joined the guild.")
		rec.Save()
		rec.WhenSaved(func() {
			g.welcome(newcomer.Character)
			g.finish(j, nil)
		})
	})
}
