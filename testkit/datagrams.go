package testkit

import (
	"math/rand/v2"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/lag"
	"github.com/tickhold/tickhold/internal/owner"
)

// datagrams is a player's UDP, across its connections. The connection beside it has no delay.
type datagrams struct {
	player  *Player
	network lag.Network
	repeat  float64 // the share that come twice
	address datagram.Address
	random  *rand.Rand
	task    *owner.Task

	// The rest starts afresh with each connection.
	link               *datagram.Client
	toServer, toClient lag.Datagrams
	wakeAt             owner.Time // the server's wish, by the realm's clock
	partial, aside     []byte
}

// SetDatagrams has the player use UDP over a network, from its next connection on if it does not yet. A Loss of 1 blocks it.
func (p playerEngine) SetDatagrams(over Lag, repeat float64) {
	if r := p.realm; p.udp == nil {
		r.lagged++
		p.udp = &datagrams{player: p.Player, random: rand.New(rand.NewPCG(r.Options.Seed, r.lagged))}
		p.udp.task = r.agenda.Add("datagrams", p.udp)
	}
	p.udp.network, p.udp.repeat = lag.Network(over), repeat
}

// ChangeAddress has its datagrams come from another address. Those for the old one are lost.
func (p playerEngine) ChangeAddress() { p.udp.address[0]++ }

// OnDatagrams says whether the server is sending it datagrams.
func (p playerEngine) OnDatagrams() bool { return p.conn != nil && p.conn.OnDatagrams() }

// HasAll says that no datagram with news for it is lost or on its way.
func (p playerEngine) HasAll() bool {
	return !p.udp.inUse() || p.udp.link.Received() == p.conn.Written()
}

func (d *datagrams) inUse() bool { return d != nil && d.link != nil && d.player.conn != nil }

func (d *datagrams) connect() {
	d.link, d.wakeAt = datagram.NewClient(d, true), owner.Never
	d.toServer, d.toClient, d.partial, d.aside = lag.Datagrams{}, lag.Datagrams{}, nil, nil
}

func (d *datagrams) now() owner.Time { return d.player.realm.Clock.Now() }

func (d *datagrams) send(way *lag.Datagrams, address *datagram.Address, data []byte) {
	way.Put(address, data, d.now(), d.network, d.random)
	if d.random.Float64() < d.repeat {
		way.Put(address, data, d.now(), d.network, d.random)
	}
}

// OpenDatagrams implements [sessions.DatagramLink], as the next two do.
func (l *link) OpenDatagrams() (port uint16, id uint32) { return 0, 1 }

func (l *link) SendDatagram(to *datagram.Address, data []byte) { l.udp.send(&l.udp.toClient, to, data) }

func (l *link) WakeAt(at owner.Time) { l.udp.wakeAt = l.process.clock.when(at) }

// SendDatagram implements [datagram.ClientHost], as the next three do.
func (d *datagrams) SendDatagram(_ *datagram.Address, data []byte) {
	d.send(&d.toServer, &d.address, data)
}

func (d *datagrams) Offered(string, uint16) {}

func (d *datagrams) ReceiveAside(frames []byte) { d.aside = append(d.aside, frames...) }

// Receive passes on whole frames, which the checks of the stream need.
func (d *datagrams) Receive(stream []byte) {
	d.partial = append(d.partial, stream...)
	for {
		_, size, _ := wire.CutFrame(d.partial, wire.MaxServerFrame)
		if size == 0 {
			return
		}
		d.player.unread, d.partial = append(d.player.unread, d.partial[:size]...), d.partial[size:]
	}
}

func (d *datagrams) write(frames []byte) {
	d.link.Write(frames)
	d.flushClient()
}

func (d *datagrams) flushClient() {
	if pieces := d.link.Flush(nil, datagram.Time(d.now()), false); len(pieces) > 0 {
		d.player.conn.Receive(pieces)
	}
	d.task.WakeAt(d.next())
}

// flushServer also delivers the datagrams that take no time.
func (d *datagrams) flushServer(backlog int) (last bool) {
	pieces, last := d.player.conn.Flush(nil, backlog)
	if err := d.link.Receive(pieces, datagram.Time(d.now())); err != nil {
		d.player.realm.t.Fatalf("a player could not read its connection: %v", err)
	}
	d.reachClient()
	d.task.WakeAt(d.next())
	return last
}

func (d *datagrams) reachClient() {
	d.toClient.Deliver(d.now(), func(to *datagram.Address, data []byte) {
		if *to == d.address {
			d.link.ReceiveDatagram(data, datagram.Time(d.now()))
		}
	})
	aside := d.aside
	d.aside = nil
	if err := engine.Of(d.player.State).ReceiveAside(aside); err != nil {
		d.player.realm.t.Fatalf("a player could not read an asset: %v", err)
	}
}

func (d *datagrams) next() owner.Time {
	if !d.inUse() {
		return owner.Never
	}
	return max(d.now(), min(d.wakeAt, owner.Time(d.link.Next()), d.toServer.Next(), d.toClient.Next()))
}

func (d *datagrams) Step(now owner.Time) owner.Time {
	if !d.inUse() {
		return owner.Never
	}
	p := d.player
	d.flushClient()
	d.toServer.Deliver(now, func(from *datagram.Address, data []byte) { p.conn.ReceiveDatagram(from, data, p.process.clock.Now()) })
	if d.wakeAt <= now {
		d.wakeAt = owner.Never
		p.conn.Wake()
	}
	d.reachClient()
	p.read(false)
	return d.next()
}
