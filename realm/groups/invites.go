package groups

import (
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/groups/groupsapi"
	"github.com/tickhold/tickhold/realm/presence"
	"github.com/tickhold/tickhold/realm/social"
)

// maxInvites is how many invitations can wait for one character.
const maxInvites = 4

var (
	errSelf         = wire.Refusal("self", "You cannot invite yourself.")
	errTheyGrouped  = wire.Refusal("already_grouped", "That character is already in a group.")
	errInvited      = wire.Refusal("already_invited", "You have already invited that character.")
	errManyInvites  = wire.Refusal("too_many_invitations", "That character has too many invitations to answer.")
	errNoInvitation = wire.Refusal("no_invitation", "That invitation no longer stands.")
)

type invite struct {
	from  string
	timer owner.TimerID
	// unseen is set if the guest ignores the host, to whom it looks like any other.
	unseen bool
}

func (g *module) installInvites() {
	realm.Receive(g.Module, func(m inviteChecked) {
		refuse := func(err error) { g.Refuse(m.From, groupsapi.GroupInvite{}, err) }
		to := g.roster.Named(m.Name)
		if to == nil {
			refuse(presence.ErrOffline)
			return
		}
		character := to.Character
		social.Allowed(g.Module, m.From.Account, to.Account, func(err error) {
			if ignored := errors.Is(err, social.ErrUnreachable); err == nil || ignored {
				err = g.invite(m.From, character, ignored)
			}
			refuse(err)
		})
	})
	realm.Handle(g.Module, g.answer)
}

func (g *module) invite(from realm.Client, character string, unseen bool) error {
	host, to := g.roster.Character(from.Character), g.roster.Character(character)
	switch {
	case host == nil || to == nil:
		return presence.ErrOffline
	case host == to:
		return errSelf
	case g.held(character) != nil:
		return errTheyGrouped
	case g.inviteIndex(character, from.Character) >= 0:
		return errInvited
	case g.seenInvites(character) >= maxInvites:
		return errManyInvites
	}
	if err := g.mayInvite(from.Character); err != nil {
		return err
	}
	name := to.Name
	timer := g.After(g.InviteTimeout.Duration, func() {
		g.takeInvite(character, from.Character)
		g.notify([]realm.Client{from}, name+" did not answer your invitation.")
	})
	g.invites[character] = append(g.invites[character], invite{from.Character, timer, unseen})
	if !unseen {
		g.Tell(to.Client, groupsapi.GroupInvited{From: from.Character, Name: host.Name, Seconds: int(g.InviteTimeout.Duration / time.Second)})
	}
	g.Tell(from, groupsapi.GroupDone{})
	return nil
}

func (g *module) seenInvites(character string) (count int) {
	for _, i := range g.invites[character] {
		if !i.unseen {
			count++
		}
	}
	return count
}

func (g *module) mayInvite(character string) error {
	switch rec := g.held(character); {
	case rec == nil:
	case rec.Value.Leader != character:
		return errNotLeader
	case len(rec.Value.Members) >= g.MaxSize:
		return errFull
	}
	return nil
}

func (g *module) inviteIndex(to, from string) int {
	return slices.IndexFunc(g.invites[to], func(i invite) bool { return i.from == from })
}

func (g *module) takeInvite(to, from string) bool {
	i := g.inviteIndex(to, from)
	if i < 0 {
		return false
	}
	g.Cancel(g.invites[to][i].timer)
	if g.invites[to] = slices.Delete(g.invites[to], i, i+1); len(g.invites[to]) == 0 {
		delete(g.invites, to)
	}
	return true
}

func (g *module) answer(from realm.Client, answer groupsapi.GroupAnswer) error {
	if answer.Accept && g.Saves.Away() {
		return wire.ErrStoreAway
	}
	if !g.takeInvite(from.Character, answer.From) {
		return errNoInvitation
	}
	g.whenFree([]string{from.Character, answer.From}, func() { g.Refuse(from, answer, g.decide(from, answer)) })
	return nil
}

func (g *module) decide(from realm.Client, answer groupsapi.GroupAnswer) error {
	host, guest, rec := g.roster.Character(answer.From), g.roster.Character(from.Character), g.held(answer.From)
	switch {
	case !answer.Accept:
		if host != nil && guest != nil {
			g.notify([]realm.Client{host.Client}, guest.Name+" has declined your invitation.")
		}
		g.Tell(from, groupsapi.GroupDone{})
		return nil
	case g.held(from.Character) != nil:
		return errGrouped
	case host == nil || guest == nil || rec != nil && rec.Value.Leader != answer.From:
		return errNoInvitation
	}
	id, newcomers := "", []member{{host.Character, host.Name}, {guest.Character, guest.Name}}
	if rec != nil {
		id, newcomers = rec.ID, newcomers[1:]
	}
	g.join(id, newcomers, func(_ string, err error) {
		if g.Refuse(from, answer, err); err == nil {
			g.Send(Changed{[]string{answer.From, from.Character}})
			g.Tell(from, groupsapi.GroupDone{})
		}
	})
	return nil
}
