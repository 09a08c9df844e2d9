package inventoryapi

import (
	"context"
	"slices"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

func ask(ctx context.Context, c *client.Client, request wire.Message) error {
	_, err := client.Request[BagDone](ctx, c, request)
	return err
}

// Move moves, splits or merges a stack.
func Move(ctx context.Context, c *client.Client, from, to int, count int64) error {
	return ask(ctx, c, MoveItem{From: from, To: to, Count: count})
}

// Equip wears the item in a slot of the bag.
func Equip(ctx context.Context, c *client.Client, slot int) error {
	return ask(ctx, c, EquipItem{Slot: slot})
}

// Unequip takes off the item at an index of [Bag.Worn].
func Unequip(ctx context.Context, c *client.Client, worn int) error {
	return ask(ctx, c, UnequipItem{Worn: worn})
}

// Use uses the item in a slot of the bag.
func Use(ctx context.Context, c *client.Client, slot int) error {
	return ask(ctx, c, UseBagItem{Slot: slot})
}

// Drop destroys items in a slot of the bag, if it holds the item with that id.
func Drop(ctx context.Context, c *client.Client, slot int, item uint16, count int64) error {
	return ask(ctx, c, DropItem{Slot: slot, Item: item, Count: count})
}

// PickUp takes as much of a pile as fits, and says whether some is left.
func PickUp(ctx context.Context, c *client.Client, pile uint32) (left bool, err error) {
	done, err := client.Request[BagDone](ctx, c, PickUpLoot{Pile: pile})
	return done.Left, err
}

// Buy buys from a vendor nearby.
func Buy(ctx context.Context, c *client.Client, vendor uint32, item string, count int64) error {
	return ask(ctx, c, VendorBuy{Vendor: vendor, Item: item, Count: count})
}

// Sell sells to a vendor nearby.
func Sell(ctx context.Context, c *client.Client, vendor uint32, item string, count int64) error {
	return ask(ctx, c, VendorSell{Vendor: vendor, Item: item, Count: count})
}

// MayTake says whether the character with a [Bag.Claim] may take the pile.
func (l *Loot) MayTake(claim uint64) bool { return l.Open || slices.Contains(l.Rights[:], claim) }
