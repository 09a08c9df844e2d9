package cli

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func TestAReleaseIsRequiredAndAnyOtherBuildPointsAtItsCheckout(t *testing.T) {
	const pseudo = "v0.0.0-20300101000000-0123456789ab"
	for _, c := range []struct {
		built    debug.Module
		checkout string
		released bool
	}{
		{debug.Module{Version: "v1.2.3", Sum: "h1:x"}, "", true},
		{debug.Module{Version: "v1.2.3-rc.1"}, "", true},
		{debug.Module{Version: pseudo, Sum: "h1:x"}, "", true},
		{debug.Module{Version: "v1.2.3", Sum: "h1:x"}, "../..", false},
		{debug.Module{Version: pseudo}, "", false},
		{debug.Module{Version: "v1.2.3+dirty"}, "", false},
		{debug.Module{Version: "(devel)"}, "", false},
		{debug.Module{Version: "v0.0.0", Replace: &debug.Module{Path: "../tickhold"}}, "", false},
	} {
		c.built.Path = library
		for _, build := range []*debug.BuildInfo{{Main: c.built}, {Deps: []*debug.Module{&c.built}}} {
			from, err := findOrigin(c.checkout, build)
			goMod := from.moduleFiles("example.com/game")["go.mod"]
			if err != nil || strings.Contains(goMod, "replace") == c.released ||
				c.released && !strings.Contains(goMod, "require "+library+" "+c.built.Version+"\n") {
				t.Errorf("%+v: %v\n%s", c, err, goMod)
			}
		}
	}
}

func TestANewGameAsksForTheLibrarysVersionOfGo(t *testing.T) {
	if goMod, _ := os.ReadFile("../../go.mod"); !strings.Contains(string(goMod), "\ngo "+goVersion) {
		t.Errorf("go.mod does not say go %s", goVersion)
	}
}
