package goclient

import (
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/systems/housing/housingapi"
)

func playPlots(s *scene) {
	ada, bob := s.join("PlotAda"), s.join("PlotBob")
	s.stage(ada, Stage{Give: amount("stool", 2)})
	piece := must(housingapi.Place(s.ctx, ada, housingapi.DecorPlace{Item: "stool", X: 17, Y: 22.5}))(s)
	s.holds(ada, 200, "stool", 1)
	s.ok(housingapi.SetAccess(s.ctx, ada, housingapi.PlotAccess{Enter: housingapi.Listed}))
	s.refused(errorOf(housingapi.Visit(s.ctx, bob, "PlotAda")), "plot_closed")
	s.ok(housingapi.SetGuest(s.ctx, ada, "PlotBob", housingapi.Decorator))
	home := must(housingapi.Look(s.ctx, ada))(s).Home
	s.equal(home.Access.Enter, housingapi.Listed)
	s.equal(home.Guests, []housingapi.PlotGuest{{Name: "PlotBob", Role: housingapi.Decorator}})

	s.equal(must(housingapi.Visit(s.ctx, bob, "PlotAda"))(s).World, "homestead")
	s.ok(bob.Ready(s.ctx))
	s.ok(housingapi.Move(s.ctx, bob, "PlotAda", piece, 18, 19))
	moved := must(housingapi.LookAt(s.ctx, bob, "PlotAda"))(s).Pieces[0]
	s.equal([]any{moved.ID, moved.Item, moved.X, moved.Y}, []any{piece, "stool", float32(18), float32(19)})
	s.ok(housingapi.Take(s.ctx, ada, "", piece))
	s.holds(ada, 200, "stool", 2)
}

func playCommunities(s *scene) {
	ada, bob := s.join("LaneAda"), s.join("LaneBob")
	community := func(c *client.Client) *housingapi.CommunityInfo { return must(housingapi.Look(s.ctx, c))(s).Community }
	invitations := client.Subscribe[housingapi.CommunityInvitation](bob)
	s.ok(housingapi.Found(s.ctx, ada, "Mill Lane"))
	s.ok(housingapi.Invite(s.ctx, ada, "LaneBob"))
	s.ok(housingapi.Answer(s.ctx, bob, must(invitations.Next(s.ctx))(s), true))
	s.stage(bob, Stage{Give: amount("lantern", 3)})
	s.ok(housingapi.Donate(s.ctx, bob, "lantern", 2))
	s.holds(bob, 200, "lantern", 1)
	must(housingapi.Place(s.ctx, ada, housingapi.DecorPlace{Item: "lantern", Anywhere: true, FromStore: true}))(s)
	lane := community(bob)
	s.equal([]any{lane.Name, len(lane.Members), lane.Store}, []any{"Mill Lane", 2, amount("lantern", 1)})
	s.ok(housingapi.Leave(s.ctx, bob))
	s.equal(community(bob) == nil, true)
}
