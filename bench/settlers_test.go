package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/systems/objects"
	"github.com/tickhold/tickhold/systems/objects/objectsapi"
	"github.com/tickhold/tickhold/systems/positions"
	"github.com/tickhold/tickhold/testkit"
)

const (
	produce      = "hare_pelt"
	settlers     = 1000
	plotsAcross  = 32
	plotSide     = 16
	askedEach    = 50 // requests, which fit a plot and a bag
	settlersSide = (plotsAcross + 2) * plotSide
)

// settler works a plot that has a crop and a chest.
type settler struct {
	*guest
	home        terrain.Point
	crop, chest uint32
	asked       int
	waiting     []time.Time
}

func plotOf(i int) terrain.Point {
	return terrain.Centre((1+i%plotsAcross)*plotSide+plotSide/2, (1+i/plotsAcross)*plotSide+plotSide/2)
}

// BenchmarkObjectRequests has 1,000 players on one map ask at a fixed rate, whether or not they have been answered.
// An answer comes after the commits, on a real store. The clients are in memory, and share the cores.
func BenchmarkObjectRequests(b *testing.B) {
	one := []inventoryapi.ItemAmount{{Item: produce, Count: 1}}
	for _, deed := range []struct {
		name    string
		request func(*settler) wire.Message
	}{
		{"build", func(s *settler) wire.Message {
			return objectsapi.ObjectBuild{Kind: "path", X: s.home.X + float32(s.asked%10-5), Y: s.home.Y + float32(1+s.asked/10)}
		}},
		{"harvest", func(s *settler) wire.Message { return objectsapi.ObjectUse{Object: s.crop} }},
		{"chest", func(s *settler) wire.Message {
			if s.asked < sized(askedEach/5, askedEach)*3/5 {
				return objectsapi.ObjectPut{Object: s.chest, Items: one}
			}
			return objectsapi.ObjectTake{Object: s.chest, Items: one}
		}},
	} {
		for _, rate := range sized([]int{10_000}, []int{1000, 10_000}) {
			onEachEmptyStore(b, fmt.Sprintf("%s/rate=%d", deed.name, rate), func(b *testing.B, store string) {
				if b.N > 1 {
					b.Skip("the plots have room for one round; use -benchtime 1x")
				}
				n, all := settle(b, store, rate/10)
				askAtRate(b, n, all, rate, deed.request)
			})
		}
	}
}

func settle(b *testing.B, store string, count int) (*liveNode, []*settler) {
	homes := map[string]terrain.Point{}
	feature := farm(func(r *ecs.Rules, s *objects.Objects, _ *objects.Kind) {
		s.Declare(objects.Spec{Name: "chest", Slots: 8})
		s.Declare(objects.Spec{Name: "path", Flat: true, Cost: []save.Amount{{Of: produce, Count: 1}}})
		r.OnArrive("settle", func(m *ecs.Map, p *ecs.Player) {
			positions.Install(r).Position.Get(m, p.Entity).Point = homes[p.Identity().Name]
			if err := inventory.Install(r).Make(m, p, save.Amount{Of: produce, Count: askedEach}); err != nil {
				b.Error(err)
			}
		})
	})
	var planned []layout.Object
	for i := range count {
		at := plotOf(i)
		homes[fmt.Sprint("Guest", i)] = at
		planned = append(planned, layout.Object{ID: 2*i + 1, Class: "crop", At: at}, layout.Object{ID: 2*i + 2, Class: "chest", At: at})
	}
	n := startNode(b, store, fmt.Sprint("worlds.vale.max_players = ", settlers), func(c *configs.Config) {
		testkit.Flat(settlersSide)(c)
		for i := range c.World("vale").Layout.Starts {
			c.World("vale").Layout.Starts[i].At = terrain.Centre(1, 1)
		}
		c.World("vale").Layout.Objects = planned
	}, feature)
	n.hearRegions = true
	n.join(count)
	all := make([]*settler, count)
	for i, g := range n.guests {
		all[i] = &settler{guest: g, home: plotOf(i)}
		n.until(all[i].findsItsPlot)
	}
	for rested := time.Now().Add(2 * time.Second); time.Now().Before(rested); time.Sleep(time.Millisecond) {
		n.flush() // while the arrivals are saved
	}
	return n, all
}

func (s *settler) findsItsPlot() bool {
	for _, o := range s.Regions.Objects() {
		if _, isCrop := wire.ComponentOf[Crop](&s.View, &o.Entity); o.At() == s.home && isCrop {
			s.crop = o.ID
		} else if o.At() == s.home {
			s.chest = o.ID
		}
	}
	return s.crop != 0 && s.chest != 0
}

func askAtRate(b *testing.B, n *liveNode, all []*settler, rate int, request func(*settler) wire.Message) {
	var took []time.Duration
	for _, s := range all {
		// They are sent all that happens near them, but to keep it would take a third of the cores.
		s.Regions.Clear()
		s.View.Clear()
		s.skim = func(frame wire.Frame) {
			if refused, ok := client.As[wire.Refused](frame); ok {
				b.Fatal(refused)
			}
			if frame.Op == wire.OpOf[objectsapi.ObjectDone]() {
				took, s.waiting = append(took, time.Since(s.waiting[0])), s.waiting[1:]
			}
		}
	}
	b.ResetTimer()
	total, began := len(all)*sized(askedEach/5, askedEach), time.Now()
	for sent := 0; len(took) < total; time.Sleep(time.Millisecond) {
		// A request counts from when it was due, so a slow client hides nothing.
		for ; sent < total; sent++ {
			due, s := began.Add(time.Duration(sent)*time.Second/time.Duration(rate)), all[sent%len(all)]
			if due.After(time.Now()) {
				break
			}
			must(b, s.Send(request(s)))
			s.asked, s.waiting = s.asked+1, append(s.waiting, due)
		}
		n.flush()
	}
	b.ReportMetric(float64(total)/time.Since(began).Seconds(), "answers/s")
	slices.Sort(took)
	b.ReportMetric(took[total/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[total*99/100].Seconds()*1000, "p99-ms")
}
