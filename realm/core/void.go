package core

import (
	"maps"
	"slices"
)

// VoidTransfers ends the codes that would admit an account's session to this node.
type VoidTransfers struct{ Account string }

// Urgent puts the message on the lane that is never full.
func (VoidTransfers) Urgent() {}

func (c *Core) voidTransfers(m VoidTransfers) {
	for _, character := range slices.Sorted(maps.Keys(c.tickets)) {
		if t := c.tickets[character]; t != nil && t.account == m.Account && !t.redeemed {
			c.dropTicket(character)
		}
	}
}
