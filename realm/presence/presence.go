// Package presence keeps the location record of each character in the world. A module reads them with [Follow].
package presence

import "github.com/tickhold/tickhold/realm"

// Where asks for a character's [Location]. It is empty for one that is not in the world.
type Where struct{ Character string }

// Install adds the module to the realm.
func Install(r *realm.Realm) {
	mod := r.Module("presence")
	roster := Follow(mod)
	realm.Answer(mod, func(m Where, reply func(Location, error)) {
		var location Location
		if found := roster.Character(m.Character); found != nil {
			location = *found
		}
		reply(location, nil)
	})
}
