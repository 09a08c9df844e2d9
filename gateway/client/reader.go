package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
)

const (
	defaultSilence = 10 * time.Second
	lastWrite      = time.Second // the most that closing waits for a full socket
	firstRetry     = 50 * time.Millisecond
	longestRetry   = 2 * time.Second
	// The server may notice a drop later than the client, and its grace starts only then.
	beyondGrace = 5 * time.Second
)

// run reads connection after connection until the client ends.
func (c *Client) run(t *transport) {
	var giveUp time.Time
	var retry time.Duration
	for t != nil {
		err := fmt.Errorf("%w: %w", ErrInterrupted, c.readAll(t))
		var login wire.LoggedIn
		var change, following *wire.ServerChange
		var wasOnline bool
		c.Read(func(s *State) {
			login, change, following, wasOnline = s.Login, c.change, c.following, c.online
			c.change, c.following, c.online = nil, change, false
		})
		switch {
		case change != nil:
			t = c.follow(change)
			continue
		case following != nil && login.ResumeToken == "":
			c.end(followFailed(following, err))
		case login.ResumeToken == "" || c.options.NoResume:
			c.end(err)
		}
		if wasOnline || following != nil {
			giveUp, retry = time.Now().Add(time.Duration(login.GraceMillis)*time.Millisecond+beyondGrace), firstRetry
		}
		ctx, cancel := context.WithDeadline(c.life, giveUp)
		t = c.redial(ctx, &retry)
		cancel()
		if t == nil {
			c.end(err)
		} else {
			c.greet(t, wire.Resume{Token: login.ResumeToken})
		}
	}
}

// greet carries the session on over a new connection.
func (c *Client) greet(t *transport, login wire.Message) {
	t.carriers = newCarriers(c, t.conn)
	c.Read(func(s *State) {
		c.transport = t
		engine.Of(s).Reconnect()
		_ = s.Send(hello) // these two always encode
		_ = s.Send(login)
	})
	_ = c.flush() // a failed write ends the next read
}

// redial waits a random part of each pause, so that clients which dropped together do not return together.
func (c *Client) redial(ctx context.Context, pause *time.Duration) *transport {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(rand.N(*pause)):
			*pause = min(2**pause, longestRetry)
			if t, err := connect(ctx, c.address, &c.options); err == nil {
				return t
			}
		}
	}
	return nil
}

func (c *Client) readAll(t *transport) error {
	defer t.close()
	defer context.AfterFunc(c.life, func() { c.hangUp(t) })()
	defer t.conn.Close()
	silence := cmp.Or(c.options.Silence, defaultSilence)
	ping := time.AfterFunc(silence, c.probe)
	defer ping.Stop()
	buffer := make([]byte, 4<<10)
	for {
		if err := t.conn.SetReadDeadline(time.Now().Add(2 * silence)); err != nil {
			return err
		}
		n, err := t.read(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return errors.New("the server is silent")
		}
		if n > 0 {
			c.receive(t.carriers, func() { t.check(t.link.Receive(buffer[:n], t.now())) })
		}
		if err != nil {
			return err
		}
		ping.Reset(silence)
	}
}

// hangUp first gives the connection what only datagrams have carried, since nobody will repeat it.
func (c *Client) hangUp(t *transport) {
	defer t.conn.Close()
	var up bool
	c.Read(func(*State) { up = t.link.Up() })
	if up {
		defer time.AfterFunc(lastWrite, func() { _ = t.conn.Close() }).Stop()
		_ = c.flushTo(t, true)
	}
}

// probe asks for a sign of life over the connection, which a Ping's answer need not take.
func (c *Client) probe() {
	_ = engine.Of(c).Update(func(s *State) error {
		if c.transport.link.Probe() {
			return nil
		}
		return s.Send(wire.Ping{})
	})
}

// receive runs what gives a link input, and then sends the answers.
func (c *Client) receive(k *carriers, input func()) {
	var answered bool
	c.Read(func(*State) {
		input()
		c.afterInput()
		answered = k.schedule(k.now())
	})
	if answered {
		_ = c.flush() // a failed write ends the next read
	}
}

// afterInput acts on what the state has learnt. The lock is held.
func (c *Client) afterInput() {
	if c.change != nil {
		c.state.Closed = nil
		_ = c.transport.conn.Close() // this node has no more to say
	}
	c.wakeWatchers()
	switch closed := c.state.Closed; {
	case closed != nil && c.following != nil:
		c.end(followFailed(c.following, *closed))
	case closed != nil:
		c.end(*closed)
	}
}

// wakeWatchers ends each wait whose condition has come to hold. The lock is held.
func (c *Client) wakeWatchers() {
	c.watchers = slices.DeleteFunc(c.watchers, func(w *watcher) bool {
		holds := w.holds(c.state)
		if holds {
			close(w.done)
		}
		return holds
	})
}

func (c *Client) handle(frame wire.Frame) {
	switch frame.Op {
	case wire.OpOf[wire.LoggedIn](), wire.OpOf[wire.WorldLogout]():
		// In the world it waits for the Place: a move that follows lost ones could be corrected.
		if c.state.World == nil && c.following == nil {
			c.online, c.readyIn = true, nil
		}
	case wire.OpOf[wire.ServerChange]():
		c.online, c.readyIn, c.notPlaced = false, nil, nil
		if change, ok := As[wire.ServerChange](frame); ok && !c.options.NoFollow {
			c.change = &change
		}
	case wire.OpOf[wire.Elsewhere]():
		if to, ok := As[wire.Elsewhere](frame); ok {
			c.elsewhere = &to
		}
	case wire.OpOf[wire.LoginQueue]():
		c.online, c.following = true, nil
	case wire.OpOf[wire.Place]():
		c.online, c.following = true, nil
		switch c.state.Place.Cause {
		case wire.PlaceArrived:
			c.placements++
			c.retakeControl()
		case wire.PlaceTeleported:
			c.placements++
		}
	case wire.OpOf[wire.Refused]():
		if refused, _ := As[wire.Refused](frame); !c.online && refused.Request == wire.OpOf[wire.Resume]() {
			c.resumeRefused(refused)
		} else if c.following != nil {
			c.followRefused(refused)
		} else if refused.Request == wire.OpOf[wire.SelectCharacter]() {
			c.notPlaced = refused // after a wait in the new node's queue
		}
	}
	c.publish(frame)
	if c.options.OnFrame != nil {
		c.options.OnFrame(c.state, frame)
	}
}

// retakeControl makes a resume invisible: the caller has already loaded this map's scene.
func (c *Client) retakeControl() {
	if world := c.state.World; world != nil && c.readyIn != nil && *world == *c.readyIn {
		_ = c.state.Send(wire.WorldReady{}) // it always encodes
	} else {
		c.readyIn = nil
	}
}

func (c *Client) resumeRefused(refused wire.Refused) {
	if Is(refused, wire.ErrBusy) {
		_ = c.transport.conn.Close() // and try again
	} else {
		c.end(fmt.Errorf("%w, and the session could not be resumed: %w", ErrInterrupted, refused))
	}
}
