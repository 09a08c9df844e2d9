package sessions

import (
	"net"
	"strconv"

	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/owner"
)

// DatagramLink is a [Link] that can also carry datagrams. Its methods are called within those of its [Conn].
type DatagramLink interface {
	Link
	// OpenDatagrams returns the port, and the id whose datagrams are to go to [Conn.ReceiveDatagram].
	OpenDatagrams() (port uint16, id uint32)
	// SendDatagram does not keep data, and may lose it.
	SendDatagram(to *datagram.Address, data []byte)
	// WakeAt asks for a call of [Conn.Wake] at a time, in place of any earlier wish.
	WakeAt(at owner.Time)
}

// datagrams is a connection's second carrier. It lies below the stream, so sessions know nothing of it.
type datagrams struct {
	conn          *Conn
	transport     DatagramLink
	now           owner.Time // of the bytes that are being read
	link          datagram.Server
	counted       bool       // among the links that are up
	ended         bool       // by the last flush, after which a transport reads no more either
	heard, probed owner.Time // on the connection itself
}

// Receive implements [datagram.Host].
func (d *datagrams) Receive(stream []byte) { d.conn.receiveStream(stream, d.now) }

// SendDatagram implements [datagram.Host].
func (d *datagrams) SendDatagram(to *datagram.Address, data []byte) {
	d.transport.SendDatagram(to, data)
}

// useDatagrams follows the client's last plain frame.
func (c *Conn) useDatagrams() {
	g := c.gateway
	transport, able := c.link.(DatagramLink)
	if !able || g.Settings.UDPListen == "" || c.datagrams != nil || c.released {
		c.broke("UseDatagrams may come once, and only if Welcome has datagrams.")
		return
	}
	var offer datagramapi.DatagramOffer
	offer.Port, offer.Link = transport.OpenDatagrams()
	if host, port, err := net.SplitHostPort(g.PublicUDP()); err == nil {
		number, _ := strconv.ParseUint(port, 10, 16) // the config's check has read it
		offer.Host, offer.Port = host, uint16(number)
	}
	c.datagrams = &datagrams{conn: c, transport: transport, heard: c.heard}
	c.datagrams.link.Open(c.datagrams, offer, g.Nonce)
	c.Wake()
}

func (d *datagrams) receivePieces(data []byte, now owner.Time) {
	c := d.conn
	d.now = now
	whole, idle, err := d.link.Receive(data, datagram.Time(now))
	if err != nil {
		c.broke("The connection could not be read: %v.", err)
	}
	if whole > 0 {
		d.heard = now
	}
	c.Tolerate(idle)
	d.schedule(now)
}

// ReceiveDatagram overwrites a datagram that names this connection's id, and says whether it was the client's and new.
func (c *Conn) ReceiveDatagram(from *datagram.Address, data []byte, now owner.Time) (accepted bool) {
	d := c.datagrams
	if c.released || d == nil || d.ended {
		return false
	}
	d.now = now
	if !d.link.ReceiveDatagram(from, data, datagram.Time(now)) {
		return false
	}
	d.schedule(now)
	return true
}

// OnDatagrams says whether datagrams carry what the client is sent.
func (c *Conn) OnDatagrams() bool { return c.datagrams != nil && c.datagrams.link.Up() }

// Written returns how many bytes have been flushed since the offer of datagrams.
func (c *Conn) Written() uint64 {
	if c.datagrams == nil {
		return 0
	}
	return c.datagrams.link.Written()
}

// flush replaces the frames in dst[start:] with what the connection is to carry.
func (d *datagrams) flush(dst []byte, start int, last bool) []byte {
	now := d.conn.gateway.Clock.Now()
	wasUp := d.link.Up()
	d.ended = last
	d.link.Write(dst[start:])
	dst = d.link.Flush(dst[:start], datagram.Time(now), last)
	if wasUp && !d.link.Up() && !last {
		d.conn.gateway.Stats.DatagramFallbacks.Add(1)
	}
	d.schedule(now)
	return dst
}

func (d *datagrams) schedule(now owner.Time) {
	d.count(d.link.Up())
	if next := owner.Time(d.link.Next()); next <= now {
		d.conn.Wake()
	} else {
		d.transport.WakeAt(next)
	}
}

func (d *datagrams) count(up bool) {
	switch links := &d.conn.gateway.Stats.DatagramLinks; {
	case up == d.counted:
		return
	case up:
		links.Add(1)
	default:
		links.Add(-1)
	}
	d.counted = up
}

// check probes the connection, which datagrams leave silent. Without it the session could not fall back.
func (d *datagrams) check(now owner.Time) {
	switch silent, settings := now.Sub(d.heard), d.conn.gateway.Limits(); {
	case silent >= settings.IdleTimeout.Duration:
		d.conn.Cut()
	case silent >= settings.PingInterval.Duration && d.probed <= d.heard:
		d.probed = now
		d.link.Probe()
		d.conn.Wake()
	}
}

// withUnacknowledged adds to a transport's backlog. Bytes that the connection carries too are in both, and count once.
func (c *Conn) withUnacknowledged(backlog int) int {
	if c.datagrams == nil {
		return backlog
	}
	return max(backlog, c.datagrams.link.Backlog())
}
