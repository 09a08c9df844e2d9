package ecs

import (
	"sync/atomic"

	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/holder"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
)

// Player is a character on a map, with its session.
type Player struct {
	// Each message needs the fields from here to cause, so they share a cache line.
	on                         *Map
	highWaiting, normalWaiting atomic.Int32

	Entity Entity
	// Ready says that the client has loaded the world and holds control.
	Ready bool
	cause maphost.Cause

	Character string // its id
	// Session changes if the character lingers or is taken over; see [Rules.Hold].
	Session *gateway.Session
	// Stored holds the character's sections; see [Section.Of].
	Stored *Stored

	record  holder.Holder
	index   int
	inPlace bool // it leaves only because its map is being replaced
	linger  linger
	dirty   bool
	saves   saveTimes

	normal owner.Ring[envelope]
}

// Client is the address of a session, which modules on any node can answer.
// It has the ids of the Account and the Character, which is empty at character select.
type Client = sessions.Client

// Client returns the player's address.
func (p *Player) Client() Client {
	return Client{Node: p.on.host.Node, Session: p.session().ID(), Account: p.Identity().Account, Character: p.Character}
}

// Identity returns who the character is.
func (p *Player) Identity() *Identity { return p.on.rules.Identity.Of(p.Stored) }

// Send sends a message to the client. That allocates, so use a [Signal] or a
// replicated component for what happens often.
func (p *Player) Send(message wire.Message) { p.Session.Send(message) }

// Leaving says whether the character is about to be handed back.
func (p *Player) Leaving() bool { return p.cause != 0 }

// IsMoving says whether a player is leaving for another map.
func (mapEngine) IsMoving(p *Player) bool { return p.cause == Moving }

// Players lists the map's players. The list changes only between rules.
func (m *Map) Players() []*Player { return m.players }

// Player returns the player with a character id, or nil.
func (m *Map) Player(character string) *Player { return m.byCharacter[character] }

// PlayerOf returns the player whose entity e is, or nil.
func (m *Map) PlayerOf(e Entity) *Player {
	if !m.Alive(e) {
		return nil
	}
	return m.slots[e.ID()].player
}

func (p *Player) session() *sessions.Session { return engine.Of(p.Session) }
