package datagram

import (
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
)

func TestARequestJustAfterAMoveIsRepeatedAsSoonAsAny(t *testing.T) {
	for after := ms; after < 2*repeatPause; after += ms {
		r := upRig(t, 0)
		r.frozen, r.loss = true, 1
		r.clientWrites(opMove, 6)
		r.run(after)
		r.clientWrites(opChat, 20)
		r.run(firstRepeat)
		r.loss = 0
		r.run(ms)
		r.expectAllArrived()
	}
}

// ride sends a snapshot every 33 ms, and three new regions every 3.2 s. It returns the gaps between snapshots, in order of length.
func (r *rig) ride(rounds int) (gaps []time.Duration) {
	const snapshot, tiles, objects = 250, 6300, 1600 // bytes
	var ends []int
	var last Time
	for round := range rounds {
		if step := round % 97; step < 6 {
			r.serverWrites(opRegion, []int{tiles, objects}[step%2])
		}
		r.serverWrites(wire.OpSnapshot, snapshot)
		ends = append(ends, len(r.atServer.wrote))
		if round%3 == 0 {
			r.clientWrites(opMove, 6)
		}
		for range 33 {
			r.run(ms)
			for ; len(ends) > 0 && ends[0] <= len(r.atClient.read); ends = ends[1:] {
				gaps, last = append(gaps, r.now-last), r.now
			}
		}
	}
	return slices.Sorted(slices.Values(gaps[1:]))
}

// The connection delivers nothing here, as when it has lost a packet itself.
func TestNewRegionsHoldUpFewSnapshots(t *testing.T) {
	const rounds = 2000
	r := upRig(t, 50*ms)
	r.frozen, r.loss = true, 0.05
	gaps := r.ride(rounds)
	if p99 := gaps[len(gaps)*99/100]; p99 > 70*ms || len(gaps) < rounds-10 {
		t.Errorf("%d snapshots came, with a p99 gap of %v", len(gaps), p99)
	}
}

func TestNoSingleLossInABurstWaitsForARoundTrip(t *testing.T) {
	const size = 2 * window
	for lost := range size / maxPayload {
		r := upRig(t, 50*ms)
		r.frozen = true
		r.serverWrites(opRegion, size)
		for len(r.flights) <= lost {
			r.run(ms)
		}
		r.flights = slices.Delete(r.flights, lost, lost+1)
		r.run(99 * ms)
		r.expectAllArrived()
	}
}

// Such a client has no moves for its acknowledgements to ride on, so it sends few.
func TestAClientThatStandsKeepsItsDatagramsThroughLoss(t *testing.T) {
	r := upRig(t, 50*ms)
	r.loss = 0.05
	for round := range 6000 {
		r.serverWrites(wire.OpSnapshot, 80)
		r.run(100 * ms)
		if !r.server.Up() {
			t.Fatalf("the link fell back in round %d", round)
		}
	}
}
