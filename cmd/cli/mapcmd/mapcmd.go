// Package mapcmd is `tickhold map`: commands that inspect any Tiled file with no config.
package mapcmd

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/configs/tiled"
)

// Cmd is the command group, for kong.
type Cmd struct {
	Info InfoCmd `cmd:"" help:"Print a Tiled map's size, layers, objects and blocked cells."`
	Path PathCmd `cmd:"" help:"Read lines of 'x1 y1 x2 y2' in cells and print each shortest path's length, or 'none'."`
}

// disk opens any path, where os.DirFS would refuse a tileset in a folder above the map's.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

func load(file string) (*tiled.Map, *terrain.Grid, error) {
	m, faults := tiled.Load(disk{}, filepath.ToSlash(file))
	if m == nil {
		return nil, nil, errors.Join(faults...)
	}
	grid, err := layout.Ground(m, layout.Conventions{})
	return m, grid, err
}
