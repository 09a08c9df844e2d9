package sessions

import (
	"sync"
	"sync/atomic"

	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
)

// Link is a transport's side of one connection.
type Link interface {
	// Wake asks for a call of [Conn.Flush] soon. It is called on any goroutine,
	// ticks included, at most once per Flush, and must neither block nor allocate.
	Wake()
}

// Conn is one connection. Its transport calls its methods on one goroutine at a time.
type Conn struct {
	gateway *Gateway
	link    Link
	mu      sync.Mutex
	out     outbox

	address *address
	session atomic.Pointer[Session] // changes when the connection resumes an older session

	datagrams *datagrams // nil unless the client has asked for them
	newsLink  NewsLink   // link, if it is one; kept, since asking an interface for another now and then allocates

	partial               []byte // the start of a frame whose end has not arrived
	input                 Input
	header                requestapi.RequestHeader // of the next frame
	opened, heard, probed owner.Time
	caughtUp              owner.Time
	excess                bucket
	echoes                echoes
	released              bool
	forTick               bool // the last message was one for a map, or a RoundTripEcho: none that the client waits on
	takesRegions          bool // as its Hello said; under its session's lock
	takesShapes           bool // likewise

	peer Peer
}

// Open admits a connection. The error is a [wire.Closed] to send to the client.
func (g *Gateway) Open(link Link, peer Peer) (*Conn, error) {
	now := g.Clock.Now()
	address, err := g.addresses.admit(peer, now)
	if err != nil {
		g.Stats.RefusedConnections.Add(1)
		return nil, err
	}
	g.Stats.Connections.Add(1)
	c := &Conn{gateway: g, link: link, address: address, peer: peer, opened: now, heard: now, caughtUp: now}
	c.newsLink, _ = link.(NewsLink)
	c.session.Store(&Session{
		id: g.lastSession.Add(1), gateway: g, conn: c, state: wire.Connected,
	})
	return c, nil
}

// Check applies the time limits. Call it about once a second, with the number
// of bytes that the transport has taken and not yet written.
func (c *Conn) Check(now owner.Time, backlog int) {
	settings, s := c.gateway.Limits(), c.session.Load()
	s.expireRequests(now)
	c.checkEchoes(s, now)
	if c.datagrams != nil {
		defer c.datagrams.check(now) // last, so that a reason for closing comes first
	}
	backlog = c.withUnacknowledged(backlog)
	c.setBacklog(backlog)
	if backlog < settings.SkipBacklog {
		c.caughtUp = now
	}
	switch silent := now.Sub(c.heard); {
	case s.State()&wire.AnyLoggedIn == 0 && now.Sub(c.opened) >= settings.LoginTimeout.Duration:
		c.Expel(wire.ClosedTimeout, "You did not log in in time.")
	case now.Sub(c.caughtUp) >= settings.IdleTimeout.Duration:
		c.Expel(wire.ClosedLimit, reasonBehind)
	case silent >= settings.IdleTimeout.Duration:
		c.Cut() // the line is presumably down
	case silent >= settings.PingInterval.Duration && c.probed <= c.heard:
		c.probed = now
		c.send(wire.Probe{})
	}
}

// Expel ends the connection's session, for a fault of the client's.
func (c *Conn) Expel(code, reason string) {
	if s := c.session.Load(); s.end(c, wire.Closed{Code: code, Reason: reason}) {
		c.gateway.Stats.Expelled.Add(1)
		c.gateway.Log.Debug("closed a session", "session", s.id, "code", code, "reason", reason)
	}
}

// Cut has the transport close the connection. The session may resume.
func (c *Conn) Cut() { c.finish(nil) }

// Close says that the connection has gone. It may be called more than once.
func (c *Conn) Close() {
	if c.released {
		return
	}
	c.released = true
	if c.datagrams != nil {
		c.datagrams.count(false)
	}
	c.mu.Lock()
	c.returnSpare()
	c.out = outbox{closing: true, woken: true}
	c.mu.Unlock()
	c.gateway.addresses.leave(c.address)
	c.gateway.Stats.Connections.Add(-1)
	for !c.session.Load().detach(c) {
		continue // it was resuming another session at this moment
	}
}

// Wake asks the transport for a flush, unless it has been asked since the last.
func (c *Conn) Wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wake()
}

// Heard returns when the last message came, and whether it was one that can wait for a map's tick.
func (c *Conn) Heard() (at owner.Time, forTick bool) { return c.heard, c.forTick }

// Session returns the session that the connection carries now.
func (c *Conn) Session() *Session { return c.session.Load() }
