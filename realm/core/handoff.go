package core

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/positions"
)

const (
	retryAfter   = 250 * time.Millisecond
	movePatience = 30 * time.Second
)

var opSelect = wire.SelectCharacter{}.Spec().Op

var errReplaced = errors.New("a newer select replaced it")

// visit is a character that is not at rest: being loaded, on a map, or between two.
type visit struct {
	character    string
	party        string
	session      *gateway.Session // nil once nobody wants the load
	waiting      *gateway.Session // selects it once it is at rest again
	handle       *save.Handle
	on           *hosted     // the map that has it
	next         *hosted     // the map that keeps a seat for it
	arrived      bool        // on the map that has it
	request      wire.Opcode // the one that a refusal answers
	patientUntil owner.Time
	announced    bool // other modules know that it is in the world
}

func (c *Core) selected(m Select) {
	s := m.Session
	if s.Ended() {
		return
	}
	if older := c.bySession[s.ID()]; older != nil {
		if older.waiting != s && (older.on != nil || older.announced) {
			c.refuse(s, m.Character, errors.New("the session already has a character in the world"))
			return
		}
		c.part(s, older)
		c.refuse(s, older.character, errReplaced)
	}
	v := c.visits[m.Character]
	if v == nil {
		v = &visit{character: m.Character, session: s}
		c.visits[v.character] = v
		c.load(v)
	} else {
		if older := v.waiting; older != nil {
			c.part(older, v)
			c.refuse(older, v.character, errReplaced)
		}
		v.waiting = s
	}
	c.bySession[s.ID()] = v
}

// part ends a session's interest in a character.
func (c *Core) part(s *gateway.Session, v *visit) {
	delete(c.bySession, s.ID())
	if v.waiting == s {
		v.waiting = nil
	} else {
		v.session = nil
	}
}

func (c *Core) refuse(s *gateway.Session, character string, cause error) {
	c.refuseRequest(s, opSelect, character, cause)
}

func (c *Core) refuseRequest(s *gateway.Session, request wire.Opcode, character string, cause error) {
	c.mod.Log.Info("refused a select", "session", s.ID(), "character", character, "cause", cause)
	why := ErrCannotEnter
	if errors.Is(cause, save.ErrAway) {
		why = wire.ErrStoreAway
	}
	s.Refuse(request, why)
}

func (c *Core) load(v *visit) {
	c.mod.Saves.Claim(realm.CharacterKey(v.character), func(handle *save.Handle, record save.Record, err error) {
		c.mod.Do(func() {
			if c.waitsForStore(v, err) {
				c.mod.After(retryAfter, func() { c.load(v) })
				return
			}
			v.handle = handle
			if err == nil && v.session != nil && !v.session.Ended() {
				// A game's migration runs here, and its panic must not leave the character held.
				if fault := owner.Try(func() { err = c.handOff(v, record) }); fault != nil {
					fault.Log(c.mod.Log, "loading a character")
					err = errors.New("loading it panicked")
				}
			}
			if v.on != nil {
				return
			}
			if handle != nil {
				handle.Abandon()
			}
			c.turnBack(v, err)
			c.finish(v)
		})
	})
}

// waitsForStore says whether a character that is between two maps should sit out an outage instead of going to the lobby.
func (c *Core) waitsForStore(v *visit, err error) bool {
	return errors.Is(err, save.ErrAway) && v.session != nil && c.stopped == nil && c.mod.Now() < v.patientUntil
}

// turnBack tells a character's session, if there is one, that it will not arrive.
func (c *Core) turnBack(v *visit, cause error) {
	if v.session != nil && !v.session.Ended() {
		c.refuseRequest(v.session, cmp.Or(v.request, opSelect), v.character, cause)
		v.session.ReturnToLobby()
	}
}

func (c *Core) handOff(v *visit, record save.Record) error {
	stored, err := c.mod.Rules.Decode(record)
	if err != nil {
		return err
	}
	if who := c.mod.Rules.Identity.Of(stored); who.Deleted || who.Account != v.session.Account() {
		return errors.New("it is deleted, or another account's")
	}
	if c.setParty(v, c.place.Of(stored).Party); v.next == nil || v.next.closing {
		c.freeSeat(v.next)
		v.next = nil
		h, err := c.seatAt(c.place.Of(stored))
		if err != nil {
			return err
		}
		v.next = h
	}
	if !v.next.Arrive(ecs.Arrival{Character: v.character, Session: v.session, Handle: v.handle, Stored: stored}) {
		return errors.New("its map has stopped")
	}
	v.on, v.next, v.arrived = v.next, nil, false
	v.on.residents[v.character] = v
	return nil
}

// seatAt keeps a seat where a character was saved. If its instance is gone or full, the place becomes its origin.
func (c *Core) seatAt(place *positions.Place) (*hosted, error) {
	if h := c.instances[place.Instance]; h != nil && c.admits(h.World) == nil && c.sitOn(h) == nil {
		return h, nil
	}
	if place.Instance != "" {
		*place = positions.Place{Spot: place.Origin, Facing: place.Facing, Party: place.Party}
	}
	world := c.mod.Config.World(place.World)
	if world == nil || world.Kind != configs.KindOpen {
		return nil, fmt.Errorf("no map hosts the world %q", place.World)
	}
	h, err := c.takeSeat(world, place.Party)
	if err != nil {
		return nil, fmt.Errorf("the world %q: %w", world.Name, err)
	}
	return h, nil
}

// resident returns the visit of a character that the map has, or nil if the map has been given up.
func (c *Core) resident(id ecs.MapID, character string) *visit {
	if h := c.maps[id]; h != nil {
		return h.residents[character]
	}
	return nil
}

func (c *Core) arrived(m ecs.Arrived) {
	if v := c.resident(m.Map, m.Character); v != nil {
		v.arrived, v.announced = true, true
		c.inWorld.Add(1)
	}
}

func (c *Core) sessionEnded(m SessionEnded) {
	v := c.bySession[m.Session.ID()]
	if v == nil {
		return
	}
	if v.session == m.Session && v.on != nil {
		v.on.Recall(v.character)
	}
	c.part(m.Session, v)
}

func (c *Core) sessionResumed(m SessionResumed) {
	if v := c.bySession[m.Session.ID()]; v != nil && v.session == m.Session && v.on != nil {
		v.on.Resume(v.character)
	}
}
