package datagram

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/packed"
)

// sealed returns what a modified client could send.
func (r *rig) sealed(body []byte) []byte {
	r.client.number++
	header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, r.client.id), r.client.number)
	return r.client.sealing.close(append(header, body...))
}

func spanBody(acked, offset uint64, data []byte) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint([]byte{kindStream}, acked), offset), data...)
}

func TestForgedCutAndReplayedDatagramsHaveNoEffect(t *testing.T) {
	r := upRig(t, 0)
	r.play(100, 50*ms)
	r.run(time.Second)
	var bad [][]byte
	for _, f := range slices.Concat(r.atClient.sent, r.atServer.sent) {
		bad = append(bad, f.bytes) // replayed, or turned back on its sender
	}
	fresh := r.sealed(spanBody(0, r.server.in.received, []byte("hello")))
	for i := range 8 * len(fresh) {
		flipped := bytes.Clone(fresh)
		flipped[i/8] ^= 1 << (i % 8)
		bad = append(bad, flipped, fresh[:i/8])
	}
	bad = append(bad, append(bytes.Clone(fresh), 0), r.sealed(spanBody(0, r.server.in.received, make([]byte, MaxSize))))
	for _, data := range bad {
		if r.server.ReceiveDatagram(&Address{9}, bytes.Clone(data), r.now) || r.server.Next() != Never {
			t.Fatalf("%x had an effect", data)
		}
	}
	r.expectAllArrived()
	if !r.server.ReceiveDatagram(&r.address, fresh, r.now) || !bytes.HasSuffix(r.atServer.read, []byte("hello")) {
		t.Error("the forgeries spoilt the real one")
	}
}

func TestAnAddressThatDoesNotEchoGetsOnlyAFewChallenges(t *testing.T) {
	r := upRig(t, 0)
	victim := Address{9}
	for range 1000 {
		r.serverWrites(wire.OpSnapshot, 10)
		r.server.ReceiveDatagram(&victim, r.sealed([]byte{kindKnock, 0, 0, 0, 0, 0, 0, 0, 0}), r.now)
		r.server.ReceiveDatagram(&victim, r.sealed(binary.LittleEndian.AppendUint64([]byte{kindEcho}, r.random.Uint64())), r.now)
		// Even the right echo counts only from the address that was challenged.
		r.server.ReceiveDatagram(&Address{8}, r.sealed(binary.LittleEndian.AppendUint64([]byte{kindEcho}, r.server.challenge)), r.now)
		r.run(ms)
	}
	strays := slices.DeleteFunc(r.atServer.sent, func(f flight) bool { return f.address == r.address })
	if len(strays) != 20 || slices.ContainsFunc(strays, func(f flight) bool { return len(f.bytes) != headerSize+9+tagSize }) {
		t.Errorf("%d datagrams went to other addresses in a second", len(strays))
	}
	r.expectAllArrived()
}

func TestAModifiedClientCannotFillTheServersMemory(t *testing.T) {
	r := upRig(t, 0)
	for offset := uint64(200_000); offset > 0; offset -= 100 {
		r.server.ReceiveDatagram(&r.address, r.sealed(spanBody(0, offset, make([]byte, maxPayload))), r.now)
	}
	if early := r.server.in.early; len(early) != maxEarly || early[0].offset != 100 {
		t.Errorf("it keeps %d spans", len(early))
	}
	if r.server.ReceiveDatagram(&r.address, r.sealed(spanBody(1, 0, nil)), r.now) {
		t.Error("it took an acknowledgement of what it has not sent")
	}
}

// A slow line looks the same, and the repeats would crowd out its connection.
func TestAcknowledgementsThatTrickleDoNotKeepTheRepeatsGoing(t *testing.T) {
	r := upRig(t, 0)
	r.loss = 1
	r.serverWrites(opChat, 60_000)
	for acked := range uint64(100) {
		r.run(100 * ms)
		r.server.ReceiveDatagram(&r.address, r.sealed(spanBody(acked+1, 0, nil)), r.now)
	}
	if sent := len(r.atServer.sent); r.server.Up() || sent > 1000 {
		t.Errorf("60,000 bytes have taken %d datagrams in 10 s", sent)
	}
	r.expectAllArrived()
}

func TestASmallAcknowledgementDoesNotMoveALargeBacklog(t *testing.T) {
	var out outgoing
	out.write(make([]byte, 1<<20), false)
	second := &out.bytes[1]
	out.acknowledge(1, 0)
	if &out.bytes[0] != second {
		t.Error("it has moved")
	}
	out.acknowledge(1<<20-1, 0)
	out.acknowledge(1<<20, 0)
	if out.bytes != nil {
		t.Error("its buffer is kept")
	}
}

func TestABadPieceIsAnError(t *testing.T) {
	piece := func(kind uint16, body ...byte) []byte { return packed.AppendFrame(nil, kind, body) }
	for name, data := range map[string][]byte{
		"empty":      piece(pieceStream, 0),
		"past a gap": piece(pieceStream, 1, 'a'),
		"repeated":   slices.Concat(piece(pieceStream, 0, 'a'), piece(pieceStream, 0, 'a')),
		"aside":      piece(pieceAside, 0, 5, 0),
		"too long":   binary.AppendUvarint(nil, maxPiece+1),
	} {
		r := upRig(t, 0)
		if _, _, err := r.server.Receive(data, r.now); err == nil {
			t.Errorf("a piece that is %s was taken", name)
		}
	}
}

// FuzzLink reads its input as frames, each of which is one thing that reaches an end. Some are sealed first, as a modified peer would.
func FuzzLink(f *testing.F) {
	step := func(what uint16, body ...byte) []byte { return packed.AppendFrame(nil, what, body) }
	f.Add(slices.Concat(step(0, kindUrgent, 0, 3, 'd'), step(0, kindStream, 5, 0, 'a', 'b', 'c'), step(5, 200), step(0, kindKnock, 0, 0, 0, 0, 0, 0, 0, 0)))
	f.Add(slices.Concat(step(2, step(pieceStream, 0, 'a')...), step(3, step(pieceAside, 'a')...), step(1, 7, 0, 0, 0), step(4, kindStream, 0, 9, 'x')))
	f.Fuzz(func(t *testing.T, script []byte) {
		r := newRig(t, 1)
		r.run(5 * ms)
		r.frozen, r.loss = true, 1
		for {
			next, size, _ := wire.CutFrame(script, len(script))
			if size == 0 {
				return
			}
			script = script[size:]
			body := bytes.Clone(next.Body)
			switch next.Op % 6 {
			case 0:
				r.server.ReceiveDatagram(&Address{byte(next.Op >> 8)}, r.sealed(body), r.now)
			case 1:
				if r.server.ReceiveDatagram(&r.address, body, r.now) || r.client.ReceiveDatagram(body, r.now) {
					t.Fatal("a datagram with no seal was taken")
				}
			case 2:
				_, _, _ = r.server.Receive(body, r.now)
			case 3:
				_ = r.client.Receive(body, r.now)
			case 4:
				r.server.number++
				header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, r.server.id), r.server.number)
				r.client.ReceiveDatagram(r.server.sealing.close(append(header, body...)), r.now)
			case 5:
				r.serverWrites(opChat, min(40*len(body), 8000))
				r.clientWrites(opChat, len(body))
				r.now += time.Duration(next.Op>>8) * ms
			}
			r.flush(false)
			if max(len(r.server.in.early), len(r.client.in.early)) > maxEarly || len(r.server.partial) > maxPiece+16 {
				t.Fatal("an end keeps too much")
			}
		}
	})
}
