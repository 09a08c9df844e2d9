// Beacons is a race to light a fire on each of five hills. It has terrain of
// its own, built in code, and no combat, inventory or progression.
package main

import (
	"embed"
	"io/fs"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/cmd/cli"
)

//go:embed tickhold.toml content web
var files embed.FS

var features = tickhold.BuiltIn().Only("positions", "replication", "logout", "appearance").With(
	tickhold.Feature{Name: "race", Config: raiseFells, Map: installRace},
	tickhold.Feature{Name: "board", Realm: installBoard},
)

func main() {
	web, _ := fs.Sub(files, "web") // fails only for a malformed name
	cli.Main(cli.Game{Name: "beacons", Features: features, Files: files, Web: web})
}
