package sockets

import (
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/tickhold/tickhold/internal/datagram"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
)

const (
	batchSize = 64
	// udpBuffer is asked for in each direction. The system may grant less.
	udpBuffer = 4 << 20
)

// batch is the datagrams of one system call.
type batch struct {
	count     int
	addresses [batchSize]datagram.Address
	sizes     [batchSize]int
	data      [batchSize][datagram.MaxSize + 16]byte // so that one which is too long is seen to be
	batchHeaders
}

func (b *batch) datagram(i int) []byte { return b.data[i][:b.sizes[i]] }

// udpPort is the one socket for all datagrams. A goroutine of its own reads it, which is all that a flood can take.
// Each loop writes its links' datagrams.
type udpPort struct {
	socket  *udpSocket
	address string
	port    uint16
	links   linkTable
	rests

	in      batch
	quit    chan struct{}
	running sync.WaitGroup
}

func listenUDP(g *sessions.Gateway) (*udpPort, error) {
	socket, address, err := openUDP(g.Settings.UDPListen)
	if err != nil {
		return nil, err
	}
	p := &udpPort{socket: socket, address: address.String(), port: address.AddrPort().Port(), quit: make(chan struct{})}
	p.prepareRests(g)
	p.mostGathered = min(p.mostGathered, socket.holds()/2)
	p.links.prepare()
	p.running.Go(p.read)
	p.running.Go(func() { p.links.keepTime(g.Clock, p.quit) })
	return p, nil
}

// close follows the end of the loops.
func (p *udpPort) close() error {
	close(p.quit)
	p.socket.interrupt()
	p.running.Wait()
	return p.socket.close()
}

// read rests between rounds as a loop does.
func (p *udpPort) read() {
	for !p.hasQuit() {
		began := p.gateway.Clock.Now()
		emptied := p.readRound(began)
		p.choosePause(began)
		if p.pause > 0 && emptied {
			p.readUpTo.Store(int64(began))
			signal(p.caughtUp)
			p.rest()
			continue
		}
		p.readUpTo.Store(int64(owner.Never))
		signal(p.caughtUp)
		if emptied {
			p.socket.wait()
		} else {
			runtime.Gosched()
		}
	}
	p.readUpTo.Store(int64(owner.Never))
}

func (p *udpPort) hasQuit() bool {
	select {
	case <-p.quit:
		return true
	default:
		return false
	}
}

func (p *udpPort) rest() {
	p.restTimer.Reset(p.nextRest())
	select {
	case <-p.endRest:
	case <-p.restTimer.C:
	case <-p.quit:
	}
}

func (p *udpPort) readRound(began owner.Time) (emptied bool) {
	for now := began; now.Sub(began) < longestCatchUp; {
		p.socket.read(&p.in)
		now = p.gateway.Clock.Now() // after the read, or an echo could seem to come before its probe
		p.gateway.Stats.DatagramsIn.Add(uint64(p.in.count))
		for from := 0; from < p.in.count; from += loadedTogether {
			p.takeGroup(from, min(from+loadedTogether, p.in.count), now)
		}
		if p.in.count < batchSize {
			return true
		}
	}
	return false
}

func (p *udpPort) takeGroup(from, to int, now owner.Time) {
	var links [loadedTogether]*link
	for i := from; i < to; i++ {
		if id, whole := datagram.LinkOf(p.in.datagram(i)); whole {
			links[i-from] = p.links.find(id)
		}
	}
	expectDatagrams(links[:])
	for i := from; i < to; i++ {
		p.take(links[i-from], &p.in.addresses[i], p.in.datagram(i), now)
	}
}

// take counts a datagram for no link as refused.
func (p *udpPort) take(k *link, from *datagram.Address, data []byte, now owner.Time) {
	var accepted, canWait bool
	if k != nil {
		accepted, canWait = k.takeDatagram(from, data, now)
	}
	if accepted {
		p.count(canWait)
		return
	}
	p.others++ // a flood ends the rests, in which the socket would overflow
	p.gateway.Stats.RefusedDatagrams.Add(1)
}

// takeDatagram runs on the port's goroutine.
func (k *link) takeDatagram(from *datagram.Address, data []byte, now owner.Time) (accepted, canWait bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.lagged != nil {
		k.lagged.in.Put(from, data, now, k.line.Network, k.lagged.random)
		k.conn.Wake() // its flush sets the timer
		return true, false
	}
	if fault := owner.Try(func() { accepted = k.conn.ReceiveDatagram(from, data, now) }); fault != nil {
		fault.Log(k.loop.gateway.Log, "a datagram")
		k.conn.Cut()
	}
	heard, forTick := k.conn.Heard()
	return accepted, forTick || heard != now
}

// OpenDatagrams implements [sessions.DatagramLink].
func (k *link) OpenDatagrams() (port uint16, id uint32) {
	k.slot = k.loop.udp.links.add(k)
	return k.loop.udp.port, k.slot.id
}

// WakeAt implements [sessions.DatagramLink].
func (k *link) WakeAt(at owner.Time) { k.loop.udp.links.wakeAt(k.slot, at) }

// SendDatagram implements [sessions.DatagramLink]. Only a flush calls it, so it runs on the loop.
func (k *link) SendDatagram(to *datagram.Address, data []byte) {
	if k.lagged != nil {
		k.lagged.out.Put(to, data, k.loop.gateway.Clock.Now(), k.line.Network, k.lagged.random)
	} else {
		k.loop.sendDatagram(to, data)
	}
}

func (l *loop) sendDatagram(to *datagram.Address, data []byte) {
	b := l.datagrams
	b.addresses[b.count] = *to
	b.sizes[b.count] = copy(b.data[b.count][:], data)
	b.count++
	if b.count == batchSize {
		l.writeDatagrams()
	}
}

// longestWrite bounds how long a loop waits for room in the socket. What finds none is lost, and repeated.
const longestWrite = 5 * time.Millisecond

func (l *loop) writeDatagrams() {
	if b := l.datagrams; b != nil && b.count > 0 {
		l.gateway.Stats.DatagramsOut.Add(uint64(b.count))
		l.udp.socket.write(b)
		b.count = 0
	}
}

func listenOnUDP(listen string) (*net.UDPConn, error) {
	address, err := net.ResolveUDPAddr("udp", listen)
	if err != nil {
		return nil, err
	}
	conn, err := net.ListenUDP("udp", address)
	if err == nil {
		_, _ = conn.SetReadBuffer(udpBuffer), conn.SetWriteBuffer(udpBuffer) // smaller ones only lose more
	}
	return conn, err
}
