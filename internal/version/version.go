// Package version says which build this is, from what the Go toolchain stamps into every binary.
package version

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// Module is Tickhold's module path.
const Module = "github.com/tickhold/tickhold"

// Build is the version of the program's own module and of the Tickhold in it. They differ in a game.
type Build struct{ Program, Tickhold string }

// Read returns the running program's versions.
func Read() Build {
	const unknown = "(devel)"
	b := Build{unknown, unknown}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	b.Program = cmp.Or(info.Main.Version, unknown)
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == Module {
			b.Tickhold = cmp.Or(cmp.Or(m.Replace, m).Version, unknown)
		}
	}
	return b
}

func (b Build) String() string {
	text := b.Program
	if b.Tickhold != b.Program {
		text += " with Tickhold " + b.Tickhold
	}
	return fmt.Sprintf("%s %s %s/%s", text, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
