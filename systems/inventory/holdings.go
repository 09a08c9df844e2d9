package inventory

import (
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory/inventoryapi"
)

// holdings is the saved section. It keeps names and is never tidied, so an
// item that the content has lost, or a stack over its limit, stays as it is.
//
// A change is tried on a copy, the draft, which is thrown away on a refusal.
type holdings struct {
	Gold save.Held                         `json:"gold"`
	Bag  [inventoryapi.BagSlots]save.Held  `json:"bag"`
	Worn [inventoryapi.WornSlots]save.Held `json:"worn"`
	// Started says that the starting kit has been given.
	Started bool `json:"started"`
}

// fill moves up to count of something into a stack, without passing limit, and returns how many.
func fill(stack *save.Held, of string, count, limit int64) int64 {
	moved := max(0, min(count, limit-stack.Count))
	if moved > 0 {
		*stack = save.Held{Of: of, Count: stack.Count + moved}
	}
	return moved
}

// drain takes up to count out of a stack, and returns how many.
func drain(stack *save.Held, count int64) int64 {
	moved := min(count, stack.Count)
	if stack.Count -= moved; stack.Count == 0 {
		stack.Of = ""
	}
	return moved
}

// put adds as much of an amount as fits, and returns how much that is. It tops up stacks before it starts one.
func (s *Inventory) put(h *holdings, amount save.Amount) (fitted int64) {
	if amount.Of == Gold {
		return fill(&h.Gold, Gold, amount.Count, s.GoldCap)
	}
	limit := s.stackLimit(amount.Of)
	for _, holding := range [...]string{amount.Of, ""} {
		for i := 0; i < len(h.Bag) && fitted < amount.Count; i++ {
			if h.Bag[i].Of == holding {
				fitted += fill(&h.Bag[i], amount.Of, amount.Count-fitted, limit)
			}
		}
	}
	return fitted
}

// take removes as much of an amount as there is, from the last stack first, and returns how much that is.
func (h *holdings) take(amount save.Amount) (taken int64) {
	if amount.Of == Gold {
		return drain(&h.Gold, amount.Count)
	}
	for i := len(h.Bag) - 1; i >= 0 && taken < amount.Count; i-- {
		if h.Bag[i].Of == amount.Of {
			taken += drain(&h.Bag[i], amount.Count-taken)
		}
	}
	return taken
}

// trade takes out all of one value and then puts in all of another, or says why it cannot.
func (s *Inventory) trade(draft *holdings, out, in []save.Amount) error {
	if err := s.Check(out); err != nil {
		return err
	}
	if err := s.Check(in); err != nil {
		return err
	}
	for _, amount := range out {
		if draft.take(amount) < amount.Count {
			return refusalFor(amount, ErrNoGold, ErrNotOwned)
		}
	}
	for _, amount := range in {
		if s.put(draft, amount) < amount.Count {
			return refusalFor(amount, ErrGoldCap, ErrNoRoom)
		}
	}
	return nil
}

func refusalFor(amount save.Amount, gold, item error) error {
	if amount.Of == Gold {
		return gold
	}
	return item
}
