package layout

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/configs/tiled"
)

// Load reads a Tiled map and returns all its faults, each with file and place.
// The layout is nil only if the map itself cannot be read. When just its objects
// have faults it holds the rest, so that a caller can go on checking.
//
// Gates' destinations are left to the caller, who knows the other worlds.
func Load(fsys fs.FS, path string, c Conventions) (*Layout, []error) {
	m, faults := tiled.Load(fsys, path)
	if m == nil {
		return nil, faults
	}
	b := &builder{source: m, names: c.withDefaults(), layout: &Layout{}}
	if err := b.buildGround(); err != nil {
		return nil, append(b.faults, err)
	}
	b.buildPlaces()
	b.buildArt(fsys)
	b.layout.Prepare()
	return b.layout, b.faults
}

// Ground returns only the free and blocked cells of a map, whatever faults its objects have.
func Ground(m *tiled.Map, c Conventions) (*terrain.Grid, error) {
	b := &builder{source: m, names: c.withDefaults(), layout: &Layout{}}
	err := b.buildGround()
	return b.grid, err
}

// builder is one call of Load.
type builder struct {
	source *tiled.Map
	names  Conventions
	layout *Layout
	grid   *terrain.Grid
	faults []error
}

func (b *builder) fault(place, format string, args ...any) {
	b.faults = append(b.faults, fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...)))
}

func (b *builder) warn(place, format string, args ...any) {
	b.layout.Warnings = append(b.layout.Warnings, place+": "+fmt.Sprintf(format, args...))
}

func (b *builder) layerPlace(l *tiled.Layer) string {
	return fmt.Sprintf("%s: layer %q", b.source.File, l.Name)
}

// flag reads a property that is false unless it is set.
func (b *builder) flag(place string, p tiled.Properties, name string) bool {
	text := p.Get(name)
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil && text != "" {
		b.fault(place, "%s is %.40q, expected true or false", name, text)
	}
	return value
}
