package datagram

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/packed"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is both ends of a link, and a network between them, on a virtual clock.
type rig struct {
	t      failer
	now    Time
	random *rand.Rand
	server Server
	client *Client
	// atServer and atClient are the hosts.
	atServer, atClient end
	address            Address // the client's

	delay, jitter time.Duration
	loss, repeat  float64
	frozen        bool // the connection delivers nothing
	flights       []flight
}

type end struct {
	*rig
	wrote, read, aside []byte
	carrying           []byte // is on the connection, from this end
	carried            int
	sent               []flight
}

type flight struct {
	due      Time
	toServer bool
	address  Address
	bytes    []byte
}

func (e *end) Receive(stream []byte)      { e.read = append(e.read, stream...) }
func (e *end) ReceiveAside(frames []byte) { e.aside = append(e.aside, frames...) }
func (e *end) Offered(string, uint16)     {}

func (e *end) SendDatagram(to *Address, data []byte) {
	if len(data) > MaxSize {
		e.t.Fatalf("a datagram has %d bytes", len(data))
	}
	f := flight{due: e.now, toServer: e == &e.atClient, address: e.address, bytes: bytes.Clone(data)}
	if !f.toServer {
		f.address = *to
	}
	e.sent = append(e.sent, f)
	for copies := 1; copies > 0; copies-- {
		if e.random.Float64() < e.repeat {
			copies++
		}
		if e.random.Float64() >= e.loss {
			f.due, f.bytes = e.now+e.delay+time.Duration(e.random.Int64N(int64(e.jitter)+1)), bytes.Clone(data)
			e.flights = append(e.flights, f)
		}
	}
}

// newRig returns a link whose ends have changed to pieces, and have sent no datagram yet.
func newRig(t failer, seed uint64) *rig {
	r := &rig{t: t, now: time.Hour, random: rand.New(rand.NewPCG(seed, 0)), address: Address{1}}
	r.atServer.rig, r.atClient.rig = r, r
	r.client = NewClient(&r.atClient, true)
	welcome, _ := wire.Append(nil, wire.Welcome{Datagrams: true})
	r.must(r.client.Receive(welcome, r.now))
	if want, _ := wire.Append(nil, datagramapi.UseDatagrams{}); !bytes.Equal(r.client.Flush(nil, r.now, false), want) {
		t.Fatalf("the client did not ask for datagrams")
	}
	r.server.Open(&r.atServer, datagramapi.DatagramOffer{Link: 7}, r.random.Uint64)
	r.must(r.client.Receive(r.server.Flush(nil, r.now, false), r.now))
	r.atClient.read = nil
	return r
}

// upRig returns a link that is on datagrams, over a network that loses none.
func upRig(t failer, delay time.Duration) *rig {
	r := newRig(t, 1)
	r.delay = delay
	r.run(time.Second)
	if !r.server.Up() || !r.client.Up() {
		t.Fatalf("the link has not come up")
	}
	r.atServer.sent, r.atClient.sent = nil, nil
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

const opChat = 0x8000 // any that is urgent

func (r *rig) frame(op wire.Opcode, size int) []byte {
	body := make([]byte, size)
	for i := range body {
		body[i] = byte(r.random.Uint32())
	}
	return packed.AppendFrame(nil, uint16(op), body)
}

func (r *rig) serverWrites(op wire.Opcode, size int) {
	frame := r.frame(op, size)
	r.atServer.wrote = append(r.atServer.wrote, frame...)
	r.server.Write(frame)
}

func (r *rig) clientWrites(op wire.Opcode, size int) {
	frame := r.frame(op, size)
	r.atClient.wrote = append(r.atClient.wrote, frame...)
	r.client.Write(frame)
}

// run flushes an end only when its Next says so, as a host may.
func (r *rig) run(span time.Duration) {
	for until := r.now + span; r.now < until; r.now += time.Millisecond {
		r.flush(false)
		r.deliver()
	}
}

func (r *rig) flush(last bool) {
	for _, side := range []struct {
		*end
		next  func() Time
		flush func([]byte, Time, bool) []byte
	}{{&r.atServer, r.server.Next, r.server.Flush}, {&r.atClient, r.client.Next, r.client.Flush}} {
		if side.next() > r.now && !last {
			continue
		}
		sent, carrying := len(side.sent), len(side.carrying)
		side.carrying = side.flush(side.carrying, r.now, last)
		side.carried += len(side.carrying) - carrying
		if sent = len(side.sent) - sent; sent > 5 || side.next() <= r.now {
			r.t.Fatalf("a flush sent %d datagrams, and the next is due in %v", sent, side.next()-r.now)
		}
	}
}

func (r *rig) deliver() {
	if !r.frozen {
		r.must(r.client.Receive(r.atServer.takeSome(), r.now))
		_, _, err := r.server.Receive(r.atClient.takeSome(), r.now)
		r.must(err)
	}
	r.flights = slices.DeleteFunc(r.flights, func(f flight) bool {
		switch {
		case f.due > r.now:
			return false
		case f.toServer:
			r.server.ReceiveDatagram(&f.address, f.bytes, r.now)
		case f.address == r.address:
			r.client.ReceiveDatagram(f.bytes, r.now)
		}
		return true
	})
}

// takeSome cuts the connection's bytes anywhere.
func (e *end) takeSome() (some []byte) {
	size := len(e.carrying)
	if size > 0 && e.random.IntN(2) == 0 {
		size = e.random.IntN(size)
	}
	some, e.carrying = e.carrying[:size], e.carrying[size:]
	return some
}

func (r *rig) allArrived() bool {
	return bytes.Equal(r.atServer.wrote, r.atClient.read) && bytes.Equal(r.atClient.wrote, r.atServer.read)
}

func (r *rig) expectAllArrived() {
	r.t.Helper()
	if !r.allArrived() {
		r.t.Fatalf("the client has %d of %d bytes and the server %d of %d, or other bytes",
			len(r.atClient.read), len(r.atServer.wrote), len(r.atServer.read), len(r.atClient.wrote))
	}
}
