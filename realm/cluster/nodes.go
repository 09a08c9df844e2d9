package cluster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/save"
)

// Nodes lists this node and then, in order, the others whose heartbeats it hears.
func (c *Cluster) Nodes() []save.BootID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]save.BootID{c.options.Node}, slices.Sorted(maps.Keys(c.peers))...)
}
