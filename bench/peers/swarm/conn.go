//go:build linux

package swarm

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/bench/peers/contract"
)

// Conn is a blocking WebSocket, used only while a player joins.
type Conn struct {
	tcp    *net.TCPConn
	unread bytes.Buffer // what arrived along with the handshake
}

// Dial opens a WebSocket to path on the server under test.
func Dial(ctx context.Context, o contract.Options, path string) (*Conn, error) {
	conn, buffered, _, err := ws.Dial(ctx, "ws://"+o.Address()+path)
	if err != nil {
		return nil, err
	}
	c := &Conn{tcp: conn.(*net.TCPConn)}
	if buffered != nil {
		early, _ := buffered.Peek(buffered.Buffered())
		c.unread.Write(early)
		ws.PutReader(buffered)
	}
	deadline, _ := ctx.Deadline()
	return c, conn.SetDeadline(deadline)
}

// Send writes one binary message.
func (c *Conn) Send(message []byte) error { return wsutil.WriteClientBinary(c.tcp, message) }

// Receive reads one binary message.
func (c *Conn) Receive() ([]byte, error) {
	return wsutil.ReadServerBinary(struct {
		io.Reader
		io.Writer
	}{io.MultiReader(&c.unread, c.tcp), c.tcp})
}

// detach takes the socket away from the Go runtime's poller.
func (c *Conn) detach() (fd int, err error) {
	defer c.tcp.Close()
	raw, err := c.tcp.SyscallConn()
	if err != nil {
		return 0, err
	}
	var dupErr error
	err = raw.Control(func(old uintptr) { fd, dupErr = unix.FcntlInt(old, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, cmp.Or(err, dupErr)
}
