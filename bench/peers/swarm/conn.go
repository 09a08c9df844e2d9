//go:build linux

package swarm

import (
	"bytes"
	"context"
	"io"
	"net"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/rawsocket"
)

// Conn is a player's sockets while it joins: a blocking WebSocket, a UDP socket or both. Its zero value has neither.
type Conn struct {
	tcp    net.Conn
	unread bytes.Buffer // what arrived along with the handshake
	udp    net.Conn
}

// Dial opens a WebSocket to path on the server under test.
func Dial(ctx context.Context, o contract.Options, path string) (*Conn, error) {
	conn, buffered, _, err := ws.Dial(ctx, "ws://"+o.Address()+path)
	if err != nil {
		return nil, err
	}
	c := &Conn{tcp: conn}
	if buffered != nil {
		early, _ := buffered.Peek(buffered.Buffered())
		c.unread.Write(early)
		ws.PutReader(buffered)
	}
	deadline, _ := ctx.Deadline()
	return c, conn.SetDeadline(deadline)
}

// DialUDP gives the player a UDP socket of its own, to the same port of the server under test.
func (c *Conn) DialUDP(o contract.Options) (err error) {
	c.udp, err = net.Dial("udp", o.Address())
	return err
}

// Send writes one binary WebSocket message.
func (c *Conn) Send(message []byte) error { return wsutil.WriteClientBinary(c.tcp, message) }

// Receive reads one binary WebSocket message.
func (c *Conn) Receive() ([]byte, error) {
	return wsutil.ReadServerBinary(struct {
		io.Reader
		io.Writer
	}{io.MultiReader(&c.unread, c.tcp), c.tcp})
}

// detach takes the sockets away from the Go runtime's poller.
func (c *Conn) detach() (sockets [2]int, err error) {
	for carrier, conn := range [...]net.Conn{WebSocket: c.tcp, UDP: c.udp} {
		sockets[carrier] = noSocket
		if conn == nil {
			continue
		}
		sockets[carrier], err = rawsocket.Detach(conn.(rawsocket.Socket))
		if err != nil {
			return sockets, err
		}
	}
	return sockets, nil
}
