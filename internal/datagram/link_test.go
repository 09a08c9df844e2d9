package datagram

import (
	"bytes"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
)

const ms = time.Millisecond

func TestBothStreamsArriveWholeOverAnyNetwork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t, rapid.Uint64().Draw(t, "seed"))
		sizes := rapid.OneOf(rapid.IntRange(0, 100), rapid.IntRange(0, 6000), rapid.IntRange(0, 70_000))
		ops := rapid.SampledFrom([]wire.Opcode{wire.OpSnapshot, opChat})
		shares := rapid.SampledFrom([]float64{0, 0.05, 0.3, 1})
		t.Repeat(map[string]func(*rapid.T){
			"the server writes": func(t *rapid.T) { r.serverWrites(ops.Draw(t, "op"), sizes.Draw(t, "size")) },
			"the client writes": func(t *rapid.T) { r.clientWrites(ops.Draw(t, "op"), sizes.Draw(t, "size")) },
			"a moment passes":   func(t *rapid.T) { r.run(time.Duration(rapid.IntRange(1, 40).Draw(t, "ms")) * ms) },
			"a while passes":    func(t *rapid.T) { r.run(time.Duration(rapid.IntRange(100, 1200).Draw(t, "ms")) * ms) },
			"the network changes": func(t *rapid.T) {
				r.loss, r.repeat = shares.Draw(t, "loss"), shares.Draw(t, "repeat")/2
				r.delay, r.jitter = time.Duration(rapid.IntRange(0, 300).Draw(t, "delay"))*ms, time.Duration(rapid.IntRange(0, 200).Draw(t, "jitter"))*ms
			},
			"the connection stalls or goes on": func(*rapid.T) { r.frozen = !r.frozen },
			"the address changes":              func(*rapid.T) { r.address[0]++ },
			"": func(t *rapid.T) {
				if !bytes.HasPrefix(r.atServer.wrote, r.atClient.read) || !bytes.HasPrefix(r.atClient.wrote, r.atServer.read) {
					t.Fatal("an end has read what the other did not write")
				}
				if early := max(len(r.server.in.early), len(r.client.in.early)); early > maxEarly {
					t.Fatalf("%d spans are kept", early)
				}
			},
		})
		r.frozen = false
		if rapid.Bool().Draw(t, "closes") {
			r.flush(true)
			r.loss, r.flights = 1, nil
			r.run(100 * ms)
		} else {
			r.run(3 * time.Second)
		}
		r.expectAllArrived()
	})
}

// play sends a snapshot and a move ten times a second, the move that much later.
func (r *rig) play(rounds int, phase time.Duration) {
	for range rounds {
		r.serverWrites(wire.OpSnapshot, 80)
		r.run(phase)
		r.clientWrites(opMove, 6)
		r.run(100*ms - phase)
	}
}

func TestSteadyPlayCostsOneDatagramForEachMoveAndSnapshot(t *testing.T) {
	for phase := ms; phase < 100*ms; phase += 7 * ms {
		r := upRig(t, 2*ms)
		r.play(20, phase)
		if s, c := &r.atServer, &r.atClient; len(s.sent) != 20 || len(c.sent) != 20 || s.carried+c.carried > 0 {
			t.Errorf("at a phase of %v there were %d and %d datagrams, and %d bytes on the connection", phase, len(s.sent), len(c.sent), s.carried+c.carried)
		}
		r.run(time.Second)
		r.expectAllArrived()
		if r.server.Next() != Never || r.client.Next() != Never {
			t.Error("a link with nothing to do has a deadline")
		}
	}
}

func TestALostSnapshotComesWithTheNext(t *testing.T) {
	r := upRig(t, 50*ms)
	r.frozen, r.loss = true, 1
	r.serverWrites(wire.OpSnapshot, 500)
	r.run(33 * ms)
	r.loss = 0
	r.serverWrites(wire.OpSnapshot, 500)
	r.run(51 * ms)
	r.expectAllArrived()
}

func TestAQuietLinkRepeatsWhatWasLost(t *testing.T) {
	for op, within := range map[wire.Opcode]time.Duration{opChat: firstRepeat, opMove: slowRepeat} {
		r := upRig(t, 0)
		r.frozen, r.loss = true, 1
		r.clientWrites(op, 20)
		r.run(within)
		if r.allArrived() || len(r.atClient.sent) != 1 {
			t.Errorf("%v was sent %d times before its timer", op, len(r.atClient.sent))
		}
		r.loss = 0
		r.run(ms)
		r.expectAllArrived()
	}
}

func TestWhatDoesNotFitGoesOverTheConnectionAndDatagramsCatchUpToo(t *testing.T) {
	r := upRig(t, 10*ms)
	r.frozen, r.loss = true, 0.1
	r.serverWrites(opChat, 50_000)
	r.run(ms)
	if r.atServer.carried < 50_000 || r.server.Backlog() < 50_000-reach {
		t.Errorf("the connection has %d bytes, and the backlog is %d", r.atServer.carried, r.server.Backlog())
	}
	r.run(3 * time.Second)
	r.expectAllArrived()
	if r.server.Backlog() != 0 || cap(r.server.out.bytes) > keptBuffer {
		t.Errorf("the backlog is still %d, in a buffer of %d", r.server.Backlog(), cap(r.server.out.bytes))
	}
}

func TestTheConnectionTakesOverWhileDatagramsAreBlocked(t *testing.T) {
	r := upRig(t, 5*ms)
	r.loss = 1
	r.play(7, 50*ms)
	r.expectAllArrived()
	if r.server.Up() || r.client.Up() {
		t.Fatal("a blocked link is up")
	}
	r.play(600, 50*ms)
	r.atServer.sent, r.atClient.sent = nil, nil
	r.play(100, 50*ms)
	if knocks := len(r.atClient.sent); knocks != 1 || len(r.atServer.sent) > 100 {
		t.Errorf("in 10 s the client sent %d datagrams, and the server %d", knocks, len(r.atServer.sent))
	}
	r.loss = 0
	r.play(101, 50*ms)
	if !r.server.Up() || !r.client.Up() {
		t.Error("the link has not come up again")
	}
}

func TestALinkThatKeepsStallingIsTriedEverMoreRarely(t *testing.T) {
	r := upRig(t, 5*ms)
	stalls := 0
	for range 3000 {
		wasUp := r.server.Up()
		r.loss = 0
		if wasUp {
			r.loss = 1
		}
		r.play(1, 50*ms)
		if wasUp && !r.server.Up() {
			stalls++
		}
	}
	if stalls < 5 || stalls > 11 {
		t.Errorf("it stalled %d times in five minutes", stalls)
	}
}

func TestAClientThatMovesIsFollowedWithNoHelpFromTheConnection(t *testing.T) {
	r := upRig(t, 5*ms)
	r.address = Address{2}
	r.play(3, 50*ms)
	r.expectAllArrived()
	if !r.server.Up() || r.atServer.carried > 0 {
		t.Errorf("the connection carried %d bytes", r.atServer.carried)
	}
}

func TestAnAssetOvertakesAStreamThatIsHeldUp(t *testing.T) {
	r := upRig(t, 0)
	r.loss = 1
	header, _ := wire.Append(nil, requestapi.AnswerHeader{ID: 3})
	asset, _ := wire.Append(header, wire.Asset{Name: "big", Data: make([]byte, 32<<10)})
	r.serverWrites(wire.OpSnapshot, 10)
	r.server.Write(asset)
	r.run(100 * ms)
	if !bytes.Equal(r.atClient.aside, asset) || len(r.atClient.read) > 0 || r.server.out.end() > 20 {
		t.Errorf("%d bytes came aside, and the stream has %d", len(r.atClient.aside), r.server.out.end())
	}
}

func TestAProbeIsAnsweredOverTheConnection(t *testing.T) {
	r := upRig(t, 0)
	r.server.Probe()
	r.run(50 * ms)
	if r.atClient.carried == 0 || len(r.atClient.sent)+len(r.atServer.sent) > 0 {
		t.Error("the client did not answer, or used datagrams")
	}
}

func TestALinkThatHasUsedEveryNumberKeepsToTheConnection(t *testing.T) {
	r := upRig(t, 0)
	r.server.number = math.MaxUint32 - 3
	r.play(50, 50*ms)
	r.run(time.Second)
	r.expectAllArrived()
	if len(r.atServer.sent) != 3 || r.server.Up() {
		t.Errorf("the server sent %d datagrams with three numbers left", len(r.atServer.sent))
	}
}

func TestAClientPassesPlainFramesThroughIfEitherSideDeclines(t *testing.T) {
	for _, offers := range []bool{false, true} {
		var host end
		c := NewClient(&host, !offers)
		stream, _ := wire.Append(nil, wire.Welcome{Datagrams: offers})
		stream, _ = wire.Append(stream, wire.Probe{})
		for i := range stream {
			if err := c.Receive(stream[i:i+1], 0); err != nil {
				t.Fatal(err)
			}
		}
		c.Write([]byte("frames"))
		if out := c.Flush(nil, 0, false); !bytes.Equal(host.read, stream) || string(out) != "frames" || c.Probe() {
			t.Errorf("it read %q and wrote %q", host.read, out)
		}
	}
}

type wired struct {
	deliver func([]byte)
	read    int
}

func (w *wired) Receive(stream []byte)                { w.read += len(stream) }
func (w *wired) SendDatagram(_ *Address, data []byte) { w.deliver(data) }

// exchange returns one move and one snapshot, with no network between the ends.
func exchange(t failer) (step func(), read *int) {
	r := upRig(t, 0)
	toClient := &wired{deliver: func(data []byte) { r.client.ReceiveDatagram(data, r.now) }}
	r.server.host = toClient
	r.client.host = &wired{deliver: func(data []byte) { r.server.ReceiveDatagram(&r.address, data, r.now) }}
	move, snapshot, buffer := r.frame(opMove, 6), r.frame(wire.OpSnapshot, 75), make([]byte, 0, MaxSize)
	return func() {
		r.now += 100 * ms
		r.client.Write(move)
		r.client.Flush(buffer, r.now, false)
		r.server.Write(snapshot)
		r.server.Flush(buffer, r.now, false)
	}, &toClient.read
}

func TestSteadyPlayAllocatesNothing(t *testing.T) {
	step, read := exchange(t)
	if allocations := testing.AllocsPerRun(1, func() {
		for range 100 {
			step()
		}
	}); allocations > 0 || *read != 200*9 {
		t.Errorf("%v allocations, and %d bytes of moves", allocations, *read)
	}
}

func BenchmarkMoveAndSnapshotAtBothEnds(b *testing.B) {
	step, _ := exchange(b)
	for b.Loop() {
		step()
	}
}

func TestALineThatHasLostADatagramGetsEachSnapshotTwiceForAWhile(t *testing.T) {
	r := upRig(t, 50*ms)
	r.loss = 1
	r.play(1, 50*ms)
	r.loss = 0
	r.play(5, 50*ms)
	r.run(time.Second)

	r.frozen, r.loss = true, 1
	r.serverWrites(wire.OpSnapshot, 500)
	r.run(ms)
	r.loss = 0
	r.run(copyPause + 50*ms)
	r.expectAllArrived()

	r.play(100, 50*ms)
	r.atServer.sent = nil
	r.play(10, 50*ms)
	if len(r.atServer.sent) != 10 {
		t.Errorf("long after the loss, ten snapshots took %d datagrams", len(r.atServer.sent))
	}
}
