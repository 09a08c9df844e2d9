package layout_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/scenes"
)

func FuzzAMapThatLoadsCanBePlayedAndDrawn(f *testing.F) {
	folder := fstest.MapFS{}
	for _, name := range []string{"maps/yard.tmx", "maps/yard.tmj", "sets/yard.tsx", "sets/yard.png"} {
		data, err := fs.ReadFile(os.DirFS("testdata"), name)
		if err != nil {
			f.Fatal(err)
		}
		folder[name] = &fstest.MapFile{Data: data}
	}
	f.Add(folder["maps/yard.tmx"].Data)
	f.Add(folder["maps/yard.tmj"].Data)
	f.Fuzz(func(t *testing.T, file []byte) {
		folder["maps/fuzzed"] = &fstest.MapFile{Data: file}
		l, faults := layout.Load(folder, "maps/fuzzed", layout.Conventions{})
		if len(faults) > 0 {
			return
		}
		for _, start := range l.Starts {
			if !l.Terrain.Passable(start.At) {
				t.Fatalf("players would arrive in a wall at %v", start.At)
			}
		}
		if _, err := engine.Of(l).Assets("yard", scenes.Cache{}); err != nil {
			t.Fatal(err)
		}
	})
}
