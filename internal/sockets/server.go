// Package sockets connects a [sessions.Gateway] to the network: WebSocket and
// TCP on gnet event loops, and HTTP on the WebSocket's port, each with or without TLS; and a port for datagrams.
//
// Connections are accepted, greeted and upgraded on ordinary goroutines and then
// handed to a loop. What a connection's bytes mean is the job of a stream,
// which knows nothing of gnet.
package sockets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/internal/sessions"
)

// closeWait is how long Close gives clients to take their last frames.
const closeWait = time.Second

// Server owns the listeners and the event loops.
type Server struct {
	gateway  *sessions.Gateway
	web, tcp *listener // tcp is nil when TCP is off
	http     *http.Server
	udp      *udpPort // nil when it is off
	loops    []*loop
	readers  []*rests // of the loops and udp
	turn     atomic.Uint64

	accepting sync.WaitGroup
	closeOnce sync.Once
	closeErr  error
	// handover is held for reading while a connection goes to a loop, as gnet waits for ever on a stopped one.
	handover sync.RWMutex
	stopped  bool
}

// Listen opens the ports in g.Settings and starts to serve. The WebSocket is
// at /ws and at /. Other HTTP requests go to web, which may be nil.
func Listen(g *sessions.Gateway, web http.Handler) (*Server, error) {
	s := &Server{gateway: g, http: &http.Server{}}
	if err := s.open(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.http = newHTTPServer(s, web)
	s.accepting.Go(func() { _ = s.http.Serve(s.web) }) // it fails only once the listener is closed
	if s.tcp != nil {
		s.accepting.Go(s.acceptTCP)
	}
	return s, nil
}

func (s *Server) open() (err error) {
	settings := &s.gateway.Settings
	s.web, err = listen(s.gateway, settings.Listen, settings.ProxyProtocol)
	if err != nil {
		return fmt.Errorf("gateway.listen: %w", err)
	}
	if settings.TCPListen != "" {
		s.tcp, err = listen(s.gateway, settings.TCPListen, settings.TCPProxyProtocol)
		if err != nil {
			return fmt.Errorf("gateway.tcp_listen: %w", err)
		}
	}
	if settings.UDPListen != "" {
		s.udp, err = listenUDP(s.gateway)
		if err != nil {
			return fmt.Errorf("gateway.udp_listen: %w", err)
		}
		s.readers = append(s.readers, &s.udp.rests)
	}
	for range cmp.Or(settings.Loops, runtime.GOMAXPROCS(0)) {
		l, err := startLoop(s.gateway, s.udp)
		if err != nil {
			return fmt.Errorf("starting an event loop: %w", err)
		}
		s.loops, s.readers = append(s.loops, l), append(s.readers, &l.rests)
	}
	return nil
}

// Addr returns the HOST:PORT of the WebSocket and HTTP listener.
func (s *Server) Addr() string { return s.web.Addr().String() }

// TCPAddr returns the HOST:PORT of the TCP listener, or "" if there is none.
func (s *Server) TCPAddr() string {
	if s.tcp == nil {
		return ""
	}
	return s.tcp.Addr().String()
}

// UDPAddr returns the HOST:PORT for datagrams, or "" if there is none.
func (s *Server) UDPAddr() string {
	if s.udp == nil {
		return ""
	}
	return s.udp.address
}

func (s *Server) acceptTCP() {
	for {
		v, err := s.tcp.accept()
		if err != nil {
			return
		}
		s.adopt(v, v.newLink(false, nil))
	}
}

// adopt hands an accepted connection to a loop.
func (s *Server) adopt(v *visitor, k *link) {
	s.handover.RLock()
	defer s.handover.RUnlock()
	if s.stopped {
		_ = v.Close()
		return
	}
	v.link = k
	if err := s.loops[s.turn.Add(1)%uint64(len(s.loops))].enroll(v, k); err != nil {
		_ = v.Close()
		s.web.warnRarely(warningFiles, "error", err)
	}
}

// StopAccepting closes the listeners and HTTP connections. Sessions go on.
func (s *Server) StopAccepting() {
	s.handover.Lock()
	s.stopped = true
	s.handover.Unlock()
	_ = s.http.Close()
	for _, l := range []*listener{s.web, s.tcp} {
		if l != nil {
			_ = l.Close()
		}
	}
	s.accepting.Wait()
}

// Close ends every session that is left, gives the clients up to a second to
// take their last frames, and stops the loops. It may be called more than once.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		s.StopAccepting()
		ctx, cancel := context.WithTimeout(context.Background(), closeWait)
		defer cancel()
		for _, l := range s.loops {
			close(l.closing)
		}
		for _, l := range s.loops {
			s.closeErr = errors.Join(s.closeErr, l.stop(ctx))
		}
		if s.udp != nil {
			s.closeErr = errors.Join(s.closeErr, s.udp.close())
		}
	})
	return s.closeErr
}
