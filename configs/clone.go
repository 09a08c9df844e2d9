package configs

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/internal/memo"
)

// Clone copies a config that no feature has read yet, for another node. Copies share what has been
// parsed, so they cost far less than [Load], and different goroutines may make and use them.
func (c configEngine) Clone() *Config {
	copied, overrides := *c.Config, *c.overrides
	overrides.asked = maps.Clone(overrides.asked)
	copied.overrides, copied.digest, copied.tables, copied.documents = &overrides, sha256.New(), maps.Clone(c.tables), map[string]*Document{}
	copied.featureKeys, copied.pinned = leaves{}, map[string]any{}
	copied.unreadable, copied.named = map[string]bool{}, namedFiles{}
	copied.report = report{slices.Clone(c.report.faults), c.report.unlisted, slices.Clone(c.report.warnings)}
	copied.Factions, copied.Warps = slices.Clone(c.Factions), slices.Clone(c.Warps)
	for i := range copied.Factions {
		copied.Factions[i].Starts = slices.Clone(c.Factions[i].Starts)
	}
	copied.Worlds, copied.Servers, copied.serverByName = nil, nil, map[string]*Server{}
	var objects memo.BySlice[layout.Object, []layout.Object]
	for _, world := range c.Worlds {
		w := *world
		if w.Layout != nil {
			w.Layout = copyLayout(w.Layout, objects.Get(w.Layout.Objects, slices.Clone))
		}
		copied.Worlds = append(copied.Worlds, &w)
	}
	for _, server := range c.Servers {
		s := *server
		copied.Servers, copied.serverByName[s.Name] = append(copied.Servers, &s), &s
	}
	return &copied
}

// copyLayout returns a layout whose places are the caller's to change. It shares the rest, which may be large.
func copyLayout(from *layout.Layout, objects []layout.Object) *layout.Layout {
	l := *from
	l.Starts, l.Spawns, l.Zones, l.Gates = slices.Clone(l.Starts), slices.Clone(l.Spawns), slices.Clone(l.Zones), slices.Clone(l.Gates)
	l.Objects = slices.Clip(objects)
	return &l
}

// parseOnce parses a content file for a config and all its clones.
func (c *Config) parseOnce(data []byte, from *origin) (*node, error) {
	if root, ok := c.parsed.Load(from.name); ok {
		return root.(*node), nil
	}
	root, err := parse(data, from)
	if err == nil {
		c.parsed.Store(from.name, root)
	}
	return root, err
}
