package sockets

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"

	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
)

const (
	// sendBuffer keeps the kernel from hiding megabytes of backlog from the gateway.
	sendBuffer   = 64 << 10
	closingSweep = 5 * time.Millisecond
)

// loop is one gnet event loop, and a goroutine that wakes it to flush and to check time limits.
type loop struct {
	gnet.BuiltinEventEngine
	udp    *udpPort // nil when datagrams are off
	engine *gnet.Client
	open   atomic.Int64

	wanted, closing, quit chan struct{}
	scheduler             sync.WaitGroup
	wakeUp                net.Conn // the writing end of the wake-up socket
	tasks                 atomic.Uint32
	rests
	newsWatch
	lagging

	mu          sync.Mutex
	first, last *link // to flush; linked through the links, so that adding one cannot allocate
	resting     bool

	// Only the event loop touches the rest.
	links        []*link
	buffer       []byte
	datagrams    *batch // to write
	now          owner.Time
	shuttingDown bool
}

func startLoop(g *sessions.Gateway, udp *udpPort) (l *loop, err error) {
	l = &loop{
		udp: udp, buffer: make([]byte, headerRoom, sendBuffer),
		wanted: make(chan struct{}, 1), closing: make(chan struct{}), quit: make(chan struct{}),
	}
	if udp != nil {
		l.datagrams = new(batch)
	}
	l.prepareRests(g)
	l.prepareNews()
	l.prepareLag(&g.Settings)
	l.engine, err = gnet.NewClient(l, gnet.WithNumEventLoop(1), gnet.WithTCPNoDelay(gnet.TCPNoDelay), gnet.WithLogger(errorLog{g.Log}))
	if err != nil {
		return nil, err
	}
	if err := l.engine.Start(); err != nil {
		return nil, err
	}
	if err := l.openWakeUpSocket(); err != nil {
		return nil, errors.Join(err, l.engine.Stop())
	}
	return l, nil
}

func (l *loop) enroll(v *visitor, k *link) error {
	if err := v.SetWriteBuffer(sendBuffer); err != nil {
		return err
	}
	// On closing, gnet would reuse the memory of these strings, which package net still holds.
	v.LocalAddr().(*net.TCPAddr).Zone, v.RemoteAddr().(*net.TCPAddr).Zone = "", ""
	k.loop, k.visitor = l, v
	// A listener enrolls one at a time, so with rests it would take only one for each.
	l.enrolling.Add(1)
	defer l.enrolling.Add(-1)
	signal(l.endRest)
	_, err := l.engine.EnrollContext(v.TCPConn, k)
	return err
}

func (l *loop) flush() {
	l.mu.Lock()
	next := l.first
	l.first, l.last = nil, nil
	l.mu.Unlock()
	var room [loadedTogether]*link
	for next != nil {
		var group []*link
		next, group = takeForFlush(next, room[:0])
		for _, k := range group {
			k.guard(k.flush)
		}
		l.flushes += len(group)
	}
	l.writeDatagrams()
}

// sweep goes backwards because a link that closes is replaced by the last one.
func (l *loop) sweep() {
	l.now = l.gateway.Clock.Now()
	l.weighFlushes()
	for i := len(l.links) - 1; i >= 0; i-- {
		k := l.links[i]
		k.guard(k.check)
	}
}

// stop follows the closing of l.closing, and waits for the clients to go until ctx ends.
func (l *loop) stop(ctx context.Context) error {
	for l.open.Load() > 0 && ctx.Err() == nil {
		time.Sleep(closingSweep)
	}
	close(l.quit)
	l.scheduler.Wait()
	return errors.Join(l.engine.Stop(), l.wakeUp.Close())
}

func (l *loop) OnOpen(socket gnet.Conn) ([]byte, gnet.Action) {
	k, isClient := socket.Context().(*link)
	if !isClient {
		return nil, gnet.None
	}
	k.socket, k.index = socket, len(l.links)
	l.links = append(l.links, k)
	l.open.Add(1)
	k.guard(k.open)
	return nil, gnet.None
}

// OnTraffic always takes all the input, so gnet buffers none.
func (l *loop) OnTraffic(socket gnet.Conn) gnet.Action {
	data, _ := socket.Next(-1)
	if k, isClient := socket.Context().(*link); isClient {
		k.guard(func() { k.arrive(data) })
	} else {
		l.runTasks()
	}
	return gnet.None
}

func (l *loop) OnClose(socket gnet.Conn, _ error) gnet.Action {
	k, isClient := socket.Context().(*link)
	if !isClient {
		return gnet.None
	}
	end := len(l.links) - 1
	moved := l.links[end]
	l.links[k.index], moved.index = moved, k.index
	l.links[end], l.links = nil, l.links[:end]
	k.socket = nil
	k.guard(k.release)
	l.open.Add(-1)
	return gnet.None
}

// errorLog keeps only gnet's errors: it would warn of every client that leaves.
type errorLog struct{ log *slog.Logger }

func (errorLog) Debugf(string, ...any) {}
func (errorLog) Infof(string, ...any)  {}
func (errorLog) Warnf(string, ...any)  {}
func (e errorLog) Errorf(format string, args ...any) {
	e.log.Error("an event loop failed", "error", fmt.Sprintf(format, args...))
}
func (e errorLog) Fatalf(format string, args ...any) { e.Errorf(format, args...) }
