package sockets

import (
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/settings"
)

func withUDP(g *settings.Gateway) { g.UDPListen = "127.0.0.1:0" }

// onDatagrams returns a client that has logged in, once both directions have come up.
func (r *rig) onDatagrams(address string) *client.Client {
	c, err := client.Dial(r.t.Context(), address, client.Options{TLS: r.trust})
	must(r.t, err)
	r.t.Cleanup(c.Close)
	_, err = c.GuestLogin(r.t.Context(), "")
	must(r.t, err)
	r.eventually("datagrams are on", func() bool { return c.OnDatagrams() && r.gateway.Stats.DatagramLinks.Load() > 0 })
	return c
}

func TestEveryKindOfConnectionGetsDatagrams(t *testing.T) {
	onBoth(t, func(t *testing.T, webSocket bool) {
		t.Parallel()
		r := newRig(t, withUDP)
		schemes := map[bool][2]string{true: {"ws://" + r.Addr(), "wss://" + r.Addr()}, false: {"tcp://" + r.TCPAddr(), "tls://" + r.TCPAddr()}}[webSocket]
		address := schemes[0]
		if r.trust != nil {
			address = schemes[1]
		}
		_, _, err := r.onDatagrams(address).Ping(t.Context())
		must(t, err)
	})
}

// The client's socket takes datagrams only from where it sent its own, as a router does.
func TestAPortOnEveryAddressAnswersFromTheOneThatWasWrittenTo(t *testing.T) {
	r := newRig(t, func(g *settings.Gateway) { g.UDPListen = "0.0.0.0:0" })
	r.gateway.PublicUDP = func() string { return net.JoinHostPort("127.0.0.2", strconv.Itoa(int(r.udp.port))) }
	r.onDatagrams(r.Addr())
}

func TestATickReadsWhatARestingPortHasLeft(t *testing.T) {
	r := newRig(t, withUDP)
	r.udp.restRate.Store(1)
	c := r.onDatagrams(r.Addr())
	r.eventually("a tick waits for the port", func() bool {
		_ = c.Send(wire.RoundTripEcho{}) // it can wait for a tick, as a move can
		time.Sleep(40 * time.Millisecond)
		return r.CatchUp(r.gateway.Clock.Now())
	})
	_, _, err := c.Ping(t.Context())
	must(t, err)
}

func TestTheIdOfALinkThatHasGoneIsUsedAgain(t *testing.T) {
	var table linkTable
	table.prepare()
	links := make([]link, 2*slotsPerPage+1)
	for i := range links {
		links[i].slot = table.add(&links[i])
	}
	table.remove(links[5].slot)
	if table.find(5) != nil || table.find(3*slotsPerPage) != nil || table.find(2*slotsPerPage) != &links[2*slotsPerPage] || table.add(&links[0]).id != 5 {
		t.Error("the table has the wrong links")
	}
}
