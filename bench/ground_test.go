package bench

import (
	"fmt"
	"testing"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/test/testmaps"
	"github.com/tickhold/tickhold/systems/ground"
	"github.com/tickhold/tickhold/testkit"
)

type Timber struct{ Left uint8 }

// BenchmarkTickAmongShownObjects has 1,000 players walk, and be sent the regions that they come near. The objects
// block nothing, so that the walks are the same. They are made between arrivals, as regions load, so their entities are mixed with the players'.
func BenchmarkTickAmongShownObjects(b *testing.B) {
	const players, side = 1000, 458
	for _, objects := range []int{0, sized(20_000, 200_000)} {
		b.Run(fmt.Sprint("objects=", objects), func(b *testing.B) {
			forest := tickhold.Feature{Name: "forest", Map: func(r *ecs.Rules) {
				g, tree := engine.Of(ground.Install(r)), ecs.NewKind(ecs.NewComponent[Timber](r).Replicate(ecs.Everyone))
				r.OnArrive("forest", func(m *ecs.Map, _ *ecs.Player) {
					for range objects / players {
						at := terrain.Centre(m.Rand.IntN(side), m.Rand.IntN(side))
						g.Show(m, m.Spawn(tree), 1, at)
						g.Cover(m, int(at.X), int(at.Y), 0)
					}
				})
			}}
			newSceneOn(b, side, players, 0, "", tickhold.BuiltIn().With(forest)).measureWhole(b)
		})
	}
}

// BenchmarkChangeCell changes cells all over a map, in turn, so that the first change of each region counts too.
func BenchmarkChangeCell(b *testing.B) {
	for _, side := range []int{256, 4096} {
		realm := testkit.New(b, testkit.Options{Features: testkit.Spine(), Files: testkit.FieldWith(map[string]string{"content/field.tmx": testmaps.Speckled(side)})})
		g, player := ecs.Find[ground.Ground](realm.Rules()), realm.Join("Builder")
		for _, change := range []struct {
			name string
			run  func(m *ecs.Map, x, y int) error
		}{
			{"block", g.Block},
			{"free", g.Free},
			{"tile", func(m *ecs.Map, x, y int) error { return g.SetTile(m, x, y, "Ground", "land", 5) }},
			{"restore", g.Restore},
		} {
			b.Run(fmt.Sprintf("side=%d/%s", side, change.name), func(b *testing.B) {
				player.OnMap(func(m *ecs.Map, _ *ecs.Player) {
					for i := 0; b.Loop(); i = (i + 1) % (1 << 16) {
						if err := change.run(m, i*37%side, i*101/7%side); err != nil {
							b.Error(err)
						}
					}
				})
			})
		}
	}
}
