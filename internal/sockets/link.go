package sockets

import (
	"errors"
	"sync"
	"time"

	"github.com/panjf2000/gnet/v2"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
)

// linger is how long a client gets to read its last frames. Closing a socket
// that has unread input resets it, which can destroy them; so the server only
// stops writing, and reads on until the client closes.
const linger = 3 * time.Second

// link is one connection on a loop, which alone touches it, apart from Wake and its datagrams.
type link struct {
	loop    *loop
	next    *link      // in the loop's list of links to flush
	mu      sync.Mutex // held for calls of its sessions.Conn, since the port's goroutine brings datagrams
	guarded bool       // the loop holds mu
	slot    *slot      // nil without datagrams
	lagged  *lagged    // nil unless lag is added on purpose
	stream
	socket    gnet.Conn // nil once closed: its descriptor may be another client's by then
	index     int       // in loop.links
	closeBy   owner.Time
	writeShut bool

	nextWatched *link // in the loop's list of links that hold news
	acksDelayed bool  // and nothing has been read since, so the kernel has not undone it

	visitor *visitor // until it has a session
	tunnel  *visitor // nil without TLS
	early   []byte   // what arrived with the upgrade request

	footprints
}

// Wake implements [sessions.Link].
func (k *link) Wake() { k.loop.queue(k) }

func (k *link) open() {
	early := k.early
	k.early = nil
	conn, err := k.loop.gateway.Open(k, k.visitor.peer)
	if refusal, refused := errors.AsType[wire.Closed](err); refused {
		buffer, _ := wire.Append(make([]byte, headerRoom), refusal) // two strings always encode
		k.send(buffer, true)
		return
	}
	limitUnsent(k.socket.Fd())
	k.visitor.leave()
	k.conn, k.visitor = conn, nil
	k.addLag()
	if len(early) > 0 {
		k.read(early)
	}
	k.openTunnel()
}

func (k *link) read(data []byte) {
	k.acksDelayed = false
	reply, goodbye := k.receive(data)
	if reply != nil && k.socket.OutboundBuffered() < k.loop.gateway.Limits().SkipBacklog {
		k.write(reply)
	}
	switch {
	case goodbye:
		k.close()
	case k.line != nil:
		k.awaitArrival() // and no rests, which would add to the lag
	case k.conn != nil:
		k.loop.countRead(k.conn.Heard())
	}
}

func (k *link) flush() {
	if k.socket == nil || k.closeBy != 0 {
		return
	}
	if k.line != nil {
		k.line.Flush(k.socket.OutboundBuffered())
		k.awaitArrival()
		return
	}
	buffer, last := k.conn.Flush(k.loop.buffer[:headerRoom], k.socket.OutboundBuffered())
	k.loop.buffer = buffer
	k.send(buffer, last)
	if k.loop.pause > 0 && k.socket != nil && !k.acksDelayed && len(buffer) > headerRoom {
		k.acksDelayed = true
		delayAcks(k.socket.Fd())
	}
}

func (k *link) send(buffer []byte, last bool) {
	k.write(k.seal(buffer, last))
	if last {
		k.endTunnel()
		k.closeBy = k.loop.gateway.Clock.Now().Add(linger)
		k.stopWriting()
	}
}

func (k *link) put(data []byte) {
	if k.socket != nil && len(data) > 0 {
		if _, err := k.socket.Write(data); err != nil {
			k.close()
		}
	}
}

func (k *link) stopWriting() {
	if k.socket != nil && !k.writeShut && k.socket.OutboundBuffered() == 0 {
		k.writeShut = true
		if shutdownWrite(k.socket.Fd()) != nil {
			k.close()
		}
	}
}

func (k *link) check() {
	switch now := k.loop.now; {
	case k.closeBy != 0 && now >= k.closeBy:
		k.close()
	case k.closeBy != 0:
		k.stopWriting()
	case k.loop.shuttingDown:
		k.conn.Expel(wire.ClosedShutdown, "The server is shutting down.")
	default:
		k.conn.Check(now, k.backlog())
		k.trace()
	}
}

// close runs release before it returns.
func (k *link) close() {
	if k.socket != nil {
		_ = k.socket.EventLoop().Close(k.socket)
	}
}

func (k *link) release() {
	if k.line != nil {
		k.guard(func() { k.line.Deliver(nil, owner.Never) }) // what a client sent before it closed still counts
	}
	if k.slot != nil {
		k.loop.udp.links.remove(k.slot)
	}
	if k.conn != nil {
		k.conn.Close()
	} else {
		k.visitor.leave()
	}
}

// guard holds the link's lock, and keeps a panic from ending the loop that other clients share. Calls may nest.
func (k *link) guard(work func()) {
	if !k.guarded {
		k.mu.Lock()
		k.guarded = true
		defer k.unguard()
	}
	if fault := owner.Try(work); fault != nil {
		fault.Log(k.loop.gateway.Log, "a connection")
		k.close()
	}
}

func (k *link) unguard() {
	k.guarded = false
	k.mu.Unlock()
}
