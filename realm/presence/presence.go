// Package presence is the module that keeps the location record of each character in the world.
package presence

import (
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/core"
	"github.com/tickhold/tickhold/systems/positions"
)

// Where asks for a character's [positions.Location]. It is empty for one that is not in the world.
type Where struct{ Character string }

// Install adds the module to the realm.
func Install(r *realm.Realm) {
	mod, locations := r.Module("presence"), map[string]positions.Location{}
	realm.Receive(mod, func(m positions.Located) { locations[m.Character] = m.Location })
	realm.Receive(mod, func(m positions.ZoneChanged) {
		if locations[m.Character].Map == m.Map {
			locations[m.Character] = m.Location
		}
	})
	realm.Receive(mod, func(m core.Departed) { delete(locations, m.Character) })
	realm.Answer(mod, func(m Where, reply func(positions.Location, error)) { reply(locations[m.Character], nil) })
}
