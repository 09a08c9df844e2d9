package tickhold_test

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tickhold/tickhold"

// layers is the layout from the top. "." is the root package.
var layers = []string{"examples", "cmd", "simulation", "bench", "testkit", ".", "realm", "systems", "ecs", "clients", "gateway", "save", "configs"}

// clientImports are all of ours that the Go client may bring into a program.
var clientImports = []string{"configs/terrain", "gateway/inputapi", "gateway/motion", "gateway/wire", "gateway/regionapi", "gateway/requestapi", "internal/certs", "internal/datagram", "internal/engine", "internal/snapshots"}

func layerOf(pkg string) int {
	top, _, _ := strings.Cut(pkg, "/")
	return slices.Index(layers, top)
}

func TestImportsPointDownTheLayout(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" || entry.Name() == "testdata" || name == "internal" || name == "e2e" {
			return cmp.Or(err, fs.SkipDir)
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := path.Dir(filepath.ToSlash(name))
		for _, imported := range file.Imports {
			rest, ours := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), module)
			to := path.Join(".", rest)
			checked++
			if ours && (layerOf(to) < layerOf(from) || layerOf(from) < 0) && !strings.HasPrefix(to, "internal/") && to != "examples" {
				t.Errorf("%s imports %s, which is above it", name, to)
			}
			if ours && from == "gateway/client" && !slices.Contains(clientImports, to) {
				t.Errorf("the Go client imports %s", to)
			}
		}
		return nil
	})
	if err != nil || checked < 100 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

// privateUses has the features that use the engine, and what of it. docs/library.md says what that means for a game.
var privateUses = map[string]string{
	"realm/chat": "ignores readout", "realm/communities": "itemdata maphost plots readout regions schema sites waker", "realm/groups": "allies lineups", "realm/mail": "readout schema",
	"realm/market": "engine readout schema", "realm/matching": "ignores lineups", "realm/presence": "whois", "realm/social": "allies ignores readout schema",
	"realm/storefront": "engine readout schema", "systems/creatures": "engine pictures shapes spatial", "systems/housing": "engine plots sites", "systems/logout": "engine",
	"systems/positions": "engine maphost owner readout spatial travel", "systems/replication": "engine maphost prefetch sessions snapshots spatial",
	"systems/walking": "travel", "systems/steering": "engine", "systems/appearance": "pictures readout", "systems/combat": "pictures readout", "systems/inventory": "deals engine itemdata keys maphost packed pictures readout schema",
	"systems/progression": "deals engine readout", "systems/talk": "deals", "systems/dialogue": "deals engine readout spelling", "realm/guilds": "allies readout", "realm/leaderboards": "allies boardops engine exactjson owner storage",
	"systems/art":     "engine pictures spelling",
	"systems/rewind":  "snapshots spatial",
	"systems/ground":  "engine gridwalk maphost overlay regions scenes snapshots",
	"systems/objects": "allies engine gridwalk holder keys maphost regions renames schema sessions sites storage",
	"realm/names":     "keys manifest storage", "realm/schedules": "duration", // helpers, which games use too
}

func TestFeaturesUseOnlyTheListedPartsOfTheEngine(t *testing.T) {
	files, err := filepath.Glob("*/*/*.go")
	if err != nil {
		t.Fatal(err)
	}
	uses := map[string][]string{}
	for _, name := range files {
		from := path.Dir(filepath.ToSlash(name))
		if top := path.Dir(from); top != "realm" && top != "systems" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range file.Imports {
			if part, private := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), module+"/internal/"); private {
				uses[from] = append(uses[from], part)
			}
		}
	}
	got := map[string]string{}
	for feature, parts := range uses {
		slices.Sort(parts)
		got[feature] = strings.Join(slices.Compact(parts), " ")
	}
	if !maps.Equal(got, privateUses) {
		t.Errorf("got %v", got)
	}
}
