//go:build linux

package main

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/gobwas/ws"
	"github.com/panjf2000/gnet/v2"
	"github.com/panjf2000/gnet/v2/pkg/logging"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/floors"
	"github.com/tickhold/tickhold/bench/peers/internal/wsframe"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// server runs on a single event loop, which alone touches clients.
type server struct {
	gnet.BuiltinEventEngine
	clients []gnet.Conn // upgraded connections; each one's context is its index here
	ticking sync.Once
	frames  wsframe.Codec
}

func serve(o contract.Options) error {
	return gnet.Run(&server{}, "tcp://"+o.Address(), gnet.WithNumEventLoop(1), gnet.WithLogger(quiet{logging.GetDefaultLogger()}))
}

func (s *server) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Peek(-1)
	if c.Context() == nil {
		return s.upgrade(c, data)
	}
	for {
		frame, rest, ok := s.frames.Cut(data)
		if !ok {
			break
		}
		if frame.Header.OpCode == ws.OpClose {
			return gnet.Close
		}
		data = rest
	}
	if used := c.InboundBuffered() - len(data); used > 0 {
		_, _ = c.Discard(used)
	}
	return gnet.None
}

func (s *server) upgrade(c gnet.Conn, request []byte) gnet.Action {
	if !bytes.Contains(request, []byte("\r\n\r\n")) {
		return gnet.None
	}
	if _, err := ws.Upgrade(c); err != nil {
		return gnet.Close
	}
	c.SetContext(len(s.clients))
	s.clients = append(s.clients, c)
	s.ticking.Do(func() { go s.tick(c.EventLoop()) })
	return gnet.None
}

func (s *server) OnClose(c gnet.Conn, _ error) gnet.Action {
	if index, upgraded := c.Context().(int); upgraded {
		last := len(s.clients) - 1
		s.clients[index] = s.clients[last]
		s.clients[index].SetContext(index)
		s.clients = s.clients[:last]
	}
	return gnet.None
}

func (s *server) tick(loop gnet.EventLoop) {
	for range time.Tick(workload.Interval) {
		if loop.Execute(context.Background(), gnet.RunnableFunc(s.broadcast)) != nil {
			return
		}
	}
}

// broadcast goes backwards because a failed write removes that client at once.
func (s *server) broadcast(context.Context) error {
	for i := len(s.clients) - 1; i >= 0; i-- {
		_, _ = s.clients[i].Write(floors.UpdateFrame)
	}
	return nil
}

// quiet keeps only gnet's errors: it would warn of every bot that leaves.
type quiet struct{ logging.Logger }

func (quiet) Infof(string, ...any) {}
func (quiet) Warnf(string, ...any) {}
