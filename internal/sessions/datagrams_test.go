package sessions_test

import (
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/settings"
)

// udpCaller is a client that takes up the offer of datagrams, and its transport.
type udpCaller struct {
	rig     *rig
	conn    *sessions.Conn
	link    *datagram.Client
	onWake  func()
	offered bool
	sent    [][]byte // datagrams, from either end
}

func (c *udpCaller) Wake()                           { c.onWake() }
func (c *udpCaller) WakeAt(owner.Time)               {}
func (c *udpCaller) OpenDatagrams() (uint16, uint32) { return 1, 1 }
func (c *udpCaller) Receive([]byte)                  {}
func (c *udpCaller) ReceiveAside([]byte)             {}
func (c *udpCaller) Offered(string, uint16)          { c.offered = true }

func (c *udpCaller) SendDatagram(_ *datagram.Address, data []byte) {
	c.sent = append(c.sent, append([]byte(nil), data...))
}

func newUDPRig(t *testing.T) *rig {
	r := newRig(t, func(g *settings.Gateway) { g.UDPListen = "127.0.0.1:0" })
	r.PublicUDP = func() string { return "" }
	return r
}

// resuming returns a client that has sent its Resume and read Welcome, so that UseDatagrams is next.
func (r *rig) resuming() *udpCaller {
	c := &udpCaller{rig: r, onWake: func() {}}
	c.link = datagram.NewClient(c, true)
	var err error
	c.conn, err = r.Open(c, peer("127.0.0.1"))
	r.must(err)
	for _, message := range []wire.Message{wire.Hello{Protocol: wire.Protocol}, wire.Resume{}} {
		frame, err := wire.Append(nil, message)
		r.must(err)
		c.link.Write(frame)
	}
	c.write()
	c.read()
	return c
}

func (c *udpCaller) write() { c.conn.Receive(c.link.Flush(nil, 0, false)) }

func (c *udpCaller) read() {
	data, _ := c.conn.Flush(nil, 0)
	c.rig.must(c.link.Receive(data, 0))
}

func TestUseDatagramsCountsWhileTheConnectionChangesSession(t *testing.T) {
	r := newUDPRig(t)
	old, fresh := r.loggedIn(), r.resuming()
	var reading sync.WaitGroup
	var once sync.Once
	fresh.onWake = func() { // in the middle of the resume
		once.Do(func() {
			reading.Go(fresh.write)
			time.Sleep(20 * time.Millisecond) // only makes it likely that the two meet
		})
	}
	old.session.Resume(r.from, r.latest(), wire.LoggedIn{Account: "a"})
	reading.Wait()
	fresh.read()
	if !fresh.offered {
		t.Error("the client has changed to pieces, and got no offer")
	}
}

func TestEachConnectionOfASessionThatKeepsResumingGetsItsOffer(t *testing.T) {
	r := newUDPRig(t)
	session := r.loggedIn().session
	for i := range 30 {
		c := r.resuming()
		session.Resume(r.from, r.latest(), wire.LoggedIn{Account: "a"})
		c.write()
		c.read()
		if !c.offered {
			t.Fatalf("connection %d got no offer", i)
		}
		c.conn.Close()
	}
}

func TestDatagramsNoLongerCountAfterTheLastFlush(t *testing.T) {
	r := newUDPRig(t)
	c := r.resuming()
	c.write()
	c.read()
	c.link.Flush(nil, 0, false)
	c.link.Flush(nil, time.Second, false)
	knocks := c.sent
	if !c.conn.ReceiveDatagram(&datagram.Address{}, knocks[0], r.clock.Now()) {
		t.Fatal("a knock was refused")
	}
	c.conn.Cut()
	c.read()
	if c.conn.ReceiveDatagram(&datagram.Address{}, knocks[1], r.clock.Now()) {
		t.Error("a connection that has ended took a datagram")
	}
}
