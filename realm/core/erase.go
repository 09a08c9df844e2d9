package core

import (
	"errors"

	"github.com/tickhold/tickhold/gateway/wire"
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
		if change, err := c.tombstone(record); err != nil {
			done(err)
		} else {
			handle.Commit(change, done)
		}
		handle.Release(nil)
	})
}

// tombstone keeps every other section, so the character's value is still accounted for.
func (c *Core) tombstone(record save.Record) (save.Change, error) {
	format := c.mod.Rules.Identity.Format()
	who, _, err := format.Decode(record)
	if err != nil {
		return save.Change{}, err
	}
	who.Deleted = true
	section, err := format.Encode(who)
	return save.Change{Sections: []save.Section{section}, FreeNames: []save.Name{{Name: NameOf(who.Name), Key: record.Key}}}, err
}
