package testkit_test

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/testkit"
)

// A test passes its *testing.T in place of Standalone.
func Example() {
	realm := testkit.New(testkit.Standalone{}, testkit.Options{Edit: testkit.Flat(32)})
	realm.Join("Ada").WalkTo(terrain.Point{X: 20, Y: 10})
	realm.Restart()
	fmt.Println(realm.Join("Ada").At())
	// Output: {20 10}
}

var litter []byte

func dropLitter(*ecs.Map) { litter = make([]byte, 64) }

func ExampleTickAllocations() {
	careless := tickhold.Feature{Name: "careless", Map: func(r *ecs.Rules) {
		r.System(ecs.System{Name: "litter", Phase: ecs.Updates, Run: dropLitter})
	}}
	realm := testkit.New(testkit.Standalone{}, testkit.Options{Edit: testkit.Flat(32), Features: testkit.Spine().With(careless)})
	realm.Join("Ada")
	realm.Advance(2 * time.Minute) // buffers reach their size
	fmt.Println(testkit.TickAllocations(func() { realm.Advance(time.Second) }))
	// Output: map[github.com/tickhold/tickhold/testkit_test.dropLitter:20]
}
