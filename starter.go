package tickhold

import (
	"embed"
	"io/fs"
)

// The files are named one by one, so that saves or a binary left in that folder are never shipped.
//
//go:embed examples/starter/*.go examples/starter/README.md examples/starter/.gitignore
//go:embed examples/starter/content examples/starter/web
var starter embed.FS

// Starter returns the game that "tickhold init" writes, less its go.mod and what configs.Demo holds.
func Starter() fs.FS {
	files, _ := fs.Sub(starter, "examples/starter") // fails only for a malformed name
	return files
}
