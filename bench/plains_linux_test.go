package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/regions"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/systems/ground"
	"github.com/tickhold/tickhold/systems/positions"
	"github.com/tickhold/tickhold/testkit"
)

const (
	plainsTick    = time.Second / 30
	plainsHeight  = 6 * regions.Size
	ridingSpeed   = 10 // twice the default, so a border comes every 3.2 s
	herdSize      = 200
	herdSpread    = 8 // units each way
	treesInRegion = 200
)

// plains is a large world with two herds. One stays where it is, and one goes east once it has set out.
// Characters whose names start with "crossing" arrive in that one.
type plains struct {
	width  int
	setOut atomic.Pointer[time.Time]
}

// mover wanders about the middle of its herd.
type mover struct {
	entity   ecs.Entity
	crosses  bool
	at, goal terrain.Point
}

func newPlains(ride time.Duration) *plains {
	return &plains{width: (int(ride.Seconds())*ridingSpeed/regions.Size + 5) * regions.Size}
}

func (p *plains) middleOfHerd(crosses bool) terrain.Point {
	if !crosses {
		return terrain.Point{X: 1.5 * regions.Size, Y: 1.5 * regions.Size}
	}
	return plus(terrain.Point{X: 1.5 * regions.Size, Y: 4.5 * regions.Size}, p.ridden())
}

func (p *plains) ridden() (way terrain.Point) {
	if since := p.setOut.Load(); since != nil {
		way.X = ridingSpeed * float32(time.Since(*since).Seconds())
	}
	return way
}

// isMover tells them from players, who have components.
func isMover(e *wire.Entity) bool {
	return !slices.ContainsFunc(e.Components, func(packed []byte) bool { return packed != nil })
}

func (p *plains) start(b *testing.B) *tickhold.Node {
	settings := fmt.Sprintf("%s%s\n[maps]\ntick = '%[3]v'\nreplication_interval = '%[3]v'\nview_radius = %d\nmax_visible = 1000\nwalk_speed = %d",
		testkit.OneField, withUDP, plainsTick, regions.Size, ridingSpeed)
	files := testkit.DemoWith(map[string]string{"content/field.tmx": p.tiledMap(), "content/quests.toml": ""})
	return livetest.StartReloading(b, func() configs.Source { return configs.Source{Text: settings, FS: files} }, tickhold.Feature{Name: "plains", Map: p.rules})
}

// tiledMap has three full layers of random tiles, and no walls.
func (p *plains) tiledMap() string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	fmt.Fprintf(&text, `<map orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="64" columns="16"><image source="tilesets/realm.png"/></tileset>`, p.width, plainsHeight)
	for layer := range 3 {
		fmt.Fprintf(&text, `<layer name="Layer %d" width="%d" height="%d"><data encoding="csv">1`, layer, p.width, plainsHeight)
		for range p.width*plainsHeight - 1 {
			fmt.Fprint(&text, ",", 1+random.IntN(64))
		}
		text.WriteString("</data></layer>")
	}
	return text.String() + `<objectgroup><object id="1" type="start" x="64" y="64"/></objectgroup></map>`
}

func (p *plains) rules(r *ecs.Rules) {
	places, land := positions.Install(r), engine.Of(ground.Install(r))
	tree, animal := ecs.NewKind(ecs.NewComponent[Timber](r).Replicate(ecs.Everyone)), ecs.NewKind()
	places.Equip(animal)
	var movers []mover // there is one map
	r.OnOpen("plains", func(m *ecs.Map) {
		for range p.width * plainsHeight * treesInRegion / (regions.Size * regions.Size) {
			land.Show(m, m.Spawn(tree), 1, terrain.Centre(m.Rand.IntN(p.width), m.Rand.IntN(plainsHeight)))
		}
		for i := range 2 * herdSize {
			movers = append(movers, mover{entity: m.Spawn(animal), crosses: i < herdSize})
		}
	})
	r.OnArrive("plains", func(m *ecs.Map, player *ecs.Player) {
		middle := p.middleOfHerd(strings.HasPrefix(player.Identity().Name, "crossing"))
		places.Position.Get(m, player.Entity).Point = plus(middle, placeInHerd(m))
	})
	r.System(ecs.System{Name: "plains", Phase: ecs.Updates, Run: func(m *ecs.Map) {
		middles := map[bool]terrain.Point{false: p.middleOfHerd(false), true: p.middleOfHerd(true)}
		for i := range movers {
			movers[i].step(m, places.Position.Get(m, movers[i].entity), middles[movers[i].crosses])
		}
	}})
}

func (v *mover) step(m *ecs.Map, position *positions.Position, middle terrain.Point) {
	const stride = float32(5 * float64(plainsTick) / float64(time.Second))
	for v.at.Distance(v.goal) < stride {
		v.goal = placeInHerd(m)
		position.Face(plus(middle, v.goal))
	}
	v.at = positions.Between(v.at, v.goal, stride/v.at.Distance(v.goal))
	position.Point = plus(middle, v.at)
}

func placeInHerd(m *ecs.Map) terrain.Point {
	return terrain.Point{X: (2*m.Rand.Float32() - 1) * herdSpread, Y: (2*m.Rand.Float32() - 1) * herdSpread}
}

func plus(a, b terrain.Point) terrain.Point { return terrain.Point{X: a.X + b.X, Y: a.Y + b.Y} }
