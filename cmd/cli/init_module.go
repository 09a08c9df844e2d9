package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
)

const (
	library   = "github.com/tickhold/tickhold"
	goVersion = "1.26.0"
)

// origin is where a new game gets Tickhold from: a version, or a checkout with its go.mod and go.sum.
type origin struct{ version, checkout, goMod, goSum string }

var (
	// Go stamps a build in a checkout with a version too, but only a clean tag names a release.
	untagged    = regexp.MustCompile(`^$|^\(devel\)$|\d{14}-[0-9a-f]{12}|\+dirty$`)
	ownModule   = regexp.MustCompile(`(?m)^module\s+` + regexp.QuoteMeta(library) + `\s*$`)
	requirement = regexp.MustCompile(`(?m)^(?:require)?[ \t]+(\S+) (v\S+)`)
)

func findOrigin(checkout string, build *debug.BuildInfo) (origin, error) {
	if checkout != "" {
		return readCheckout(checkout)
	}
	if build != nil {
		for _, m := range append([]*debug.Module{&build.Main}, build.Deps...) {
			if downloaded := m.Sum != ""; m.Path == library && m.Replace == nil && (downloaded || !untagged.MatchString(m.Version)) {
				return origin{version: m.Version}, nil
			}
		}
	}
	_, thisFile, _, _ := runtime.Caller(0)
	from, err := readCheckout(filepath.Join(thisFile, "../../.."))
	if err != nil {
		err = errors.New("this program is not a release, and the checkout that it was built in cannot be found; name one with --checkout DIR")
	}
	return from, err
}

func readCheckout(dir string) (origin, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return origin{}, err
	}
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil || !ownModule.Match(goMod) {
		return origin{}, fmt.Errorf("--checkout: %s has no go.mod of the module %s", dir, library)
	}
	goSum, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	return origin{version: "v0.0.0", checkout: dir, goMod: string(goMod), goSum: string(goSum)}, err
}

// moduleFiles returns a game's go.mod. For a checkout it adds that one's requirements and sums, so the game builds offline.
func (o origin) moduleFiles(module string) map[string]string {
	var goMod strings.Builder
	fmt.Fprintf(&goMod, "module %s\n\ngo %s\n\nrequire %s %s\n", module, goVersion, library, o.version)
	if o.checkout == "" {
		return map[string]string{"go.mod": goMod.String()}
	}
	fmt.Fprintf(&goMod, "\nreplace %s => %q\n\nrequire (\n", library, filepath.ToSlash(o.checkout))
	for _, match := range requirement.FindAllStringSubmatch(o.goMod, -1) {
		fmt.Fprintf(&goMod, "\t%s %s // indirect\n", match[1], match[2])
	}
	return map[string]string{"go.mod": goMod.String() + ")\n", "go.sum": o.goSum}
}
