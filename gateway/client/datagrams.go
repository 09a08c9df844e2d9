package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/engine"
)

// carriers joins one connection, and the datagrams that the server may offer beside it, to the client's state.
// The client's lock guards it.
type carriers struct {
	client *Client
	link   *datagram.Client
	began  time.Time
	timer  *time.Timer
	due    datagram.Time // of the timer

	remote  string // the host that the connection goes to
	life    context.Context
	end     context.CancelFunc
	socket  net.Conn // nil until it is open
	knock   []byte   // waits for that
	reading sync.WaitGroup
}

func newCarriers(c *Client, conn net.Conn) *carriers {
	k := &carriers{client: c, began: time.Now(), due: datagram.Never}
	k.link = datagram.NewClient(k, !c.options.NoDatagrams)
	k.remote, _, _ = net.SplitHostPort(conn.RemoteAddr().String())
	k.life, k.end = context.WithCancel(c.life)
	k.timer = time.AfterFunc(time.Hour, func() {
		c.Read(func(*State) { k.due = datagram.Never })
		_ = c.flush() // a failed write ends the next read
	})
	k.timer.Stop()
	return k
}

// OnDatagrams says whether UDP carries what the client sends. It does once the server's datagrams have got through, and for as long as they do.
func (c *Client) OnDatagrams() (on bool) {
	c.Read(func(*State) { on = c.transport.link.Up() && c.transport.life.Err() == nil })
	return on
}

func (k *carriers) now() datagram.Time { return time.Since(k.began) }

// close returns once nothing more can reach the state. The lock is not held.
func (k *carriers) close() {
	k.client.Read(func(*State) {
		k.end()
		k.timer.Stop()
	})
	k.reading.Wait()
}

// schedule sets the timer for the link's next flush, unless that is due now.
func (k *carriers) schedule(now datagram.Time) (dueNow bool) {
	next := k.link.Next()
	if now < next && next < k.due && k.life.Err() == nil {
		k.due = next
		k.timer.Reset(next - now)
	}
	return next <= now
}

// Receive implements [datagram.Host].
func (k *carriers) Receive(stream []byte) { k.check(engine.Of(k.client.state).Receive(stream)) }

// ReceiveAside implements [datagram.ClientHost].
func (k *carriers) ReceiveAside(frames []byte) {
	k.check(engine.Of(k.client.state).ReceiveAside(frames))
}

func (k *carriers) check(err error) {
	if err != nil {
		k.client.end(fmt.Errorf("the server broke the protocol: %w", err))
	}
}

// SendDatagram implements [datagram.Host].
func (k *carriers) SendDatagram(_ *datagram.Address, data []byte) {
	if k.socket == nil {
		k.knock = append(k.knock[:0], data...)
	} else {
		_, _ = k.socket.Write(data) // it counts as lost
	}
}

// Offered implements [datagram.ClientHost].
func (k *carriers) Offered(host string, port uint16) {
	k.reading.Go(func() { k.readDatagrams(net.JoinHostPort(cmp.Or(host, k.remote), strconv.Itoa(int(port)))) })
}

// readDatagrams leaves the stream to the connection if the address is of no use.
func (k *carriers) readDatagrams(address string) {
	socket, err := new(net.Dialer).DialContext(k.life, "udp", address)
	if err != nil {
		return
	}
	context.AfterFunc(k.life, func() { _ = socket.Close() })
	k.client.Read(func(*State) {
		k.socket = socket
		if k.knock != nil {
			k.SendDatagram(nil, k.knock)
		}
	})
	buffer := make([]byte, datagram.MaxSize+1)
	for {
		// Other errors tell of one datagram that did not arrive.
		size, err := socket.Read(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		k.client.receive(k, func() { k.link.ReceiveDatagram(buffer[:size], k.now()) })
	}
}
