package housingapi

import (
	"context"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

func change(ctx context.Context, c *client.Client, request wire.Message) error {
	_, err := client.Request[HomeDone](ctx, c, request)
	return err
}

// Look returns the character's plot and community.
func Look(ctx context.Context, c *client.Client) (HomeView, error) {
	return client.Request[HomeView](ctx, c, HomeLook{})
}

// LookAt returns a plot by its owner's name.
func LookAt(ctx context.Context, c *client.Client, owner string) (PlotView, error) {
	return client.Request[PlotView](ctx, c, PlotLook{owner})
}

// Visit goes to a plot, or home for "". Go on as after [client.Client.Warp].
func Visit(ctx context.Context, c *client.Client, owner string) (wire.EnterWorld, error) {
	return c.Travel(ctx, PlotVisit{owner})
}

// SetAccess sets who may enter and decorate the character's plot.
func SetAccess(ctx context.Context, c *client.Client, access PlotAccess) error {
	return change(ctx, c, access)
}

// SetGuest gives a guest a role, or with "" takes it off the list.
func SetGuest(ctx context.Context, c *client.Client, name, role string) error {
	return change(ctx, c, PlotGuest{name, role})
}

// Place puts a piece on a plot, and returns its id.
func Place(ctx context.Context, c *client.Client, request DecorPlace) (uint32, error) {
	placed, err := client.Request[DecorPlaced](ctx, c, request)
	return placed.Piece, err
}

// Move moves a piece.
func Move(ctx context.Context, c *client.Client, owner string, piece uint32, x, y float32) error {
	return change(ctx, c, DecorMove{owner, piece, x, y})
}

// Take sends a piece back to where it came from.
func Take(ctx context.Context, c *client.Client, owner string, piece uint32) error {
	return change(ctx, c, DecorTake{owner, piece})
}

// Found makes a community.
func Found(ctx context.Context, c *client.Client, name string) error {
	return change(ctx, c, CommunityFound{name})
}

// Invite sends a character a [CommunityInvitation].
func Invite(ctx context.Context, c *client.Client, name string) error {
	return change(ctx, c, CommunityInvite{name})
}

// Answer accepts or declines an invitation.
func Answer(ctx context.Context, c *client.Client, to CommunityInvitation, accept bool) error {
	return change(ctx, c, CommunityAnswer{to.Community, accept})
}

// Leave leaves the community.
func Leave(ctx context.Context, c *client.Client) error { return change(ctx, c, CommunityLeave{}) }

// Donate moves decor from the bag to the community's store.
func Donate(ctx context.Context, c *client.Client, item string, count int64) error {
	return change(ctx, c, CommunityDonate{item, count})
}
