package core

import (
	"errors"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/names"
	"github.com/tickhold/tickhold/save"
)

var errInUse = wire.Refusal("character_in_use", "That character is still in the world.")

// Erase asks for a character that is at rest to become a tombstone, and for its name to be freed.
type Erase struct{ Character string }

// Erased answers [Erase].
type Erased struct{}

// NameOf returns the store's unique name for a character's name, in any spelling.
func NameOf(name string) string { return "character/" + names.Key(name) }

// OnErase has a parcel sent with the commit that deletes a character, to tell a module. Make must touch no module's state.
func OnErase(r *realm.Realm, make func(character string, who ecs.Identity) save.Parcel) {
	all := farewellsOf(r.Rules)
	*all = append(*all, make)
}

func (c *Core) erase(m Erase, reply func(Erased, error)) {
	if c.visits[m.Character] != nil {
		reply(Erased{}, errInUse)
		return
	}
	v := &visit{character: m.Character}
	c.visits[v.character] = v
	done := func(err error) {
		if errors.Is(err, save.ErrNotFound) {
			err = nil
		}
		c.mod.Do(func() {
			c.finish(v)
			reply(Erased{}, err)
		})
	}
	c.mod.Saves.Claim(realm.CharacterKey(v.character), func(handle *save.Handle, record save.Record, err error) {
		if err != nil {
			done(err)
			return
		}
		c.mod.Do(func() {
			defer handle.Release(nil)
			change, err := save.Change{}, wire.ErrServerFault
			if fault := owner.Try(func() { change, err = c.tombstone(record) }); fault != nil {
				fault.Log(c.mod.Log, "deleting a character")
			}
			if err != nil {
				done(err)
			} else {
				handle.Commit(change, done)
			}
		})
	})
}

// tombstone keeps every other section, so the character's value is still accounted for.
func (c *Core) tombstone(record save.Record) (save.Change, error) {
	format := c.mod.Rules.Identity.Format()
	who, _, err := format.Decode(record)
	if err != nil {
		return save.Change{}, err
	}
	change := save.Change{FreeNames: []save.Name{{Name: NameOf(who.Name), Key: record.Key}}}
	farewells := *farewellsOf(c.mod.Rules)
	for i := 0; !who.Deleted && i < len(farewells); i++ {
		change.Send = append(change.Send, farewells[i](realm.IDOf(record.Key), who))
	}
	who.Deleted = true
	section, err := format.Encode(who)
	change.Sections = []save.Section{section}
	return change, err
}

// farewells are what the features of one set of rules want sent when a character is deleted.
type farewells []func(character string, who ecs.Identity) save.Parcel

func farewellsOf(r *ecs.Rules) *farewells {
	return ecs.Once(r, func() *farewells { return &farewells{} })
}
