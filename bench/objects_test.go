package bench

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/regions"
	"github.com/tickhold/tickhold/internal/sites"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/objects"
	"github.com/tickhold/tickhold/testkit"
)

// Crop is the saved and replicated component of the benchmarks' objects.
type Crop struct{ Picked int32 }

// farm makes the demo's first world persistent, with crops that lie flat so that they are in no walker's way.
func farm(more func(*ecs.Rules, *objects.Objects, *objects.Kind)) tickhold.Feature {
	return tickhold.Feature{
		Name: "farm",
		Config: func(c *configs.Config) {
			vale := c.World("vale")
			vale.Persistent, vale.MaxCopies, vale.Prewarm = true, 1, 0
		},
		Map: func(r *ecs.Rules) {
			s, crops := objects.Install(r), ecs.NewComponent[Crop](r).Replicate(ecs.Everyone)
			crop := s.Declare(objects.Spec{
				Name: "crop", Flat: true, Saved: []objects.Saved{objects.Save(s, crops, ecs.SectionSpec[Crop]{Name: "crop", Version: 1})},
				Use: func(m *ecs.Map, p *ecs.Player, e ecs.Entity, _ string) error {
					err := s.Yield(m, p, e, save.Amount{Of: produce, Count: 1})
					if err == nil {
						crops.Get(m, e).Picked++
					}
					return err
				},
			})
			more(r, s, crop)
		},
	}
}

// BenchmarkTickAmongObjects has 1,000 players walk in a persistent world, all of it loaded. They are sent each region that they come near.
func BenchmarkTickAmongObjects(b *testing.B) {
	for _, count := range []int{0, sized(20_000, 200_000)} {
		b.Run(fmt.Sprint("objects=", count), func(b *testing.B) {
			sown := 0
			s := newScene(b, 1000, 0, "", testkit.Spine().With(seams("talk", "inventory", "objects")...).With(farm(func(_ *ecs.Rules, s *objects.Objects, crop *objects.Kind) {
				s.OnDiscover("vale", func(m *ecs.Map, area terrain.Rect) {
					for i := 0; i < regions.Size*regions.Size && sown < count; i++ {
						at := terrain.Centre(int(area.Min.X)+i%regions.Size, int(area.Min.Y)+i/regions.Size)
						if _, err := s.Spawn(m, crop, at); err == nil {
							sown++
						}
					}
				})
			})))
			for range warmUp {
				s.step()
			}
			if sown != count {
				b.Fatalf("%d objects were sown", sown)
			}
			s.measureWhole(b)
		})
	}
}

// seams returns built-in features by name.
func seams(names ...string) (picked tickhold.Features) {
	for _, feature := range tickhold.BuiltIn() {
		if slices.Contains(names, feature.Name) {
			picked = append(picked, feature)
		}
	}
	return picked
}

// onEachEmptyStore runs a variant of a benchmark with the settings of each real store.
func onEachEmptyStore(b *testing.B, variant string, run func(b *testing.B, store string)) {
	b.Run(variant, func(b *testing.B) {
		onEachNodeStore(b, func(b *testing.B, empty func() (string, func() (save.Store, error))) {
			store, _ := empty()
			run(b, store)
		})
	})
}

// BenchmarkFirstPlayerAmongStoredObjects times a new node's first guest, from its hello until it has the objects around it.
// With -large the world has 1,000,000: one on every cell, or on one in 16.
func BenchmarkFirstPlayerAmongStoredObjects(b *testing.B) {
	for _, side := range sized([]int{1024}, []int{1024, 4096}) {
		onEachEmptyStore(b, fmt.Sprint("side=", side), func(b *testing.B, store string) {
			feature := farm(func(*ecs.Rules, *objects.Objects, *objects.Kind) {})
			start := func() *liveNode { return startNode(b, store, "", testkit.Flat(side), feature) }
			n := start()
			sow(b, n, side, sized(side*side/8, 1_000_000))
			must(b, n.Stop())
			var took time.Duration
			var grown float64
			for i := 0; b.Loop(); i++ {
				n := start()
				n.hearRegions, n.firstName = true, i
				before, began := liveHeap(), time.Now()
				n.join(1)
				n.until(func() bool {
					return !n.guests[0].Regions.Awaits(terrain.Centre(side/2, side/2)) && len(n.guests[0].Regions.Objects()) > 0
				})
				took += time.Since(began)
				time.Sleep(time.Second) // for the regions that are loaded ahead
				n.guests = nil
				grown += liveHeap() - before
				must(b, n.Stop())
			}
			b.ReportMetric(float64(took.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(grown/float64(b.N)/1e6, "heap-MB")
		})
	}
}

// sow stores crops evenly over a world whose map is not open.
func sow(b *testing.B, n *liveNode, side, count int) {
	site, across := maphost.Site{World: "vale", Server: "east"}, side/regions.Size
	each := (count + across*across - 1) / (across * across)
	var index []save.Section
	for y := range across {
		var row sync.WaitGroup
		for x := range across {
			at := regions.Region{X: int32(x), Y: int32(y)}
			storeRecord(b, n, &row, sites.RegionKey(site, at), cropsOf(b, at, each))
			counted, err := sites.EncodeFor(sites.CountFormat, at, sites.Count{Objects: each})
			must(b, err)
			index = append(index, counted)
		}
		row.Wait()
	}
	var stored sync.WaitGroup
	storeRecord(b, n, &stored, sites.IndexKey(site), index)
	stored.Wait()
}

func cropsOf(b *testing.B, at regions.Region, count int) []save.Section {
	head, err := sites.HeadFormat.Encode(sites.Head{Serial: uint32(count)})
	must(b, err)
	sections := []save.Section{head}
	for i := range count {
		cell := i * regions.Size * regions.Size / count
		centre := terrain.Centre(int(at.X)*regions.Size+cell%regions.Size, int(at.Y)*regions.Size+cell/regions.Size)
		crop := sites.Object{Kind: "crop", X: centre.X, Y: centre.Y, Parts: map[string]sites.Part{"crop": {Version: 1, Data: []byte(`{"Picked":3}`)}}}
		section, err := crop.Encode(sites.ObjectID(at, uint32(i+1)))
		must(b, err)
		sections = append(sections, section)
	}
	return sections
}

func storeRecord(b *testing.B, n *liveNode, stored *sync.WaitGroup, key save.Key, sections []save.Section) {
	stored.Add(1)
	engine.Of(n.Realm().Saves).Create(key, sections, nil, func(handle *save.Handle, err error) {
		if err != nil {
			b.Error(err)
			stored.Done()
			return
		}
		handle.Release(func(error) { stored.Done() })
	})
}
