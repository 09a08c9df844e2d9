// Package testmessages has the types of sessions.json and golden.jsonl, the files that every client is tested against.
package testmessages

import "github.com/tickhold/tickhold/gateway/wire"

// The game that the session scripts play.
type (
	Buy struct {
		Item string `json:"item"`
	}
	Bought Buy
	Poke   struct {
		Count int `json:"count"`
	}
	Poked Poke
	Sail  struct{}
)

func scripted(op wire.Opcode, reply wire.Message) wire.Spec {
	return wire.Spec{Op: wire.FirstGameOpcode + op, Tag: wire.Realm, Reply: reply, States: wire.AnyLoggedIn}
}

func (Buy) Spec() wire.Spec    { return scripted(0, Bought{}) }
func (Bought) Spec() wire.Spec { return wire.Spec{Op: wire.FirstGameOpcode + 1} }
func (Poke) Spec() wire.Spec   { return scripted(2, nil) }
func (Poked) Spec() wire.Spec  { return wire.Spec{Op: wire.FirstGameOpcode + 3} }
func (Sail) Spec() wire.Spec   { return scripted(4, wire.RequestDone{}) }

// The golden file has these two under their unexported names.
type (
	GoldenPair   = goldenPair
	GoldenFields = goldenFields
)

type goldenPair struct {
	Count uint16
	Tag   [4]byte `wire:"text"`
}

// goldenFields has a field of every type.
type goldenFields struct {
	Bool   bool
	U8     uint8
	U16    uint16
	U32    uint32
	U64    uint64
	I8     int8
	I16    int16
	I32    int32
	I64    int64
	F32    float32
	F64    float64
	Text   [160]byte `wire:"text"`
	List   [3]int32
	Nested goldenPair
	Pairs  [3]goldenPair
}

func (goldenFields) Spec() wire.Spec { return wire.Spec{Op: wire.FirstGameOpcode, Packed: true} }
