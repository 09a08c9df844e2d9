package layout_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/scenes"
)

func pt(x, y float32) terrain.Point { return terrain.Point{X: x, Y: y} }

func rect(x, y, width, height float32) terrain.Rect {
	return terrain.Rect{Min: pt(x, y), Max: pt(x+width, y+height)}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func picture(ground terrain.Terrain) string {
	var rows []string
	bounds := ground.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		row := ""
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			row += map[bool]string{true: ".", false: "#"}[ground.Passable(pt(x, y))]
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " ")
}

// eachYard runs a test on one map as TMX, and as the JSON that Tiled exported from it.
func eachYard(t *testing.T, test func(*testing.T, *layout.Layout)) {
	for _, file := range []string{"maps/yard.tmx", "maps/yard.tmj"} {
		t.Run(file, func(t *testing.T) {
			l, faults := layout.Load(os.DirFS("testdata"), file, layout.Conventions{})
			if faults != nil || l.Warnings != nil {
				t.Fatal(faults, l)
			}
			test(t, l)
		})
	}
}

// inline loads a map of 3 x 1 cells whose body starts on line 2.
func inline(attrs, body string, c layout.Conventions) (*layout.Layout, []error) {
	text := `<map width="3" height="1" tilewidth="8" tileheight="8" ` + attrs + ">\n" + body + `</map>`
	return layout.Load(fstest.MapFS{"m.tmx": {Data: []byte(text)}, "dot.gif": {Data: []byte("GIF89a\x09\x00\x07\x00\x00\x00\x00")}}, "m.tmx", c)
}

func props(pairs ...string) string {
	text := "<properties>"
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`<property name=%q value=%q/>`, pairs[i], pairs[i+1])
	}
	return text + "</properties>"
}

func expectMessages[T any](t *testing.T, got []T, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d messages, want %d: %v", len(got), len(want), got)
	}
	for i, message := range got {
		if !strings.Contains(fmt.Sprint(message), want[i]) {
			t.Errorf("got  %v\nwant %s", message, want[i])
		}
	}
}

func TestDefaultConventions(t *testing.T) {
	eachYard(t, func(t *testing.T, l *layout.Layout) {
		equal(t, picture(l.Terrain), "..#..# ..#... ...... ##....")
		equal(t, l.Starts, []layout.Start{{"Well", pt(0.5, 0.5)}, {"Café", pt(4, 1.5)}})
		equal(t, l.Zones, []layout.Zone{{6, "Yard", rect(0, 0, 6, 4), nil}, {70, "Shed", rect(0, 0, 2, 2), nil}})
		equal(t, l.Spawns, []layout.Spawn{
			{"hare", 1, rect(1, 1, 1, 1), nil, l.Spawns[0].Source},
			{"fox", 3, rect(2, 0, 2, 2), nil, l.Spawns[1].Source},
		})
		equal(t, l.Gates, []layout.Gate{
			{"Out", rect(5, 3, 1, 1), nil, layout.Destination{World: "field.tmx", At: pt(-2.5, 0.5)}, l.Gates[0].Source},
			{"Back", rect(3, 3, 1, 1), nil, layout.Destination{Start: "well"}, l.Gates[1].Source},
		})
		expectMessages(t, []string{l.Spawns[1].Source, l.Gates[0].Source}, `layer "Things", object 5 "den"`, "maps/yard.tm")
	})
}

func TestOtherConventions(t *testing.T) {
	l, faults := inline("", `<tileset firstgid="1"><tile id="1">`+props("solid", "1")+`</tile></tileset>
		<layer name="Walls 2"><data encoding="csv">1,0,0</data></layer>
		<layer name="collision"><data encoding="csv">0,1,2</data></layer>
		<objectgroup><object class="door" x="8">`+props("to", "cave", "at", "mouth")+`</object><object class="warp"/></objectgroup>`,
		layout.Conventions{
			CollisionLayers: []string{"WALL", " "}, CollidesProperty: "Solid",
			GateClasses: []string{"Door"}, DestMapProperty: "to", DestNameProperty: "at",
		})
	expectMessages(t, faults)
	equal(t, picture(l.Terrain), "#.#")
	equal(t, l.Gates[0].To, layout.Destination{World: "cave", Start: "mouth"})
}

func TestEveryFaultComesAtOnceWithItsPlace(t *testing.T) {
	l, faults := inline("", `<tileset name="S" firstgid="1"><tile id="4">`+props("collides", "maybe")+`</tile></tileset>
		<layer name="collision"><data encoding="csv">1,0,0</data></layer><objectgroup name="O">
		<object id="1" name="in" type="start" x="1" y="1"/>
		<object id="2" type="start" x="-1"/>
		<object id="3" name="rat" type="spawn" width="8" height="8"/>
		<object id="4" type="spawn" x="8">`+props("count", "10001")+`</object>
		<object id="5" type="zone"/><object id="6" type="zone">`+props("id", "5")+`</object>
		<object id="7" type="zone">`+props("id", "0")+`</object><object type="zone"/>
		<object id="8" type="gate" x="8">`+props("dest_x", "1")+`</object>
		<object id="9" type="gate" x="8">`+props("dest_x", "1,5", "dest_y", "NaN")+`</object></objectgroup>`, layout.Conventions{})
	expectMessages(t, faults,
		`m.tmx:2: tileset "S", tile 4: collides is "maybe"`,
		`m.tmx:4: layer "O", object 1 "in": the start is in a wall, at cell 0,0`,
		`object 2: the start is outside the map`,
		`object 3 "rat": the spawn area has no free cell`,
		`object 4: count is "10001", expected a whole number from 0 to 10000`,
		`object 4: the spawn needs a name`,
		`object 6: zone id 5 is already used (m.tmx:8: layer "O", object 5)`,
		`object 7: id is "0"`,
		`object 0: the zone has no object id`,
		`object 8: the gate needs the property dest_name, or both dest_x and dest_y`,
		`object 9: dest_x is "1,5"`, `object 9: dest_y is "NaN"`)
	equal(t, picture(l.Terrain), "#..")
}

func TestWarnings(t *testing.T) {
	l, faults := inline(`orientation="isometric"`, `
		<tileset name="A" firstgid="1"><image source="gone.png"/></tileset><tileset name="B" firstgid="5"><image source="m.tmx"/></tileset>
		<objectgroup><object name="start"/><object name="a" type="start"/><object name="A" type="start"/>
		<object type="gate" x="80">`+props("dest_name", "a")+`</object></objectgroup>`, layout.Conventions{})
	expectMessages(t, faults)
	expectMessages(t, l.Warnings, "an earlier start has this name", "nobody can enter", "it has no class",
		"draws only orthogonal maps, and this one is isometric", "gone.png", `"m.tmx" is not a PNG`)
	assets, err := engine.Of(l).Assets("w", scenes.Cache{})
	if err != nil || len(assets) != 1 {
		t.Errorf("%d assets, %v", len(assets), err)
	}
}

func TestLimits(t *testing.T) {
	_, faults := inline("", "<objectgroup>"+strings.Repeat(`<object type="start"/>`, layout.MaxPlaces+9)+"</objectgroup>", layout.Conventions{})
	expectMessages(t, faults, `more than 4096 objects of class "start"`)

	text := `<map width="1024" height="1024" tilewidth="1" tileheight="1"><objectgroup>` +
		strings.Repeat(`<object type="collision" width="1024" height="1024"/>`, 10_000) + `</objectgroup></map>`
	_, faults = layout.Load(fstest.MapFS{"m": {Data: []byte(text)}}, "m", layout.Conventions{})
	expectMessages(t, faults, "collision objects pass the limit")
}
