package tickhold_test

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/testkit"
)

// New opens nothing, and returns every mistake.
func ExampleNew() {
	type Title struct{ Text string }
	titles := tickhold.Feature{Name: "titles", Map: func(r *ecs.Rules) { ecs.NewComponent[Title](r) }}

	config, _ := configs.Load(configs.Source{})
	_, err := tickhold.New(config, tickhold.Options{Features: tickhold.BuiltIn().With(titles)})
	fmt.Println(err)
	// Output: component tickhold_test.Title: tickhold_test.Title.Text is a string, which holds a pointer: use numbers and fixed arrays
}

func ExampleFeatures_Only() {
	config, _ := configs.Load(configs.Source{})
	_, err := tickhold.New(config, tickhold.Options{Features: tickhold.BuiltIn().Only("positions", "appearance", "combat")})
	fmt.Println(err)
	// Output: the feature creatures is left out, but the built-in one is needed by: combat
}

// ramp is a grid that rises towards the east.
type ramp struct{ *terrain.Grid }

func (ramp) Height(p terrain.Point) float32 { return p.X / 2 }

func ExampleFeature_terrain() {
	sky := tickhold.Feature{Name: "sky", Config: func(config *configs.Config) {
		config.World("sky").Layout = &layout.Layout{
			Terrain: ramp{terrain.NewGrid(0, 0, 16, 16, func(x, y int) bool { return x == 5 && y < 8 })},
			Starts:  []layout.Start{{Name: "foot", At: terrain.Point{X: 1, Y: 1}}},
		}
	}}
	realm := testkit.New(testkit.Standalone{}, testkit.Options{
		Config: "[worlds.sky]\n[warps.up]\nworld = 'sky'", Features: tickhold.BuiltIn().With(sky),
	})
	ada := realm.Join("Ada")
	_ = ada.Warp("up")
	ada.WalkTo(terrain.Point{X: 12, Y: 1})
	realm.Advance(time.Second)
	fmt.Println("height", wire.Units(ada.Self().Z))
	// Output: height 6
}
