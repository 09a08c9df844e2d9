package layout_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/scenes"
)

// published returns the scene as a client gets it.
func published(t *testing.T, l *layout.Layout) (*layout.Scene, map[string][]byte) {
	t.Helper()
	var scene layout.Scene
	assets, err := engine.Of(l).Assets("w", scenes.Cache{})
	if err == nil {
		err = json.Unmarshal(assets["worlds/w.json"], &scene)
	}
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(assets["worlds/w.json"]), "null") {
		t.Error("the scene holds a null")
	}
	return &scene, assets
}

func TestSceneOfATiledMap(t *testing.T) {
	eachYard(t, func(t *testing.T, l *layout.Layout) {
		scene, assets := published(t, l)
		image := scene.Tilesets[0].Image
		equal(t, scene, &layout.Scene{
			Width: 6, Height: 4, Blocked: []byte{0b00100100, 0b1, 0b1100},
			Orientation: "orthogonal", TileWidth: 8, TileHeight: 8, Background: "#10203080",
			Layers: []scenes.Layer{
				{Name: "Ground", Width: 6, Height: 4, Opacity: 1, Runs: []byte{5, 1, 1, 0x82, 0x80, 0x80, 0x80, 0x08, 18, 1}},
				{Name: "Canopy", Width: 6, Height: 4, OffsetX: 2, Opacity: 0.25, Above: true, Runs: []byte{23, 0, 1, 3}},
			},
			Tilesets: []scenes.Tileset{{
				FirstGID: 1, Image: image, Transparent: "#ff00ff", Columns: 3, Margin: 1, Spacing: 1, TileWidth: 8, TileHeight: 8,
				OffsetY: 2, Animations: map[int][]scenes.Frame{2: {{Tile: 2, Milliseconds: 100}, {Tile: 0, Milliseconds: 50}}},
			}},
			Zones: []scenes.Area{{ID: 6, Name: "Yard", Width: 6, Height: 4}, {ID: 70, Name: "Shed", Width: 2, Height: 2}},
			Gates: []scenes.Area{{Name: "Out", X: 5, Y: 3, Width: 1, Height: 1, To: "field.tmx"}, {Name: "Back", X: 3, Y: 3, Width: 1, Height: 1}},
		})
		equal(t, picture(scene.Grid()), picture(l.Terrain))
		file, _ := os.ReadFile("testdata/sets/yard.png")
		equal(t, assets[image], file)
		equal(t, regexp.MustCompile(`^images/[0-9a-f]{24}\.png$`).MatchString(image), true)
	})
}

func TestSceneOfAnInfiniteMapWithAnImageCollection(t *testing.T) {
	l, _ := inline(`infinite="1"`, `<tileset firstgid="1"><tile id="0"><image source="dot.gif"/></tile>
		<tile id="7" x="1" y="2" width="3" height="4"><image source="./dot.gif" width="9" height="7"/></tile></tileset>
		<layer name="collision"><data encoding="csv"><chunk x="-4" y="-1" width="4" height="1">0,1,0,8</chunk></data></layer>`, layout.Conventions{})
	scene, assets := published(t, l)
	image := scene.Tilesets[0].Images[0].Image
	equal(t, scene.Tilesets[0].Images, map[int]scenes.Sprite{0: {Image: image, Width: 9, Height: 7}, 7: {Image: image, X: 1, Y: 2, Width: 3, Height: 4}})
	equal(t, len(assets), 2)
	equal(t, scene.Grid().Bounds(), rect(-3, -1, 3, 1))
	equal(t, picture(scene.Grid()), "#.#")
}

// slope is a game's own terrain.
type slope struct {
	terrain.Terrain
	bounds terrain.Rect
}

func (s slope) Bounds() terrain.Rect         { return s.bounds }
func (slope) Passable(p terrain.Point) bool  { return p.X > 0 }
func (slope) Height(p terrain.Point) float32 { return p.X + 1000*p.Y }

func TestSceneOfTerrainBuiltInCode(t *testing.T) {
	scene, _ := published(t, &layout.Layout{Terrain: slope{bounds: rect(-1.5, 0, 599, 4)}})
	equal(t, picture(scene.Grid())[:4], "##..")
	h := scene.Heights
	equal(t, []int{scene.X, scene.Width, h.Step, h.Columns, h.Rows, len(h.Values)}, []int{-2, 600, 3, 200, 2, 400})
	equal(t, h.Values[h.Columns+1], float32(3501.5))

	for _, l := range []*layout.Layout{{}, {Terrain: slope{bounds: rect(0, 0, 1e9, 1)}}} {
		if _, err := engine.Of(l).Assets("w", scenes.Cache{}); err == nil {
			t.Errorf("%v has a scene", l.Terrain)
		}
	}
}

func TestABrokenSceneGivesBlockedCells(t *testing.T) {
	equal(t, picture((&layout.Scene{Width: 9, Height: 1, Blocked: []byte{1}}).Grid()), "#.......#")
	equal(t, picture((&layout.Scene{Width: 1 << 30, Height: 1 << 30}).Grid()), "")
}
