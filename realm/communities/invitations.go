package communities

import (
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/presence"
	"github.com/tickhold/tickhold/realm/social"
	"github.com/tickhold/tickhold/systems/housing/housingapi"
)

const (
	invitationLife = time.Minute
	// maxInvitations is how many can wait for one character.
	maxInvitations = 4
)

var (
	errNeighbour       = wire.Refusal("already_neighbour", "That character is already in your community.")
	errInvited         = wire.Refusal("already_invited", "That character has already been invited.")
	errManyInvitations = wire.Refusal("too_many_invitations", "That character has too many invitations to answer.")
	errNoInvitation    = wire.Refusal("no_invitation", "That invitation no longer stands.")
)

type invitation struct {
	community string
	timer     owner.TimerID
}

func (m *module) installInvitations() {
	m.OnStart(func() { m.invitations = map[string][]invitation{} })
	serve(m, m.invite)
	serveChange(m, m.answer)
}

func (m *module) invite(from realm.Client, request housingapi.CommunityInvite) error {
	at := m.roster.Named(strings.TrimSpace(request.Name))
	if at == nil {
		return presence.ErrOffline
	}
	to := at.Client
	social.Allowed(m.Module, from.Account, to.Account, func(err error) {
		if err == nil {
			err = m.onCommunity(from, request, func(c *communityRecord) error { return m.sendInvitation(c, from, to) })
		}
		m.Refuse(from, request, err)
	})
	return nil
}

func (m *module) sendInvitation(c *communityRecord, from, to realm.Client) error {
	id, host, waiting := c.ID, m.roster.Character(from.Character), m.invitations[to.Character]
	switch {
	case host == nil:
		return wire.ErrNotNow
	case c.Value.has(to.Character):
		return errNeighbour
	case len(c.Value.Members) >= m.MaxMembers:
		return errCommunityFull
	case slices.ContainsFunc(waiting, func(i invitation) bool { return i.community == id }):
		return errInvited
	case len(waiting) >= maxInvitations:
		return errManyInvitations
	}
	m.invitations[to.Character] = append(waiting, invitation{id, m.After(invitationLife, func() { m.withdraw(to.Character, id) })})
	m.Tell(to, housingapi.CommunityInvitation{Community: id, Name: c.Value.Name, From: host.Name, Seconds: int(invitationLife.Seconds())})
	m.Tell(from, housingapi.HomeDone{})
	return nil
}

// withdraw removes an invitation, and says whether there was one.
func (m *module) withdraw(character, community string) bool {
	waiting := m.invitations[character]
	i := slices.IndexFunc(waiting, func(i invitation) bool { return i.community == community })
	if i < 0 {
		return false
	}
	m.Cancel(waiting[i].timer)
	if m.invitations[character] = slices.Delete(waiting, i, i+1); len(waiting) == 1 {
		delete(m.invitations, character)
	}
	return true
}

func (m *module) answer(from realm.Client, request housingapi.CommunityAnswer) error {
	if !m.withdraw(from.Character, request.Community) {
		return errNoInvitation
	}
	if !request.Accept {
		m.Tell(from, housingapi.HomeDone{})
		return nil
	}
	return m.onPlot(from, request, "", func(rec *plotRecord, _ caller) error {
		err := beginJoining(rec, request.Community)
		if err == nil {
			m.apply(rec, application{Asker: from})
		}
		return err
	})
}
