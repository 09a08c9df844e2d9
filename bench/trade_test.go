package bench

import (
	"strconv"
	"testing"
	"time"

	"github.com/tickhold/tickhold/realm/storefront/storefrontapi"
	"github.com/tickhold/tickhold/realm/trade/tradeapi"
	"github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/testkit"
)

// BenchmarkTrade is the work of one whole trade in a stepped realm: clients, ticks and commits to memory.
func BenchmarkTrade(b *testing.B) {
	r := testkit.New(b, testkit.Options{Edit: testkit.Flat(32)})
	pair := []*testkit.Player{r.Join("Ada"), r.Join("Bob")}
	for b.Loop() {
		testkit.Must[tradeapi.TradeAck](pair[0], tradeapi.TradeRequest{Name: "Bob"})
		testkit.Must[tradeapi.TradeAck](pair[1], tradeapi.TradeRequest{Name: "Ada"})
		for _, p := range pair {
			testkit.Must[tradeapi.TradeAck](p, tradeapi.TradeOffer{Value: []inventoryapi.ItemAmount{{Item: "gold", Count: 1}}})
		}
		states := testkit.Take[tradeapi.TradeState](pair[1])
		for _, p := range pair {
			testkit.Must[tradeapi.TradeAck](p, tradeapi.TradeConfirm{Revision: states[len(states)-1].Revision})
		}
		r.Advance(time.Second) // within the rate limit
		for _, p := range pair {
			if closed := testkit.Await[tradeapi.TradeClosed](p); !closed.Done {
				b.Fatal(closed.Reason)
			}
			p.Forget()
		}
	}
}

// BenchmarkStorefrontPurchase is the same for one purchase into the bag.
func BenchmarkStorefrontPurchase(b *testing.B) {
	r := testkit.New(b, testkit.Options{Config: "[storefront]\nstarting_balance = 1000000000", Edit: testkit.Flat(32)})
	ada := r.Join("Ada")
	for i := 0; b.Loop(); i++ {
		testkit.Must[storefrontapi.StoreDone](ada, storefrontapi.StoreBuy{ID: strconv.Itoa(i), Product: "purse"})
		r.Advance(200 * time.Millisecond)
		ada.Forget()
	}
}
