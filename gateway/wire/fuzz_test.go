package wire_test

import (
	"bytes"
	"testing"

	"github.com/tickhold/tickhold/gateway/wire"
)

// fuzzedFields has each kind of field that can be packed.
type fuzzedFields struct {
	Flag   bool
	Small  int8
	Counts [3]uint16
	Deltas [2]struct {
		Short int16
		Wide  int32
	}
	ID    uint32
	Time  int64
	Mask  uint64
	Speed float32
	Ratio float64
	Name  [8]byte `wire:"text"`
}

func FuzzWhatUnpacksIsStableAndNoPrefixOfItUnpacks(f *testing.F) {
	for _, seed := range []fuzzedFields{{}, {Flag: true, Small: -1, Counts: [3]uint16{1, 0, 65535}, Time: -1 << 63, Mask: 1<<64 - 1, Ratio: 0.5, Name: [8]byte{'a'}}} {
		data, _ := wire.Pack(seed)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second fuzzedFields
		if wire.Unpack(data, &first) != nil {
			return
		}
		if wire.Unpack(data[:len(data)-1], &second) == nil {
			t.Fatal("it unpacks without its last byte too")
		}
		packed, _ := wire.Pack(first)
		err := wire.Unpack(packed, &second)
		again, _ := wire.Pack(second)
		first.Name, second.Name = [8]byte{}, [8]byte{} // text ends at its first zero
		if err != nil || first != second || !bytes.Equal(packed, again) || len(packed) > len(data) {
			t.Fatalf("%+v was packed as %x, and came back as %+v, %v", first, packed, second, err)
		}
	})
}
