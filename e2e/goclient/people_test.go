package goclient

import (
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm/chat/chatapi"
	"github.com/tickhold/tickhold/realm/groups/groupsapi"
	"github.com/tickhold/tickhold/realm/matching/matchingapi"
	"github.com/tickhold/tickhold/realm/presence/presenceapi"
	"github.com/tickhold/tickhold/realm/social/socialapi"
)

func playChat(s *scene) {
	ada, bob := s.join("ChatAda"), s.join("ChatBob")
	lines := client.Subscribe[chatapi.ChatLine](bob)
	s.ok(chatapi.Join(s.ctx, ada, "Traders"))
	s.ok(chatapi.Join(s.ctx, bob, "traders"))
	s.equal(must(chatapi.State(s.ctx, ada))(s).Channels, []string{"traders"})
	for _, line := range []chatapi.Speak{
		{Channel: chatapi.Say, Text: "Hello"},
		{Channel: chatapi.Whisper, To: "ChatBob", Text: "Psst"},
		{Channel: chatapi.Named, To: "traders", Text: "Pelts for sale"},
	} {
		s.ok(chatapi.Send(s.ctx, ada, line))
		heard := until(s, lines, func(heard chatapi.ChatLine) bool { return heard.Channel != chatapi.System })
		s.equal(heard, chatapi.ChatLine{Channel: line.Channel, From: "ChatAda", To: line.To, Text: line.Text})
	}
	s.ok(chatapi.Leave(s.ctx, ada, "traders"))
	s.equal(len(must(chatapi.State(s.ctx, ada))(s).Channels), 0)
}

func playFriends(s *scene) {
	ada, bob := s.join("PalAda"), s.join("PalBob")
	who := must(presenceapi.Who(s.ctx, ada, presenceapi.WhoSearch{Name: "pal"}))(s)
	s.equal(who.Total, 2)
	s.equal(who.Characters[1].Name, "PalBob")

	only := func(kind string) func(socialapi.ContactList) bool {
		return func(list socialapi.ContactList) bool { return len(list.Contacts) == 1 && list.Contacts[0].Kind == kind }
	}
	adas, bobs := client.Subscribe[socialapi.ContactList](ada), client.Subscribe[socialapi.ContactList](bob)
	s.ok(socialapi.Ask(s.ctx, ada, "PalBob"))
	s.ok(socialapi.Accept(s.ctx, bob, until(s, bobs, only(socialapi.Asking)).Contacts[0].ID))
	friend := until(s, adas, only(socialapi.Friend)).Contacts[0]
	s.equal(friend.Name, "PalBob")
	s.ok(socialapi.Remove(s.ctx, ada, friend.ID))
	s.equal(len(must(socialapi.List(s.ctx, ada))(s)), 0)
	s.ok(socialapi.Ignore(s.ctx, ada, "PalBob"))
	s.equal(must(socialapi.List(s.ctx, ada))(s)[0].Kind, socialapi.Ignored)
}

func playGroups(s *scene) {
	ada, bob, cyd := s.join("BandAda"), s.join("BandBob"), s.join("BandCyd")
	invite := func(name string, guest *client.Client, accept bool) {
		invitations := client.Subscribe[groupsapi.GroupInvited](guest)
		s.ok(groupsapi.Invite(s.ctx, ada, name))
		s.ok(groupsapi.Answer(s.ctx, guest, must(invitations.Next(s.ctx))(s), accept))
	}
	look := func(c *client.Client) groupsapi.GroupState { return must(groupsapi.Look(s.ctx, c))(s) }
	invite("BandBob", bob, false)
	s.equal(len(look(bob).Members), 0)
	invite("BandBob", bob, true)
	invite("BandCyd", cyd, true)
	s.equal(len(look(cyd).Members), 3)
	s.ok(groupsapi.Promote(s.ctx, ada, "BandBob"))
	group := look(ada)
	s.equal(group.Members[1].Name, "BandBob")
	s.equal(group.Leader, group.Members[1].Character)
	s.refused(groupsapi.Kick(s.ctx, ada, "BandCyd"), "not_leader")
	s.ok(groupsapi.Kick(s.ctx, bob, "BandCyd"))
	s.equal(len(look(bob).Members), 2)
	s.ok(groupsapi.Leave(s.ctx, ada))
	s.equal(len(look(ada).Members), 0)
}

func playMatching(s *scene) {
	ada, bob := s.join("QueueAda"), s.join("QueueBob")
	tank := matchingapi.QueueJoin{World: "barrow", Role: matchingapi.Tank}
	s.ok(matchingapi.Join(s.ctx, ada, tank))
	s.equal(must(matchingapi.Look(s.ctx, ada))(s).Stage, matchingapi.Waiting)
	s.ok(matchingapi.Leave(s.ctx, ada))
	s.equal(must(matchingapi.Look(s.ctx, ada))(s).Stage, matchingapi.Idle)

	states, arrivals := client.Subscribe[matchingapi.QueueState](ada), client.Subscribe[wire.EnterWorld](bob)
	s.ok(matchingapi.Join(s.ctx, ada, tank))
	s.ok(matchingapi.Join(s.ctx, bob, matchingapi.QueueJoin{World: "barrow", Role: matchingapi.Healer}))
	until(s, states, func(state matchingapi.QueueState) bool { return state.Stage == matchingapi.Checking })
	s.ok(matchingapi.Ready(s.ctx, ada))
	s.ok(matchingapi.Ready(s.ctx, bob))
	s.equal(must(arrivals.Next(s.ctx))(s).World, "barrow")
}
