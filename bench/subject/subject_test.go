//go:build linux

package main

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/packed"
)

func TestAMoveIsEncodedAsTheClientDoes(t *testing.T) {
	var moves moveEncoder
	for _, move := range []wire.Move{{Epoch: 3, X: 45_000, Y: 1}, {Y: 70}} {
		want, err := wire.Append(nil, move)
		if got := moves.encode(move); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%+v is %x, want %x (%v)", move, got, want, err)
		}
	}
}

func TestEachSnapshotCountsOnceHoweverTheStreamIsCut(t *testing.T) {
	snapshot := packed.AppendFrame(nil, uint16(wire.OpSnapshot), make([]byte, 200))
	probe, _ := wire.Append(nil, wire.Probe{})
	ping, _ := wire.Append(nil, wire.Ping{})
	stream := slices.Concat(snapshot, probe, snapshot)
	for size := 1; size <= len(stream); size++ {
		pl := player{entered: true}
		pl.start(0)
		for part := range slices.Chunk(stream, size) {
			pl.Receive(part)
		}
		if pl.snapshots != 2 || pl.fault != nil || !bytes.Equal(pl.out, ping) {
			t.Fatalf("in parts of %d: %d snapshots, the answer %x and the fault %v", size, pl.snapshots, pl.out, pl.fault)
		}
	}
}

func TestARunFailsUnlessDatagramsCarriedIt(t *testing.T) {
	all, most, half, none := [2]int{0, 100}, [2]int{4, 96}, [2]int{50, 50}, [2]int{1, 0}
	for _, c := range []struct {
		moves, snapshots [2]int
		passes           bool
	}{{all, all, true}, {most, most, true}, {half, all, false}, {all, half, false}, {none, all, false}, {all, none, false}} {
		err := checkCarriers([]player{
			{link: &link{movesBy: all, snapshotsBy: all}},
			{link: &link{movesBy: c.moves, snapshotsBy: c.snapshots}},
		})
		if (err == nil) != c.passes {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
