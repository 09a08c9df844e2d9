package sockets

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/gateway"
)

const (
	acceptPause    = 50 * time.Millisecond // after a failed accept, such as at the file limit
	complaintPause = 10 * time.Second
)

// listener yields the connections that are within the limits, and outlives errors.
type listener struct {
	net.Listener
	gateway       *gateway.Gateway
	nextComplaint atomic.Int64
}

// visitor is a connection that has no session yet.
type visitor struct {
	*net.TCPConn
	peer  gateway.Peer
	leave func()
}

func (v *visitor) Close() error {
	v.leave()
	return v.TCPConn.Close()
}

func listen(g *gateway.Gateway, address string) (*listener, error) {
	config := net.ListenConfig{KeepAlive: -1} // the gateway probes silent clients itself
	config.SetMultipathTCP(false)             // it adds a layer to every read and write
	inner, err := config.Listen(context.Background(), "tcp", address)
	if err != nil {
		return nil, err
	}
	return &listener{Listener: inner, gateway: g}, nil
}

func (l *listener) Accept() (net.Conn, error) {
	v, err := l.accept()
	if err != nil {
		return nil, err
	}
	return v, nil
}

func (l *listener) accept() (*visitor, error) {
	for {
		conn, err := l.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		if err != nil {
			l.complain(err)
			time.Sleep(acceptPause)
			continue
		}
		peer := gateway.Peer{Addr: conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()}
		if leave, ok := l.gateway.Visit(peer); ok {
			return &visitor{conn.(*net.TCPConn), peer, leave}, nil
		}
		_ = conn.Close()
	}
}

func (l *listener) complain(err error) {
	now, next := l.gateway.Clock.Now(), l.nextComplaint.Load()
	if int64(now) >= next && l.nextComplaint.CompareAndSwap(next, int64(now.Add(complaintPause))) {
		l.gateway.Log.Warn("cannot take a connection; check the limit on open files", "error", err)
	}
}
