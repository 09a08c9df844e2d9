package configs

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/internal/settings"
)

// Kind says how a world's maps are shared.
type Kind string

// The kinds of world.
const (
	KindOpen     Kind = "open"     // maps that everyone shares
	KindInstance Kind = "instance" // a private map per key
	KindPlot     Kind = "plot"     // the same, for a place that lasts: the key says whose it is
)

// ByInput is the Movement of a world whose clients send inputs. In any other they send positions.
const ByInput = "input"

// World is one [worlds.NAME] table.
type World struct {
	Name        string   `toml:"-"`
	FormerNames []string `toml:"former_names" max:"64"` // that records may still have
	Label       string   `toml:"label" max:"64"`        // shown to players
	Kind        Kind     `toml:"kind" default:"open" oneof:"open instance plot"`
	Hosting     Hosting  `toml:"hosting" default:"per-server" oneof:"per-server global"`
	Host        string   `toml:"host"`                       // the server of a global world
	Map         string   `toml:"map"`                        // a Tiled map, relative to the config file
	Persistent  bool     `toml:"persistent" default:"false"` // has one live map for each site, and no copies
	Held        bool     `toml:"held" default:"false"`       // refuses entry
	PvP         bool     `toml:"pvp" default:"false"`
	MaxPlayers  int      `toml:"max_players" default:"5000" min:"1" max:"1000000"` // per map
	MaxCopies   int      `toml:"max_copies" default:"1" min:"1" max:"1000000"`
	Prewarm     int      `toml:"prewarm" default:"0" min:"0" max:"1000000"`
	settings.Pace
	Conventions layout.Conventions `toml:"conventions"`

	// Layout is nil until game code sets it if the world has no Map, and may
	// be nil if the map has faults. It is never nil once Check has passed.
	Layout *layout.Layout `toml:"-"`
}

// World returns the world with that name, or nil.
func (c *Config) World(name string) *World {
	if i := slices.IndexFunc(c.Worlds, func(w *World) bool { return w.Name == name }); i >= 0 {
		return c.Worlds[i]
	}
	return nil
}

func (c *Config) readWorlds() {
	worlds := map[string]*World{}
	entries, _ := c.decoder().entries(c.root.child("worlds"), "worlds")
	for name := range entries {
		w := &World{Name: name}
		setDefaults(reflect.ValueOf(w).Elem())
		w.Pace = c.Maps.Pace
		worlds[name] = w
	}
	d, loaded := c.Table("worlds", &worlds), map[mapSource]*layout.Layout{}
	for _, name := range slices.Sorted(maps.Keys(worlds)) {
		w := worlds[name]
		w.Label = cmp.Or(w.Label, name)
		c.Worlds = append(c.Worlds, w)
		if w.Map != "" {
			c.readMap(w, d, loaded)
		}
	}
}

// mapSource is all that a layout is made from.
type mapSource struct {
	from              *origin
	file, conventions string
}

// readMap reads each file once, however many worlds are on it.
func (c *Config) readMap(w *World, worlds *Document, loaded map[mapSource]*layout.Layout) {
	key := w.Name + ".map"
	from := worlds.find(key).from
	file := from.folder.join(w.Map)
	fsys, name := file.inFS()
	if info, err := fs.Stat(fsys, name); err != nil {
		worlds.Faultf(key, "expected a Tiled map: %v", file.failed(err))
		return
	} else if info.IsDir() {
		worlds.Faultf(key, "expected a Tiled map, but %s is a folder", file)
		return
	}
	source := mapSource{from, name, fmt.Sprintf("%q", w.Conventions)}
	shared, known := loaded[source]
	if !known {
		var faults []error
		if from == c.demo && reflect.ValueOf(w.Conventions).IsZero() {
			shared, faults = demoLayout(name)
		} else {
			shared, faults = layout.Load(fsys, name, w.Conventions)
		}
		for _, fault := range faults {
			c.Fault(fault)
		}
		loaded[source] = shared
	}
	if shared != nil {
		w.Layout = copyLayout(shared, shared.Objects)
	}
}

// UseClass says that a feature gives Tiled objects of a class a meaning, in every world.
func (c configEngine) UseClass(class string) { c.classes = append(slices.Clip(c.classes), class) }
