package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
)

var (
	// ErrInterrupted means that a message may or may not have been carried out.
	ErrInterrupted = errors.New("the connection dropped")
	// ErrClosed is the error of every call after [Client.Close].
	ErrClosed = errors.New("the client is closed")
)

// Options are all optional.
type Options struct {
	TLS    *tls.Config // for wss:// and tls://; see [Trust]
	Header http.Header // added to the WebSocket handshake
	// NoResume makes a dropped connection end the client.
	NoResume bool
	// NoFollow makes a [wire.ServerChange] end the client, which otherwise goes to that node.
	NoFollow bool
	// NoDatagrams keeps the client to its connection, even if the server offers UDP.
	NoDatagrams bool
	// SelfOnly is as in [State].
	SelfOnly bool
	// Silence is how long the server may be silent before the client pings it,
	// and then again before the connection counts as dropped. The default is 10 s.
	Silence time.Duration
	// OnFrame and OnSnapshot are as in [State]. They run with the client locked, so they must not call it.
	OnFrame    func(*State, wire.Frame)
	OnSnapshot func(*State)
}

// Client is one session with a realm. It is safe for concurrent use.
type Client struct {
	options Options
	life    context.Context
	end     context.CancelCauseFunc
	reader  sync.WaitGroup

	mu            sync.Mutex
	address       *url.URL
	state         *State
	transport     *transport
	online        bool               // false from a drop until the session has been resumed
	change        *wire.ServerChange // has come, and is yet to be followed
	following     *wire.ServerChange // from a change until the new node has placed, queued or refused the character
	placements    int                // arrivals and teleports
	notPlaced     error              // why the new node refused the character, after the latest change
	watchers      []*watcher
	subscriptions []*subscription
	readyIn       *wire.EnterWorld // the map on which the caller has taken control
	elsewhere     *wire.Elsewhere
}

type watcher struct {
	holds func(*State) bool
	done  chan struct{}
}

// Dial connects and says hello. The address is HOST:PORT, a ws:// or wss:// URL,
// tcp://HOST:PORT or tls://HOST:PORT. The context bounds this call only.
func Dial(ctx context.Context, address string, options Options) (*Client, error) {
	u, err := ParseAddress(address)
	if err != nil {
		return nil, err
	}
	t, err := connect(ctx, u, &options)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", shown(u), err)
	}
	c := &Client{address: u, options: options, transport: t, online: true}
	c.life, c.end = context.WithCancelCause(context.Background())
	t.carriers = newCarriers(c, t.conn)
	c.state = NewState(func(frame []byte) { c.transport.link.Write(frame) })
	c.state.OnFrame, c.state.SelfOnly = c.handle, options.SelfOnly
	if options.OnSnapshot != nil {
		c.state.OnSnapshot = func() { options.OnSnapshot(c.state) }
	}
	c.reader.Go(func() { c.run(t) })
	if _, err := Request[wire.Welcome](ctx, c, hello); err != nil {
		c.Close()
		return nil, fmt.Errorf("greeting %s: %w", shown(u), err)
	}
	return c, nil
}

// Close drops the connection. A character that is in the world stays for the
// server's grace time; call [Client.Logout] first to take it out at once.
func (c *Client) Close() {
	c.end(ErrClosed)
	c.reader.Wait()
}

// Done is closed once the client has ended for good.
func (c *Client) Done() <-chan struct{} { return c.life.Done() }

// Err says why the client has ended: a [wire.Closed] if the server ended it. It is nil until then.
func (c *Client) Err() error { return context.Cause(c.life) }

// Read calls look with the client locked. Look must not call the client or keep what it sees.
func (c *Client) Read(look func(*State)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	look(c.state)
}

// Wait blocks until a condition holds. It is tested now and after all input, as in [Client.Read].
func (c *Client) Wait(ctx context.Context, holds func(*State) bool) error {
	w := &watcher{holds, make(chan struct{})}
	c.Read(func(s *State) {
		if holds(s) {
			close(w.done)
		} else {
			c.watchers = append(c.watchers, w)
		}
	})
	if c.await(ctx, w.done) == nil {
		return nil
	}
	c.Read(func(*State) { c.watchers = without(c.watchers, w) })
	return c.await(ctx, w.done) // it may have come to hold just before that
}

// await prefers done, so that an answer that came just before the end is not lost.
func (c *Client) await(ctx context.Context, done <-chan struct{}) (err error) {
	select {
	case <-done:
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-c.life.Done():
		err = c.Err()
	}
	select {
	case <-done:
		return nil
	default:
		return err
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

// Send sends a message and awaits no answer. While the client is resuming or changing nodes it fails with [ErrInterrupted].
func (c *Client) Send(message wire.Message) error {
	return engine.Of(c).Update(func(s *State) error { return s.Send(message) })
}

// Move says that the character has walked to x, y in a straight line. Errors are as for [Client.Send].
func (c *Client) Move(x, y float32, facing uint8) error {
	return engine.Of(c).Update(func(s *State) error {
		s.Move(x, y, facing)
		return nil
	})
}

// Update is [Client.Read] for a function that also sends through the state, so
// that no [wire.Place] can come between reading a position and moving on from it.
func (c clientEngine) Update(act func(*State) error) (err error) {
	c.Read(func(s *State) {
		err = c.Err()
		if err == nil && !c.online {
			err = ErrInterrupted
		}
		if err == nil {
			err = act(s)
		}
	})
	if err != nil {
		return err
	}
	return c.flush()
}

// flush writes with the state unlocked, so that a full socket does not stop the reading.
func (c *Client) flush() error {
	c.mu.Lock()
	t := c.transport
	c.mu.Unlock()
	return c.flushTo(t, false)
}

func (c *Client) flushTo(t *transport, last bool) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	c.mu.Lock()
	if cap(t.out) > keptOutput {
		t.out = nil
	}
	now := t.now() // read once: by a later time the next flush could be due, and would get no timer
	t.out = t.link.Flush(t.out[:0], now, last)
	t.schedule(now)
	c.mu.Unlock()
	if len(t.out) == 0 {
		return nil
	}
	if err := t.write(ws.OpBinary, t.out); err != nil {
		return fmt.Errorf("%w: %w", ErrInterrupted, err)
	}
	return nil
}

// Drop cuts the connection as a network fault would, to try what a server does about one. The client then resumes.
func (c clientEngine) Drop() {
	c.Read(func(*State) { _ = c.transport.conn.Close() })
}

// clientEngine has the calls that only Tickhold's own load test makes on a client.
type clientEngine struct{ *Client }

// Engine returns the calls that only Tickhold's own load test makes.
func (c *Client) Engine(engine.Key) clientEngine { return clientEngine{c} }
