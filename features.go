package tickhold

import (
	"slices"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/presence"
	"github.com/tickhold/tickhold/systems/appearance"
	"github.com/tickhold/tickhold/systems/combat"
	"github.com/tickhold/tickhold/systems/creatures"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/systems/logout"
	"github.com/tickhold/tickhold/systems/progression"
	"github.com/tickhold/tickhold/systems/replication"
	"github.com/tickhold/tickhold/systems/talk"
)

// Feature is one part of a game. It has a map half, a realm half or both.
type Feature struct {
	Name  string
	Map   func(*ecs.Rules)
	Realm func(*realm.Realm)
}

// Features lists the parts of a game. They are installed in order, after
// accounts, the core and positions, which every realm has.
type Features []Feature

// BuiltIn returns the features of the tickhold command.
func BuiltIn() Features {
	return Features{
		{Name: "replication", Map: replication.Install},
		{Name: "logout", Map: logout.Install},
		{Name: "appearance", Map: install(appearance.Install)},
		{Name: "creatures", Map: install(creatures.Install)},
		{Name: "talk", Map: install(talk.Install)},
		{Name: "inventory", Map: install(inventory.Install)},
		{Name: "combat", Map: install(combat.Install)},
		{Name: "progression", Map: install(progression.Install)},
		{Name: "presence", Realm: presence.Install},
	}
}

func install[On, Seam any](seam func(On) Seam) func(On) { return func(on On) { seam(on) } }

// With returns the list with more features. One whose name is already there takes that one's place.
func (f Features) With(more ...Feature) Features {
	f = slices.Clone(f)
	for _, feature := range more {
		if i := f.index(feature.Name); i >= 0 {
			f[i] = feature
		} else {
			f = append(f, feature)
		}
	}
	return f
}

// Without returns the list without the named features. It panics on a name that is not there.
func (f Features) Without(names ...string) Features {
	f = slices.Clone(f)
	for _, name := range names {
		i := f.index(name)
		if i < 0 {
			panic("tickhold: there is no feature called " + name + " to leave out")
		}
		f = slices.Delete(f, i, i+1)
	}
	return f
}

func (f Features) index(name string) int {
	return slices.IndexFunc(f, func(feature Feature) bool { return feature.Name == name })
}
