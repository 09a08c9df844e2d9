package node_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/testkit"
)

const camp = `<map width="9" height="9" tilewidth="1" tileheight="1"><objectgroup>
<object id="1" type="start" x="1" y="1"/><object id="2" type="Chest" x="3" y="3"/><object id="3" type="tree" x="4" y="4"/>
<object id="4" type="chets" x="5" y="5"/></objectgroup><objectgroup name="collision">
<object id="5" type="tre" x="6" y="6"/><object id="6" type="rock" x="7" y="7"/></objectgroup></map>`

func campOptions(config string, declare func(*configs.Config)) testkit.Options {
	return testkit.Options{
		Files: fstest.MapFS{"content/field.tmx": {Data: []byte(camp)}}, Config: testkit.OneField + config,
		Features: testkit.Spine().Only("walking").With(tickhold.Feature{Name: "game", Config: declare}),
	}
}

func TestOnlyMisspeltClassesAreWarnedOfOnceAGameDeclaresItsOwn(t *testing.T) {
	for name, options := range map[string]testkit.Options{
		"in the config": campOptions(`worlds.field.conventions.object_classes = ["chest", "Tree"]`, nil),
		"in code":       campOptions("", func(c *configs.Config) { c.Worlds[0].Conventions.ObjectClasses = []string{"chest", "Tree"} }),
		"by a feature":  campOptions(`worlds.field.conventions.object_classes = ["chest"]`, func(c *configs.Config) { engine.Of(c).UseClass("Tree") }),
	} {
		got := testkit.New(t, options).Node.Warnings
		if len(got) != 2 || !strings.HasSuffix(got[0], `"chets"; did you mean chest?`) || !strings.HasSuffix(got[1], `"tre"; did you mean tree?`) {
			t.Errorf("%s: %q", name, got)
		}
	}
	got := fmt.Sprint(testkit.New(t, campOptions(`worlds.field.conventions.object_classes = ["ore"]`, nil)).Node.Warnings)
	if !strings.Contains(got, `nothing uses the class "Chest"`) || !strings.Contains(got, `the conventions name the class "ore"`) {
		t.Error(got)
	}
}

func TestAReloadNoticesAChangedObjectAndRefusesARepeatedID(t *testing.T) {
	r := testkit.New(t, campOptions("", nil))
	r.Options.Edit = func(c *configs.Config) { c.Worlds[0].Layout.Objects[0].Properties = map[string]any{"gold": 5.0} }
	if got := fmt.Sprint(r.Reload().Changed); got != "[the layout of field: changed]" {
		t.Error(got)
	}
	r.Options.Edit = func(c *configs.Config) { c.Worlds[0].Layout.Objects = []layout.Object{{ID: 1}, {ID: 1, Class: "ore"}} }
	if _, err := r.Processes[0].Reload(); err == nil || !strings.Contains(err.Error(), `the class "ore" has the id 1`) {
		t.Error(err)
	}
}

func TestAReloadComparesOutlinesAndPropertiesByWhatTheySay(t *testing.T) {
	o := campOptions("", nil)
	round := `<object id="7" name="pond" type="zone" x="1" y="1" width="4" height="4"><ellipse/></object></objectgroup>`
	o.Files = fstest.MapFS{"content/field.tmx": {Data: []byte(strings.Replace(camp, "</objectgroup>", round, 1))}}
	gold := func(value any) func(*configs.Config) {
		return func(c *configs.Config) { c.Worlds[0].Layout.Objects[0].Properties = map[string]any{"gold": value} }
	}
	o.Edit = gold(5.0)
	r := testkit.New(t, o)
	if got := r.Reload().Changed; len(got) != 0 {
		t.Error(got)
	}
	r.Options.Edit = gold("5")
	if got := fmt.Sprint(r.Reload().Changed); got != "[the layout of field: changed]" {
		t.Error(got)
	}
}

func TestWorldsOnOneFileShareItsLayoutAndSceneAcrossReloads(t *testing.T) {
	o := campOptions(`worlds.twin.map = "content/field.tmx"
worlds.walled = { map = "content/field.tmx", conventions.collision_classes = ["tree"] }
worlds.zoned.map = "content/field.tmx"`, nil)
	hatch := `<object id="7" type="gate" x="8" y="1" width="1" height="1"><properties>
<property name="dest_x" value="1"/><property name="dest_y" value="1"/></properties></object></objectgroup>`
	file := &fstest.MapFile{Data: []byte(strings.Replace(camp, "</objectgroup>", hatch, 1))}
	o.Files = fstest.MapFS{"content/field.tmx": file}
	o.Edit = func(c *configs.Config) {
		l := c.World("zoned").Layout
		l.Zones = append(l.Zones, layout.Zone{ID: 9, Area: l.Terrain.Bounds()})
	}
	r := testkit.New(t, o)
	scene := func(world string) *byte { return &r.Node.Assets()["worlds/"+world+".json"][0] }
	check := func() {
		t.Helper()
		of := func(world string) *layout.Layout { return r.Rules().Config.World(world).Layout }
		field, twin := of("field"), of("twin")
		if field.Terrain != twin.Terrain || &field.Objects[0] != &twin.Objects[0] || scene("field") != scene("twin") {
			t.Error("two worlds on one file each have their own ground, objects or scene")
		}
		if got := field.Gates[0].To.World + " " + twin.Gates[0].To.World; got != "field twin" {
			t.Errorf("gates that stay in their worlds lead to %s", got)
		}
		if of("walled").Terrain == field.Terrain || scene("zoned") == scene("field") {
			t.Error("worlds that differ share their ground or scene")
		}
		if at := field.Starts[0].At; field.ZoneAt(at) != 0 || of("zoned").ZoneAt(at) != 9 {
			t.Error("a zone that was added to one world is in another, or in none")
		}
	}
	check()
	if warnings := fmt.Sprint(r.Node.Warnings); strings.Count(warnings, `"chets"`) != 1 {
		t.Errorf("the file's warning is not given once: %s", warnings)
	}
	first := scene("twin")
	r.Reload()
	check()
	if scene("twin") != first {
		t.Error("a reload has copied a scene that did not change")
	}
	file.Data = []byte(strings.Replace(string(file.Data), `width="9"`, `width="12"`, 1))
	if got := r.Reload().Changed; len(got) != 4 {
		t.Errorf("editing the file changed %q", got)
	}
	check()
}
