package bench

import (
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/market"
	"github.com/tickhold/tickhold/realm/market/marketapi"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/testkit"
)

// BenchmarkMarketOrder places one order at a time on a real node, until its book's commit is confirmed.
// In turn one rests and one trades, so the book keeps its size.
func BenchmarkMarketOrder(b *testing.B) {
	const perTrader, prices, together = 10, 500, 1000
	for _, open := range []int{1000, sized(20_000, 100_000)} {
		onEachLiveStore(b, fmt.Sprint("/open=", open), func(b *testing.B, config string) {
			var exchange *market.Market
			var from purses
			var placed sync.WaitGroup
			livetest.Start(b, config+"[market]\nmax_orders = 1000", tickhold.Feature{Name: "brokers", Realm: func(r *realm.Realm) {
				exchange, from = market.Install(r), newPurses(r, "broker")
				realm.Receive(from.mod, func(market.Placed) { placed.Done() })
			}})
			awaitModule(from.mod)
			place := func(trader int, buy bool, price int) {
				terms := marketapi.MarketPlace{Item: "hare_pelt", Buy: buy, Count: 1, Price: int64(price)}
				parcel, err := exchange.Order(realm.Client{Character: strconv.Itoa(trader)}, terms)
				if err != nil {
					b.Fatal(err)
				}
				placed.Add(1)
				from.with(b, "one", func(purse *realm.Record[coinPurse]) {
					purse.Tally(parcel.Value[0].Of, parcel.Value[0].Count, 0)
					purse.Send(parcel)
				})
			}
			for i := range open {
				place(i/perTrader, false, 100+i%prices)
				if (i+1)%together == 0 {
					placed.Wait()
				}
			}
			i := 0
			timeEach(b, func() {
				if i%2 == 0 {
					place(i/2%100, false, 100+i/2%prices)
				} else {
					place(i/2%100, true, 100+prices)
				}
				placed.Wait()
				i++
			})
		})
	}
}

// BenchmarkMarketFind searches the most listings that a realm can have. A search that matches nothing reads them all.
func BenchmarkMarketFind(b *testing.B) {
	const listings, stalls = 100_000, 16
	r := testkit.New(b, testkit.Options{Config: fmt.Sprint("[market]\nmax_listings = ", listings), Edit: testkit.Flat(32)})
	for stall := range stalls {
		commit := save.Commit{Key: save.Key(fmt.Sprint("stall/", stall)), Version: "1", Tallies: []storage.Tally{{Of: "runed_axe", Made: listings / stalls}}}
		commit.Sections = []save.Section{{Name: "stall", Version: 1, Data: []byte("{}")}}
		for i := stall; i < listings; i += stalls {
			goods := save.Held{Of: "runed_axe", Count: 1, Data: fmt.Sprintf(`{"id":"%d"}`, i)}
			listing := map[string]any{"owner": "seller", "price": 1 + i*7919%5000, "goods": goods, "expires": 1 << 50}
			commit.Sections = append(commit.Sections, save.Section{Name: fmt.Sprint("listing:", i), Version: 1, Data: save.Pack(listing)})
		}
		if _, err := r.Store.Commit(b.Context(), []save.Commit{commit}); err != nil {
			b.Fatal(err)
		}
	}
	ada := r.Join("Ada")
	for _, c := range []struct {
		name  string
		find  marketapi.MarketFind
		pages int
	}{
		{"all", marketapi.MarketFind{}, 50},
		{"no-text", marketapi.MarketFind{Text: "runed axes"}, 1},
		{"no-figure", marketapi.MarketFind{AtLeast: map[string]int64{"health": 0, "energy": 0, "power": 0, "armor": 1}}, 1},
	} {
		b.Run("match="+c.name, func(b *testing.B) {
			testkit.Must[marketapi.MarketListings](ada, c.find)
			b.ReportAllocs()
			for b.Loop() {
				r.Advance(250 * time.Millisecond) // within the rate limit
				if found := testkit.Must[marketapi.MarketListings](ada, c.find); found.Pages != c.pages {
					b.Fatalf("found %d pages", found.Pages)
				}
			}
		})
	}
}
