package testkit

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"

	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/sessions"
)

// Player is a scripted client. What it sends reaches the gateway at once, unless it has
// a [Lag], and the realm acts on it when it is next stepped.
type Player struct {
	*client.State
	// Character is the id of the one that it last created or selected.
	Character string
	// Deaf makes it throw away what it is sent, so that a benchmark times the server alone.
	Deaf bool
	// Stays keeps it from following a ServerChange.
	Stays bool

	realm     *Realm
	process   *Process
	change    *wire.ServerChange
	listed    bool
	noRegions bool
	conn      *sessions.Conn
	inbox     []wire.Frame
	stalled   bool
	unread    []byte
	lag       lagging
	udp       *datagrams     // nil unless it is to use them
	answers   map[uint32]int // by the id of their request
}

// link is a player as its connection sees it.
type link Player

func (l *link) Wake() { l.realm.woken = append(l.realm.woken, (*Player)(l)) }

// NewPlayer returns one with no connection.
func (r realmEngine) NewPlayer() *Player {
	p := &Player{realm: r.Realm, answers: map[uint32]int{}}
	p.State = client.NewState(p.write)
	p.OnFrame = func(frame wire.Frame) {
		p.checkNulls(frame)
		if change, ok := client.As[wire.ServerChange](frame); ok && !p.Stays {
			p.change = &change
		}
		p.inbox = append(p.inbox, wire.Frame{Op: frame.Op, Body: slices.Clone(frame.Body)})
	}
	return p
}

// Connect returns a player that has said hello.
func (r *Realm) Connect() *Player {
	r.t.Helper()
	p := engine.Of(r).NewPlayer()
	if !engine.Of(p).Dial(r.front) {
		r.t.Fatalf("the process at %s takes no connection", r.front.address)
	}
	Await[wire.Welcome](p)
	return p
}

// Dial connects to a process and says hello, without waiting. It returns false if the process takes no connection.
func (p playerEngine) Dial(to *Process) bool {
	p.process, p.lag.line = to, nil
	if to.Node == nil || to.stopping {
		return false
	}
	var err error
	p.conn, err = engine.Of(to.Node).Gateway().Open((*link)(p.Player), sessions.Peer{Addr: netip.IPv6Loopback()})
	if err != nil {
		return false
	}
	if !p.listed {
		p.listed, p.realm.players = true, append(p.realm.players, p.Player)
	}
	p.applyLag()
	if p.udp != nil {
		p.udp.connect()
	}
	engine.Of(p.State).Reconnect()
	p.Send(wire.Hello{Protocol: wire.Protocol, Regions: !p.noRegions, Echoes: true})
	return true
}

// follow goes where a ServerChange has sent the player, if that node is up.
func (p *Player) follow() {
	if change := p.change; change != nil {
		p.change = nil
		if engine.Of(p).Dial(p.realm.processAt(change.Address)) {
			p.Closed = nil
			p.Send(wire.ServerChangeAuth{Server: change.Server, Character: change.Character, Codes: change.Codes})
		}
	}
}

// Process returns the one that the player is connected to, or last was.
func (p *Player) Process() *Process { return p.process }

// WithoutRegions has it say hello, from its next connection on, as a client that knows no regions does.
func (p playerEngine) WithoutRegions() { p.noRegions = true }

// SendBytes sends part of the client's stream as it is.
func (p playerEngine) SendBytes(data []byte) {
	p.expectAnswers(data)
	p.write(data)
}

func (p *Player) write(data []byte) {
	switch {
	case p.conn == nil:
	case p.udp.inUse():
		p.udp.write(data)
	case p.lag.line != nil:
		p.lag.receive(data)
	default:
		p.conn.Receive(data)
	}
}

// Send sends a message.
func (p *Player) Send(message wire.Message) {
	if err := p.State.Send(message); err != nil {
		p.realm.t.Fatalf("sending %T: %v", message, err)
	}
}

// Connected says whether the player's connection is open.
func (p *Player) Connected() bool { return p.conn != nil }

// Drop closes the connection without a word. What a [Lag] has on its way is lost.
func (p *Player) Drop() {
	if p.conn != nil {
		p.conn.Close()
	}
	p.conn, p.lag.line, p.unread, p.stalled = nil, nil, nil, false
}

// Resume drops the connection if it is open, and takes the session up on a new one.
func (p *Player) Resume() error {
	p.realm.t.Helper()
	p.Drop()
	if !engine.Of(p).Dial(p.process) {
		return errors.New("the node is down")
	}
	login, err := Call[wire.LoggedIn](p, wire.Resume{Token: p.Login.ResumeToken})
	if err == nil && login.InWorld {
		Await[wire.EnterWorld](p)
		p.Ready()
	}
	return err
}

// Stall stops the player reading, so that what it is sent piles up, or has it catch up.
func (p playerEngine) Stall(stalled bool) {
	p.stalled = stalled
	if !stalled {
		p.flush()
	}
}

func (p *Player) flush() {
	if p.conn == nil {
		return
	}
	var last bool
	backlog := 0
	if p.stalled {
		backlog = len(p.unread)
	}
	switch {
	case p.udp.inUse():
		last = p.udp.flushServer(backlog)
	case p.lag.line != nil:
		p.lag.flush(backlog)
	default:
		p.unread, last = p.conn.Flush(p.unread, backlog)
	}
	p.read(last)
}

// read takes in what has reached the player. If last is set, the connection ends after it.
func (p *Player) read(last bool) {
	if p.stalled && !last {
		return
	}
	data := p.unread
	p.unread = p.unread[:0]
	if !p.Deaf && len(data) > 0 {
		r := p.realm
		r.trace.Write(binary.LittleEndian.AppendUint64(nil, uint64(r.Clock.Now())))
		r.trace.Write(data)
		p.checkAnswers(data)
		if err := engine.Of(p.State).Receive(data); err != nil {
			r.t.Fatalf("a player could not read its stream: %v", err)
		}
	}
	if last {
		p.Drop()
		p.follow()
	}
}

// Forget throws away the messages that the player has received and nobody has taken.
func (p *Player) Forget() {
	p.inbox = nil
	if len(p.unread) == 0 {
		p.unread = nil // it grew for the login, and a benchmark would count it as the server's
	}
}

// Session returns the server's side of the player's connection, or nil if it has none.
func (p playerEngine) Session() *gateway.Session {
	if p.conn == nil {
		return nil
	}
	return (*gateway.Session)(p.conn.Session())
}

// playerEngine has the calls that only Tickhold's own simulation makes on a player.
type playerEngine struct{ *Player }

// Engine returns the calls that only Tickhold's own simulation makes.
func (p *Player) Engine(engine.Key) playerEngine { return playerEngine{p} }
