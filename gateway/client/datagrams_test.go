package client_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/internal/test/redistest"
	"github.com/tickhold/tickhold/internal/test/udprelay"
)

const withUDP = "gateway.udp_listen = '127.0.0.1:0'\naccounts.grace = '1m'\n"

// relayed starts a node whose datagrams pass through a relay.
func relayed(t *testing.T, toml string) (*tickhold.Node, *udprelay.Relay) {
	relay := udprelay.Start(t)
	node := livetest.Start(t, fmt.Sprintf("%s%s\nservers.east.udp_address = %q", withUDP, toml, relay.Addr()), echoes)
	relay.To(node.UDPAddr())
	return node, relay
}

func statsOf(node *tickhold.Node) *sessions.Stats { return &engine.Of(node).Gateway().Stats }

// awaitDatagrams keeps the link busy, since a quiet one has no reason to change its carrier.
func awaitDatagrams(t *testing.T, c *client.Client, node *tickhold.Node, on bool) {
	t.Helper()
	livetest.Eventually(t, fmt.Sprint("datagrams to be on: ", on), func() bool {
		_, _, _ = c.Ping(patient(t)) // it may be refused for its rate
		time.Sleep(50 * time.Millisecond)
		return c.OnDatagrams() == on && (statsOf(node).DatagramLinks.Load() > 0) == on
	})
}

// converse sends what takes part of a datagram, all four, and more.
func converse(t *testing.T, c *client.Client) {
	t.Helper()
	heard := client.Subscribe[Echo](c)
	defer heard.Close()
	for i, times := range []int{1, 4, 40} {
		text := strings.Repeat(fmt.Sprint(i), 900)
		for err := wire.ErrTooFast; client.Is(err, wire.ErrTooFast); time.Sleep(time.Millisecond) {
			_, err = client.Request[Echo](patient(t), c, Shout{text, times})
		}
		for range times {
			if echo, err := heard.Next(patient(t)); err != nil || echo.Text != text {
				t.Fatalf("heard %.10q, %v", echo.Text, err)
			}
		}
	}
}

func TestPlayGoesOnWhateverBefallsTheDatagrams(t *testing.T) {
	t.Parallel()
	node, relay := relayed(t, "")
	c, watcher := dial(t, node.Addr(), client.Options{}), dial(t, "tcp://"+node.TCPAddr(), client.Options{NoDatagrams: true})
	enter(t, c, "Ada")
	enter(t, watcher, "Watcher")
	catalog, err := watcher.Catalog(patient(t))
	must(t, err)
	for _, befall := range []func(){
		func() {},
		func() { relay.Set(udprelay.Faults{Loss: 0.2, Repeat: 0.2, Reorder: 0.2}) },
		func() { relay.To(node.UDPAddr()) },
		func() {
			relay.Set(udprelay.Faults{Loss: 1})
			awaitDatagrams(t, c, node, false)
		},
		func() { relay.Set(udprelay.Faults{}) },
	} {
		befall()
		converse(t, c)
		step(t, c, watcher)
		step(t, watcher, c)
		if got, err := c.Catalog(patient(t)); err != nil || !bytes.Equal(got, catalog) {
			t.Fatalf("the catalog has %d bytes: %v", len(got), err)
		}
	}
	awaitDatagrams(t, c, node, true)
	c.Read(func(s *client.State) {
		if s.Login.Resumed || watcher.OnDatagrams() || relay.Passed() == 0 || statsOf(node).DatagramLinks.Load() > 1 {
			t.Errorf("resumed: %v, and %d datagrams passed", s.Login.Resumed, relay.Passed())
		}
	})
}

func TestDatagramsStartAfreshAfterAResumeAndAChangeOfServer(t *testing.T) {
	t.Parallel()
	toml := fmt.Sprintf("%sstore.redis = %q\n[servers.west]", withUDP, redistest.Start(t).URL())
	east, west := livetest.StartServers(t, toml, []string{"east"}, echoes), livetest.StartServers(t, toml, []string{"west"}, echoes)
	c := enterWhenBothAreUp(t, "tcp://"+east.TCPAddr(), "Ada")
	awaitDatagrams(t, c, east, true)

	places := client.Subscribe[wire.Place](c)
	engine.Of(c).Drop()
	_, err := places.Next(patient(t))
	must(t, err)
	awaitDatagrams(t, c, east, true)
	converse(t, c)

	_, err = c.SwitchServer(patient(t), "west")
	must(t, errors.Join(err, c.Ready(patient(t))))
	awaitDatagrams(t, c, west, true)
	converse(t, c)
	livetest.Eventually(t, "the old link to go", func() bool { return statsOf(east).DatagramLinks.Load() == 0 })
}

func TestWhatWasLostJustBeforeEitherSideClosesStillArrives(t *testing.T) {
	t.Parallel()
	node, relay := relayed(t, "")
	c, watcher := dial(t, node.Addr(), client.Options{}), dial(t, node.Addr(), client.Options{NoDatagrams: true})
	enter(t, c, "Ada")
	enter(t, watcher, "Watcher")
	step(t, c, watcher)
	awaitDatagrams(t, c, node, true)
	relay.Set(udprelay.Faults{Loss: 1})
	var id uint32
	var x, y float32
	c.Read(func(s *client.State) { id = s.Self().ID; x, y = s.Position() })
	must(t, c.Move(x, y, 77))
	c.Close()
	must(t, watcher.Wait(patient(t), func(s *client.State) bool { return s.View.Find(id).Facing == 77 }))

	relay.Set(udprelay.Faults{})
	c = dial(t, node.Addr(), client.Options{})
	enter(t, c, "Bob")
	awaitDatagrams(t, c, node, true)
	relay.Set(udprelay.Faults{Loss: 1})
	must(t, node.Stop())
	if closed, _ := errors.AsType[wire.Closed](awaitEnd(t, c)); closed.Code != wire.ClosedShutdown {
		t.Errorf("it ended with %v", c.Err())
	}
}

func TestDatagramsDoNotKeepADeadConnectionAlive(t *testing.T) {
	t.Parallel()
	node := livetest.Start(t, withUDP)
	p := startProxy(t, node.Addr())
	c := dial(t, p.Addr().String(), client.Options{Silence: time.Hour})
	enter(t, c, "Ada")
	awaitDatagrams(t, c, node, true)
	p.silence()
	gateway := engine.Of(node).Gateway()
	limits := *gateway.Limits()
	limits.PingInterval.Duration, limits.IdleTimeout.Duration = 500*time.Millisecond, time.Second
	must(t, gateway.Reload(limits, gateway.Welcome, gateway.Assets()))
	livetest.Eventually(t, "the server to drop the connection", func() bool {
		_ = c.Send(wire.RoundTripEcho{})
		time.Sleep(200 * time.Millisecond)
		return statsOf(node).Connections.Load() == 0 || p.accepted.Load() > 1
	})
}

func TestDatagramsFeelTheLagThatIsAddedOnPurpose(t *testing.T) {
	t.Parallel()
	node := livetest.Start(t, withUDP+"gateway.lag = '40ms'\ngateway.loss = 0.05", echoes)
	c := dial(t, node.Addr(), client.Options{})
	enter(t, c, "Ada")
	awaitDatagrams(t, c, node, true)
	began := time.Now()
	converse(t, c)
	if took := time.Since(began); took < 3*40*time.Millisecond {
		t.Errorf("three round trips took %v", took)
	}
}

func TestStrayDatagramsAreCountedAndGetNoAnswer(t *testing.T) {
	t.Parallel()
	node := livetest.Start(t, withUDP)
	c := dial(t, node.Addr(), client.Options{})
	enter(t, c, "Ada")
	awaitDatagrams(t, c, node, true)
	stranger, err := net.Dial("udp", node.UDPAddr())
	must(t, err)
	defer stranger.Close()
	for i, size := range []int{0, 1, 20, 21, 29, 1200, 1201, 9000} {
		stray := make([]byte, size) // for link 0, which is Ada's
		if size > 8 {
			stray[7] = 1 // with a number that is new
		}
		_, err := stranger.Write(stray)
		must(t, err)
		livetest.Eventually(t, "it to be refused", func() bool { return statsOf(node).RefusedDatagrams.Load() > uint64(i) })
	}
	must(t, c.Logout(patient(t)))
	must(t, stranger.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	if size, err := stranger.Read(make([]byte, 2000)); err == nil {
		t.Errorf("it was answered with %d bytes", size)
	}
}
