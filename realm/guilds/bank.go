package guilds

import (
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm/guilds/guildsapi"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
)

// maxTakers bounds one day's list of who took what, which outlives a member's leaving.
const maxTakers = 2000

var (
	errBankFull   = wire.Refusal("bank_full", "There is no room for that in the guild bank.")
	errBankGold   = wire.Refusal("bank_gold_cap", "The guild bank cannot hold that much gold.")
	errNotInBank  = wire.Refusal("not_in_bank", "The guild bank does not have that many there.")
	errDailyLimit = wire.Refusal("daily_limit", "That is more than your rank may still take today.")
	errManyTakers = wire.Refusal("too_many_takers", "Too many characters have taken from the guild bank today.")
)

type bank struct {
	Gold  save.Held                 `json:"gold"`
	Slots []save.Held               `json:"slots"`
	Log   []guildsapi.GuildLogEntry `json:"log"` // oldest first
	// Taken is what each character has taken on Day, so that leaving and joining again gains nothing.
	Taken map[string]taken `json:"taken,omitempty"`
	Day   int64            `json:"day,omitempty"` // since 1970, in UTC
}

type taken struct {
	Gold  int64 `json:"gold,omitempty"`
	Items int64 `json:"items,omitempty"`
}

func dayOf(now owner.Time) int64 { return now.Millis() / (24 * time.Hour).Milliseconds() }

// slotsOf returns a copy of the slots. There are more than the setting if it has been lowered.
func (g *module) slotsOf(b *bank) []save.Held {
	slots := make([]save.Held, max(len(b.Slots), g.BankSlots))
	copy(slots, b.Slots)
	return slots
}

// filled returns the bank as it would be with all of the value in it.
func (g *module) filled(b bank, value []save.Amount) (bank, error) {
	if err := g.inventory.Check(value); err != nil {
		return b, err
	}
	b.Slots = g.slotsOf(&b)
	for _, amount := range value {
		switch {
		case amount.Of != inventory.Gold:
			if !stack(b.Slots[:g.BankSlots], amount, g.inventory.Item(amount.Of).Stack) {
				return b, errBankFull
			}
		case amount.Count > g.inventory.GoldCap-b.Gold.Count:
			return b, errBankGold
		default:
			b.Gold = save.Held{Of: inventory.Gold, Count: b.Gold.Count + amount.Count}
		}
	}
	return b, nil
}

// stack tops up the item's stacks and then starts new ones. It says whether all found a place.
func stack(slots []save.Held, amount save.Amount, size int64) bool {
	for _, holding := range []string{amount.Of, ""} {
		for i, slot := range slots {
			if moved := min(amount.Count, size-slot.Count); slot.Of == holding && moved > 0 {
				slots[i] = save.Held{Of: amount.Of, Count: slot.Count + moved}
				amount.Count -= moved
			}
		}
	}
	return amount.Count == 0
}

// left returns what a character may still take today.
func (b *bank) left(character string, rank guildsapi.GuildRank, now owner.Time) taken {
	var today taken
	if b.Day >= dayOf(now) {
		today = b.Taken[character]
	}
	rest := func(limit, used int64) int64 {
		if limit == guildsapi.Unlimited {
			return limit
		}
		return max(0, limit-used)
	}
	return taken{rest(rank.GoldPerDay, today.Gold), rest(rank.ItemsPerDay, today.Items)}
}

// take removes what a member asks for, or changes nothing that counts.
func (b *bank) take(me *member, rank guildsapi.GuildRank, request guildsapi.GuildWithdraw, now owner.Time) error {
	if b.Day < dayOf(now) || b.Taken == nil {
		b.Day, b.Taken = dayOf(now), map[string]taken{}
	}
	left := b.left(me.Character, rank, now)
	today, known := b.Taken[me.Character]
	source, allowed, used := &b.Gold, left.Gold, &today.Gold
	if request.Item != inventory.Gold {
		if request.Slot < 0 || request.Slot >= len(b.Slots) {
			return errNotInBank
		}
		source, allowed, used = &b.Slots[request.Slot], left.Items, &today.Items
	}
	switch {
	case request.Count < 1:
		return inventory.ErrBadAmount
	case source.Of != request.Item || source.Count < request.Count:
		return errNotInBank
	case allowed != guildsapi.Unlimited && request.Count > allowed:
		return errDailyLimit
	case !known && len(b.Taken) >= maxTakers:
		return errManyTakers
	}
	if source.Count -= request.Count; source.Count == 0 {
		*source = save.Held{}
	}
	*used = min(*used+request.Count, maxDaily)
	b.Taken[me.Character] = today
	b.note(me, request.Item, -request.Count, now)
	return nil
}

func (b *bank) note(who *member, item string, change int64, now owner.Time) {
	b.Log = append(b.Log, guildsapi.GuildLogEntry{At: now.Millis(), Name: who.Name, Item: item, Change: change})
	b.Log = b.Log[max(0, len(b.Log)-guildsapi.LogLength):]
}

// empty takes everything out.
func (b *bank) empty() (value []save.Amount) {
	for _, held := range append(b.Slots, b.Gold) {
		if held.Count > 0 {
			value = append(value, save.Amount(held))
		}
	}
	*b = bank{}
	return value
}
