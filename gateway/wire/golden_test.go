package wire_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/packed"
	"github.com/tickhold/tickhold/internal/snapshots"
	"github.com/tickhold/tickhold/internal/test/testmessages"
)

// The browser client's tests read the same file.
const goldenPath = "testdata/golden.jsonl"

var updateGolden = flag.Bool("update-golden", false, "rewrite "+goldenPath)

type (
	goldenPair   = testmessages.GoldenPair
	goldenFields = testmessages.GoldenFields
)

// goldenLine is one line of the file: a frame in hex, and what it means.
type goldenLine struct {
	Kind  string `json:"kind"` // schema, message, snapshot, or malformed for a frame that must be refused
	Frame string `json:"frame"`
	Name  string `json:"name,omitempty"`
	Value any    `json:"value,omitempty"`
}

func TestGoldenFramesAreCurrent(t *testing.T) {
	var want bytes.Buffer
	for _, line := range slices.Concat(goldenMessages(t), goldenSnapshots(t)) {
		goldenCheck(t, json.NewEncoder(&want).Encode(line))
	}
	if *updateGolden {
		goldenCheck(t, os.WriteFile(goldenPath, want.Bytes(), 0o600))
	}
	got, err := os.ReadFile(goldenPath)
	goldenCheck(t, err)
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want.Bytes()) {
		t.Fatal("the encoding has changed; if that is meant, run go test ./gateway/wire -update-golden")
	}
}

func goldenCheck(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func goldenFieldsOf(t *testing.T, value any) []packed.Field {
	layout, err := packed.LayoutOf(reflect.TypeOf(value))
	goldenCheck(t, err)
	return layout.Fields
}

// goldenValue is a packed value as JSON. An integer that JavaScript cannot hold becomes a string that ends in n.
func goldenValue(v reflect.Value, field packed.Field) any {
	switch {
	case field.Type == "text":
		text := make([]byte, v.Len())
		reflect.Copy(reflect.ValueOf(text), v)
		return wire.Text(text)
	case v.Kind() == reflect.Array:
		var items []any
		for _, item := range v.Seq2() {
			items = append(items, goldenValue(item, field))
		}
		return items
	case v.Kind() == reflect.Struct:
		object := map[string]any{}
		for i, inner := range field.Fields {
			object[inner.Name] = goldenValue(v.Field(i), inner)
		}
		return object
	case v.CanFloat():
		return v.Float()
	case v.CanUint() && v.Uint() >= 1<<53, v.CanInt() && math.Abs(float64(v.Int())) >= 1<<53:
		return fmt.Sprintf("%dn", v.Interface())
	}
	return v.Interface()
}

func goldenStruct(t *testing.T, value any) any {
	return goldenValue(reflect.ValueOf(value), packed.Field{Fields: goldenFieldsOf(t, value)})
}

func goldenMessages(t *testing.T) []goldenLine {
	most := goldenFields{
		Bool: true, U8: math.MaxUint8, U16: math.MaxUint16, U32: math.MaxUint32, U64: math.MaxUint64, I8: math.MaxInt8,
		I16: math.MaxInt16, I32: math.MaxInt32, I64: math.MaxInt64, F32: math.MaxFloat32, F64: math.MaxFloat64, List: [3]int32{1, 2, 3},
	}
	wire.SetText(most.Text[:], strings.Repeat("é", 80))
	least := goldenFields{
		I8: math.MinInt8, I16: math.MinInt16, I32: math.MinInt32, I64: math.MinInt64, F32: -0.1, F64: math.SmallestNonzeroFloat64,
		U64: 1 << 53, List: [3]int32{0, -1}, Nested: goldenPair{Count: 128, Tag: [4]byte{'f', 'u', 'l', 'l'}}, Pairs: [3]goldenPair{1: {Tag: [4]byte{'a'}}},
	}
	wire.SetText(least.Text[:], "\ufeffZoë 🐇")
	sent := []wire.Message{
		goldenFields{}, most, least, goldenFields{U64: 1<<53 - 1, I64: 1 - 1<<53},
		wire.Move{Epoch: 255, X: -33, Y: 70000, Facing: 192}, wire.Place{Epoch: 1, X: 64, Y: -64, Z: 5, Cause: wire.PlacePushed, Zone: 300},
		wire.Hello{Protocol: wire.Protocol}, wire.LogoutConfirm{}, wire.Register{Name: "Zoë", Password: `"quoted" \ 🐇`},
	}
	var table messages.Table
	for _, message := range append(sent, wire.Snapshot{}) {
		_, err := table.Add(message)
		goldenCheck(t, err)
	}
	var lines []goldenLine
	for _, message := range append([]wire.Message{wire.Schema{Messages: table.Describe(), Parts: goldenParts(t)}}, sent...) {
		frame, err := wire.Append(nil, message)
		goldenCheck(t, err)
		typ := reflect.TypeOf(message)
		back := reflect.New(typ)
		goldenCheck(t, wire.Decode(goldenBody(t, frame), back.Interface().(wire.Message)))
		line := goldenLine{"message", hex.EncodeToString(frame), typ.Name(), message}
		if len(lines) == 0 {
			line.Kind, line.Value = "schema", nil
		} else if !reflect.DeepEqual(back.Elem().Interface(), message) {
			t.Errorf("%+v was read back as %+v", message, back.Elem())
		}
		if message.Spec().Packed {
			line.Value = goldenStruct(t, message)
		}
		lines = append(lines, line)
	}
	return append(lines, goldenMalformed(t)...)
}

func goldenBody(t *testing.T, frame []byte) []byte {
	cut, _, err := wire.CutFrame(frame, wire.MaxServerFrame)
	goldenCheck(t, err)
	return cut.Body
}

func goldenMalformed(t *testing.T) (lines []goldenLine) {
	zero, err := wire.Pack(goldenFields{})
	goldenCheck(t, err)
	with := func(at, replaced int, bytes ...byte) []byte {
		return slices.Concat(zero[:at], bytes, zero[at+replaced:])
	}
	bodies := map[string][]byte{
		"cut short": zero[:len(zero)-1], "a byte left over": with(0, 0, 0), "a bool of 2": with(0, 1, 2),
		"a u16 of 65536": with(2, 1, 0x80, 0x80, 4), "a u64 of 2^64": with(4, 1, append(bytes.Repeat([]byte{0x80}, 9), 2)...),
		"a NaN": with(9, 4, 0, 0, 0xC0, 0x7F), "a list that is too long": with(22, 1, 4, 0, 0, 0, 0),
	}
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		if wire.Unpack(bodies[name], &goldenFields{}) == nil {
			t.Errorf("%s was accepted", name)
		}
		lines = append(lines, goldenLine{Kind: "malformed", Name: name, Frame: hex.EncodeToString(packed.AppendFrame(nil, uint16(wire.FirstGameOpcode), bodies[name]))})
	}
	return lines
}

// The indexes of goldenParts.
const goldenShared, goldenOwn, goldenEvent, goldenMarker = 0, 1, 2, 3

func goldenParts(t *testing.T) []wire.PartInfo {
	fields := goldenFieldsOf(t, goldenPair{})
	return []wire.PartInfo{
		{Name: "Shared", Fields: fields}, {Name: "Own", OwnerOnly: true, Fields: fields},
		{Name: "Event", Event: true, Fields: fields}, {Name: "Marker", Fields: []packed.Field{}},
	}
}

type goldenEntity struct {
	id    uint32
	pose  snapshots.Pose
	parts [4][]byte
	named map[string]any
}

// goldenStream writes random snapshots, and keeps the view that they should lead to.
type goldenStream struct {
	t        *testing.T
	random   *rand.Rand
	parts    []wire.PartInfo
	entities []*goldenEntity
	events   []any
	time     int64
	writer   snapshots.Writer
}

func goldenSnapshots(t *testing.T) (lines []goldenLine) {
	// A crowd in which few move has long skips; a small busy one has every other record.
	for seed, shape := range []struct{ crowd, snapshots, oneIn int }{{6, 40, 1}, {60, 8, 14}} {
		s := &goldenStream{t: t, random: rand.New(rand.NewPCG(uint64(seed), 1)), parts: goldenParts(t)}
		view := wire.View{Parts: s.parts}
		for i := range shape.snapshots {
			frame := s.next(i%25 == 0, shape.crowd, shape.oneIn)
			goldenCheck(t, view.Apply(goldenBody(t, frame)))
			if !slices.EqualFunc(view.Entities, s.entities, func(got *wire.Entity, want *goldenEntity) bool {
				return got.ID == want.id && got.Pose == want.pose && reflect.DeepEqual(got.Components, want.parts[:])
			}) || view.Time != s.time {
				t.Fatalf("seed %d: the view is wrong after snapshot %d", seed, i)
			}
			lines = append(lines, goldenLine{Kind: "snapshot", Frame: hex.EncodeToString(frame), Value: s.expected()})
		}
	}
	return lines
}

func (s *goldenStream) expected() any {
	var entities []any
	for _, e := range s.entities {
		p := e.pose
		entities = append(entities, []any{e.id, p.X, p.Y, p.Z, p.StepX, p.StepY, p.Facing, maps.Clone(e.named)})
	}
	return map[string]any{"time": s.time, "entities": entities, "events": s.events}
}

func (s *goldenStream) chance(oneIn int) bool { return s.random.IntN(oneIn) == 0 }

func (s *goldenStream) around(reach int32) int32 { return s.random.Int32N(2*reach+1) - reach }

// change sets, removes or fires one part.
func (s *goldenStream) change(e *goldenEntity, index int, into *snapshots.Parts) {
	var value any = goldenPair{Count: uint16(s.random.IntN(300))}
	if index == goldenMarker {
		value = struct{}{}
	}
	packed, err := wire.Pack(value)
	goldenCheck(s.t, err)
	switch name := s.parts[index].Name; {
	case index == goldenEvent:
		s.events = append(s.events, []any{e.id, goldenStruct(s.t, value)})
	case e.parts[index] != nil && s.chance(2):
		e.parts[index] = nil
		delete(e.named, name)
		into.Remove(index)
		return
	default:
		e.parts[index], e.named[name] = append([]byte{}, packed...), goldenStruct(s.t, value)
	}
	into.Add(index, packed)
}

func (s *goldenStream) someParts(e *goldenEntity) *snapshots.Parts {
	parts := &snapshots.Parts{}
	for _, index := range []int{goldenShared, goldenEvent, goldenMarker} {
		if s.chance(10) {
			s.change(e, index, parts)
		}
	}
	return parts
}

func (s *goldenStream) next(fresh bool, crowd, oneIn int) []byte {
	s.writer.Reset()
	s.events = []any{}
	millis, enters := s.random.Int64N(300), s.random.IntN(2)
	if fresh {
		s.entities, s.time, millis, enters = nil, 0, 1_800_000_000_000+millis, crowd
	}
	s.time += millis
	var stayed []*goldenEntity
	for i, e := range s.entities {
		if i > 0 && s.chance(2*crowd) {
			s.writer.Leave(i)
		} else {
			stayed = append(stayed, e)
		}
	}
	s.entities = stayed
	for range enters {
		e := &goldenEntity{id: s.random.Uint32() >> s.random.IntN(16), named: map[string]any{}}
		e.pose = snapshots.Pose{X: s.around(5000), Y: s.around(1 << 29), Z: s.around(9), StepX: s.around(20), StepY: s.around(20), Facing: uint8(s.random.Uint32())}
		s.writer.Enter(snapshots.AppendEnter(nil, e.id, &e.pose, s.someParts(e)))
		s.entities = append(s.entities, e)
	}
	if s.chance(3) {
		s.change(s.entities[0], goldenOwn, &s.writer.Own)
	}
	skipped := 0
	for _, e := range stayed {
		record := s.update(e, oneIn)
		if len(record) == 0 {
			skipped++
			continue
		}
		if skipped > 0 {
			s.writer.Updates = snapshots.AppendSkip(s.writer.Updates, skipped)
		}
		s.writer.Updates, skipped = append(s.writer.Updates, record...), 0
	}
	return slices.Concat(s.writer.Finish(fresh, millis))
}

func (s *goldenStream) update(e *goldenEntity, oneIn int) []byte {
	if !s.chance(oneIn) {
		return nil
	}
	to := e.pose
	if !s.chance(4) {
		to.X, to.Y = to.X+to.StepX+s.around(8), to.Y+to.StepY+s.around(8)
	}
	if s.chance(8) {
		to.Z += s.around(100)
	}
	if s.chance(8) {
		to.Facing = uint8(s.random.Uint32())
	}
	return e.pose.AppendUpdate(nil, to.X, to.Y, to.Z, to.Facing, s.someParts(e))
}
