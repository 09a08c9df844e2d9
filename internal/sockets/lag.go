package sockets

import (
	"math/rand/v2"
	"time"

	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/lag"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/settings"
)

// Lag is added between a link and the gateway, once TLS and WebSocket have been taken
// off. So the socket is still the client's own, with its address and its limits.

// lagging is a loop's state for lag that is added on purpose. Only the event loop touches it, the timer's channel apart.
type lagging struct {
	network      lag.Network
	arrivalTimer *time.Timer
	nextArrival  owner.Time
}

// lagged is a link's datagrams that are on their way, and its source of delays.
type lagged struct {
	in, out lag.Datagrams
	random  *rand.Rand
}

func (l *lagging) prepareLag(on *settings.Gateway) {
	l.network = lag.Network{RoundTrip: on.Lag.Duration, Jitter: on.Jitter.Duration, Loss: on.Loss}
	l.arrivalTimer, l.nextArrival = time.NewTimer(time.Hour), owner.Never
	l.arrivalTimer.Stop()
}

func (k *link) addLag() {
	if l := k.loop; l.network != (lag.Network{}) {
		k.lagged = &lagged{random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))}
		k.line = lag.NewLine(k.conn, l.network, l.gateway.Clock, k.lagged.random)
	}
}

// awaitArrival has the loop woken when the link's line next has something to deliver.
func (k *link) awaitArrival() {
	l := k.loop
	if next := min(k.line.Next(), k.lagged.in.Next(), k.lagged.out.Next()); next < l.nextArrival {
		l.nextArrival = next
		l.arrivalTimer.Reset(next.Sub(l.gateway.Clock.Now()))
	}
}

// deliverLagged goes backwards, as sweep does. A shutdown does not wait for the lag.
func (l *loop) deliverLagged() {
	by := l.gateway.Clock.Now()
	if l.shuttingDown {
		by = owner.Never
	}
	l.nextArrival = owner.Never
	for i := len(l.links) - 1; i >= 0; i-- {
		if k := l.links[i]; k.line != nil && k.closeBy == 0 {
			k.guard(func() { k.deliverLagged(by) })
		}
	}
	l.writeDatagrams()
}

func (k *link) deliverLagged(by owner.Time) {
	k.lagged.out.Deliver(by, k.loop.sendDatagram)
	k.lagged.in.Deliver(by, func(from *datagram.Address, data []byte) {
		k.conn.ReceiveDatagram(from, data, k.loop.gateway.Clock.Now())
	})
	buffer, last := k.line.Deliver(k.loop.buffer[:headerRoom], by)
	k.loop.buffer = buffer
	if len(buffer) > headerRoom || last {
		k.send(buffer, last)
	}
	k.awaitArrival()
}

// backlog returns how many bytes the gateway has flushed that count as unsent.
func (k *link) backlog() int {
	if k.line == nil {
		return k.socket.OutboundBuffered()
	}
	return k.socket.OutboundBuffered() + k.line.Backlog()
}
