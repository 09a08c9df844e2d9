package csharp_test

import (
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/test/testmessages"
)

func toClient(n wire.Opcode) wire.Spec { return wire.Spec{Op: wire.FirstGameOpcode + n} }

// The odd game has every kind of JSON, and names that C# or the client has a use for.
type (
	Character struct{ Character, Value, ToString, Equals int8 }
	Tree      struct {
		Next     *Tree `json:"next"`
		Branches []Tree
	}
	Box[T any] struct{ In T }
	Behind     struct{ Late bool }
	System     struct{ Tickhold, JsonValue string } //nolint:staticcheck // the client's own spelling
	GameTypes  struct{ List Task }
	Task       struct{}
	glow       struct {
		Glow  uint8
		Label [8]byte `wire:"text"`
		Path  [3]testmessages.GoldenPair
		Marks [2]int8
	}
	Mirror struct {
		Class, Event, Client, Cancellation string
		ID, Id                             uint16 //nolint:staticcheck // one parameter's name for both
		*Behind
		Mine   Character          `json:"mine"`
		Theirs wire.Character     `json:"theirs,omitzero"`
		Big    uint64             `json:"big,string"`
		Least  int64              `json:"least"`
		Blob   []byte             `json:"blob"`
		Key    [2]byte            `json:"the-key"`
		Trees  map[uint16][]*Tree `json:"trees"`
		Grid   [][]*string        `json:"grid"`
		Floats []float32          `json:"floats"`
		When   time.Time          `json:"when"`
		Raw    json.RawMessage    `json:"raw,omitempty"`
		Boxed  Box[System]        `json:"boxed"`
		Inline struct{ A GameTypes }
		Level  *int32   `json:"level,omitempty"`
		Tags   []string `json:"tags,omitempty"`
	}
	Mirrored struct {
		Mirror Mirror
		Runs   int64 // how many the node has answered
	}
	// Verse has a format of its own.
	Verse struct{ json.RawMessage }
	Wave  struct{ Int, Params int16 }
)

func (Mirror) Spec() wire.Spec {
	return wire.Spec{Op: wire.FirstGameOpcode, Tag: wire.World, Reply: Mirrored{}, MaxSize: wire.MaxClientFrame, Rate: 100, Burst: 100}
}
func (Mirrored) Spec() wire.Spec { return toClient(1) }
func (Verse) Spec() wire.Spec    { return toClient(2) }
func (Wave) Spec() wire.Spec {
	return wire.Spec{Op: wire.FirstGameOpcode + 3, Tag: wire.World, Packed: true}
}

var errTooOdd = wire.Refusal("to_string", "That is <too> odd & \"wrong\".")

func installOdd(r *ecs.Rules) {
	var runs atomic.Int64
	glows := ecs.NewComponent[glow](r).Replicate(ecs.OwnerOnly)
	r.Sends(Verse{})
	r.Publish("odd", map[string]any{"class": uint16(3)})
	ecs.Serve(r, func(m *ecs.Map, _ *ecs.Player, q ecs.Request, message *Mirror) error {
		if message.Class == "refuse" {
			return errTooOdd
		}
		m.Reply(q, Mirrored{*message, runs.Add(1)})
		return nil
	})
	ecs.Handle(r, func(m *ecs.Map, p *ecs.Player, wave *Wave) error {
		glows.Set(m, p.Entity, glow{Glow: uint8(wave.Int), Marks: [2]int8{int8(wave.Params)}})
		p.Send(Verse{json.RawMessage(`["waved"]`)})
		return nil
	})
}

var odd = tickhold.Feature{Name: "odd", Map: installOdd}
