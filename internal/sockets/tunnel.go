package sockets

import (
	"errors"
	"os"
	"sync"
)

// gnet has no TLS. So a handshake runs on a goroutine, and the socket then goes
// to a loop like any other, where its tls.Conn only turns bytes into bytes.

// errNoInput ends a read for want of input. Package tls keeps its place after a time-out, even inside a record.
var errNoInput = os.ErrDeadlineExceeded

// A record holds at most this much.
type plaintext [16 << 10]byte

var plaintexts = sync.Pool{New: func() any { return new(plaintext) }}

// arrive takes bytes from the socket.
func (k *link) arrive(data []byte) {
	if k.tunnel == nil || k.discarding {
		k.read(data)
	} else {
		k.decrypt(data)
	}
}

// openTunnel reads what arrived along with the handshake or the upgrade.
func (k *link) openTunnel() {
	if k.tunnel != nil {
		k.decrypt(k.tunnel.unread)
	}
}

func (k *link) decrypt(records []byte) {
	v, buffer := k.tunnel, plaintexts.Get().(*plaintext)
	defer plaintexts.Put(buffer)
	v.unread = records
	for k.socket != nil && !k.discarding {
		before := k.socket.OutboundBuffered()
		n, err := v.tls.Read(buffer[:])
		if k.socket == nil {
			break
		}
		// TLS answers requests for new keys by itself, even to a client that reads nothing.
		if after := k.socket.OutboundBuffered(); after > before && after > k.loop.gateway.Limits().MaxBacklog {
			k.close()
			break
		}
		if n > 0 {
			k.read(buffer[:n])
		}
		if err != nil {
			if !errors.Is(err, errNoInput) {
				k.close()
			}
			break
		}
	}
	v.unread = nil // the loop reuses that memory
}

// write sends data, in one record if it fits.
func (k *link) write(data []byte) {
	if k.tunnel == nil || len(data) == 0 {
		k.put(data)
	} else if _, err := k.tunnel.tls.Write(data); err != nil {
		k.close()
	}
}

// endTunnel tells the client that the stream is whole.
func (k *link) endTunnel() {
	if k.tunnel != nil {
		_ = k.tunnel.tls.CloseWrite() // put takes every write
	}
}
