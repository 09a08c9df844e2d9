package core

import (
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
)

// canRead says whether this node reads every section that the asking node could write. One that it lacks is kept untouched.
func (c *Core) canRead(d destination) error {
	for name, own := range c.mod.Rules.SectionVersions() {
		if d.Sections[name] > own {
			return realm.ErrUpgrading
		}
	}
	return nil
}

// passOn sends a character that a newer node has saved to the server that it was saved on, which checks it as at any select.
func (c *Core) passOn(v *visit, record save.Record, cause error) {
	place, _, err := c.place.Format().Decode(record)
	there, live := c.cluster.Server(place.Server)
	if err != nil || !live || there.Node == c.mod.Node {
		c.turnBack(v, cause)
		return
	}
	to := destination{Account: v.account, Character: v.character, Spot: place.Spot, Server: place.Server, Key: place.Party, Instance: place.Instance, Queue: true}
	c.askNode(there.Node, to, func(s seat, err error) {
		if c.keep(v, s); err != nil || !v.wanted() {
			c.turnBack(v, err)
			return
		}
		v.handle.Release(nil)
		v.handle = nil
		c.sendAway(v)
	})
}
