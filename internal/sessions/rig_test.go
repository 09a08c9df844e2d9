package sessions_test

import (
	"log/slog"
	"net/netip"
	"slices"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/settings"
)

// rig is a gateway on a manual clock, and the owner behind it.
type rig struct {
	*sessions.Gateway
	t         rapid.TB
	clock     owner.ManualClock
	full      bool
	from      *sessions.Session // the sender of the latest delivery
	delivered []wire.Opcode
	requests  []sessions.RequestID
	detached  []*sessions.Session
}

func newRig(t rapid.TB, change func(*settings.Gateway)) *rig {
	r := &rig{t: t}
	r.clock.Set(1e18)
	options := sessions.Options{
		Settings: configs.Defaults().Gateway, Clock: &r.clock, Log: slog.New(slog.DiscardHandler),
		Table: &messages.Table{}, Inlets: map[wire.Opcode]sessions.Inlet{},
		Detached: func(s *sessions.Session) { r.detached = append(r.detached, s) },
	}
	if change != nil {
		change(&options.Settings)
	}
	for _, message := range []wire.Message{wire.GuestLogin{}, wire.Resume{}, wire.ListCharacters{}, wire.Move{}, wire.Warp{}} {
		row, err := options.Table.Add(message)
		r.must(err)
		options.Inlets[row.Op] = r
	}
	var err error
	r.Gateway, err = sessions.New(options, sessions.NewAssets(nil, nil))
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) Deliver(from *sessions.Session, row *messages.Row, input *sessions.Input) error {
	if r.full {
		return wire.ErrBusy
	}
	r.from, r.delivered = from, append(r.delivered, row.Op)
	r.requests = append(r.requests, input.Request)
	return nil
}

// latest returns the request that was delivered last.
func (r *rig) latest() sessions.RequestID { return r.requests[len(r.requests)-1] }

// caller is a client and its transport.
type caller struct {
	*client.State
	rig      *rig
	conn     *sessions.Conn
	session  *sessions.Session
	wakes    int
	busy     bool
	watched  bool // for news
	finished bool
	heard    []wire.Opcode
	refusals []string
}

func (c *caller) Wake() { c.wakes++ }

func peer(addr string) sessions.Peer { return sessions.Peer{Addr: netip.MustParseAddr(addr)} }

func (r *rig) open(from sessions.Peer) (c *caller, err error) {
	c = &caller{rig: r}
	c.State = client.NewState(func(data []byte) { c.conn.Receive(data) })
	c.OnFrame = func(frame wire.Frame) {
		c.heard = append(c.heard, frame.Op)
		if refused, ok := client.As[wire.Refused](frame); ok {
			c.refusals = append(c.refusals, refused.Code)
		}
	}
	c.conn, err = r.Open(c, from)
	return c, err
}

func (r *rig) greeted(addr string) *caller {
	c, err := r.open(peer(addr))
	r.must(err)
	c.say(wire.Hello{Protocol: wire.Protocol})
	return c
}

func (r *rig) loggedIn() *caller {
	c := r.greeted("127.0.0.1")
	c.say(wire.GuestLogin{})
	c.session = r.from
	c.session.LogIn(r.latest(), wire.LoggedIn{Account: "a"})
	c.flush(0)
	r.delivered = nil
	return c
}

func (r *rig) inWorld() *caller {
	c := r.loggedIn()
	c.session.Enter(r, wire.EnterWorld{})
	c.flush(0)
	return c
}

func (c *caller) say(messages ...wire.Message) {
	for _, message := range messages {
		c.rig.must(c.Send(message))
	}
	c.flush(0)
}

func (c *caller) flush(backlog int) {
	frames, last := c.conn.Flush(nil, backlog)
	c.finished = last
	c.rig.must(engine.Of(c).Receive(frames))
}

func (c *caller) check(backlog int) {
	c.conn.Check(c.rig.clock.Now(), backlog)
	c.flush(backlog)
}

// wantClosed takes "" for a connection that must still be open.
func (c *caller) wantClosed(code string) {
	c.rig.t.Helper()
	got := ""
	if c.Closed != nil {
		got = c.Closed.Code
	}
	if got != code || c.finished != (code != "") {
		c.rig.t.Fatalf("closed with %+v (finished: %t), want the code %q", c.Closed, c.finished, code)
	}
}

func repeat(message wire.Message, count int) []wire.Message {
	return slices.Repeat([]wire.Message{message}, count)
}
