package sockets

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/certs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/settings"
	"github.com/tickhold/tickhold/internal/test/redistest"
)

const patience = 30 * time.Second

var hello = wire.Hello{Protocol: wire.Protocol}

// rig is a server whose one owner logs everyone in, and panics for the device "panic".
type rig struct {
	*Server
	t        *testing.T
	sessions chan *sessions.Session
	trust    *tls.Config // nil without TLS
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRig serves TLS in the subtests of [withAndWithoutTLS] that are named for it.
func newRig(t *testing.T, change func(*settings.Gateway)) *rig {
	r := &rig{t: t, sessions: make(chan *sessions.Session, 1000)}
	settings, table := configs.Defaults().Gateway, &messages.Table{}
	settings.Listen, settings.TCPListen, settings.Loops = "127.0.0.1:0", "127.0.0.1:0", 2
	if change != nil {
		change(&settings)
	}
	row, err := table.Add(wire.GuestLogin{})
	must(t, err)
	_, err = table.Add(wire.Move{})
	must(t, err)
	g, err := sessions.New(sessions.Options{
		Settings: settings, Clock: owner.SystemClock(), Log: slog.New(slog.DiscardHandler), Table: table,
		Inlets: map[wire.Opcode]sessions.Inlet{row.Op: r}, Detached: func(*sessions.Session) {}, PublicUDP: func() string { return "" },
	}, sessions.NewAssets(nil, nil))
	must(t, err)
	if strings.Contains(t.Name(), "/tls") {
		pair := redistest.NewCertificate(t)
		g.TLS, err = certs.Config(pair.File, pair.KeyFile, g.Log)
		must(t, err)
		r.trust, err = client.Trust(pair.File)
		must(t, err)
		r.trust.ServerName = "127.0.0.1"
	}
	r.Server, err = Listen(g, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "page") }))
	must(t, err)
	t.Cleanup(func() {
		must(t, r.Close())
		if g.Stats.Connections.Load() != 0 {
			t.Errorf("%d connections are still counted", g.Stats.Connections.Load())
		}
	})
	return r
}

func (r *rig) Deliver(from *sessions.Session, _ *messages.Row, input *sessions.Input) error {
	if input.Message.(*wire.GuestLogin).Device == "panic" {
		panic("planted")
	}
	from.LogIn(input.Request, wire.LoggedIn{Account: "a"})
	r.sessions <- from
	return nil
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("gave up waiting until", what)
		}
	}
}

// raw is a client that reads only when told to.
type raw struct {
	*client.State
	t         *testing.T
	conn      net.Conn
	in        *bufio.Reader
	webSocket bool
}

func (r *rig) connect(addr string) *raw { return r.over(r.socket(addr)) }

func (r *rig) socket(addr string) net.Conn {
	conn, err := net.Dial("tcp", addr)
	must(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	must(r.t, conn.SetDeadline(time.Now().Add(patience)))
	return conn
}

func (r *rig) over(conn net.Conn) *raw {
	if r.trust != nil {
		conn = tls.Client(conn, r.trust)
	}
	c := &raw{t: r.t, conn: conn, in: bufio.NewReader(conn)}
	c.State = client.NewState(func(data []byte) { c.write(c.wrap(data)) })
	return c
}

func (c *raw) wrap(data []byte) []byte {
	if c.webSocket {
		return masked(ws.OpBinary, true, data)
	}
	return data
}

func (c *raw) write(data []byte) {
	_, err := c.conn.Write(data)
	must(c.t, err)
}

// upgrade sends early in the same write as the request, and returns the status.
func (c *raw) upgrade(path, host, headers string, early []byte) int {
	c.webSocket = true
	c.write(append([]byte("GET "+path+" HTTP/1.1\r\nHost: "+cmp.Or(host, c.conn.RemoteAddr().String())+"\r\n"+headers+
		"Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"+
		"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"), early...))
	response, err := http.ReadResponse(c.in, &http.Request{URL: &url.URL{}})
	must(c.t, err)
	must(c.t, response.Body.Close())
	return response.StatusCode
}

func (r *rig) dial(webSocket bool) *raw {
	if !webSocket {
		return r.connect(r.TCPAddr())
	}
	c := r.connect(r.Addr())
	if status := c.upgrade("/ws", "", "", nil); status != http.StatusSwitchingProtocols {
		r.t.Fatal("the upgrade got", status)
	}
	return c
}

func (r *rig) logIn(webSocket bool) (*raw, *sessions.Session) {
	c := r.dial(webSocket)
	must(r.t, errors.Join(c.Send(hello), c.Send(wire.GuestLogin{})))
	c.until(func() bool { return c.Login.Account != "" })
	return c, <-r.sessions
}

func (c *raw) frame() (frame ws.Frame, err error) {
	frame.Header, err = ws.ReadHeader(c.in)
	if err == nil {
		frame.Payload = make([]byte, frame.Header.Length)
		_, err = io.ReadFull(c.in, frame.Payload)
	}
	return frame, err
}

func (c *raw) read() error {
	if !c.webSocket {
		data := make([]byte, 32<<10)
		n, err := c.in.Read(data)
		return errors.Join(engine.Of(c).Receive(data[:n]), err)
	}
	frame, err := c.frame()
	if err != nil || frame.Header.OpCode != ws.OpBinary {
		return err
	}
	return engine.Of(c).Receive(frame.Payload)
}

func (c *raw) until(holds func() bool) {
	for c.t.Helper(); !holds(); {
		must(c.t, c.read())
	}
}

// wantEnd reads to a clean end of the stream. Code "" means with no reason.
func (c *raw) wantEnd(code string) {
	c.t.Helper()
	err := c.read()
	for err == nil {
		err = c.read()
	}
	if got := cmp.Or(c.Closed, &wire.Closed{}); !errors.Is(err, io.EOF) || got.Code != code {
		c.t.Fatalf("the stream ended with %+v and %v, want the code %q", c.Closed, err, code)
	}
}

func onBoth(t *testing.T, test func(t *testing.T, webSocket bool)) {
	withAndWithoutTLS(t, func(t *testing.T) {
		t.Run("websocket", func(t *testing.T) { test(t, true) })
		t.Run("tcp", func(t *testing.T) { test(t, false) })
	})
}

func withAndWithoutTLS(t *testing.T, test func(*testing.T)) {
	t.Run("plain", test)
	t.Run("tls", test)
}
