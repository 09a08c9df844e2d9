package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
)

const (
	maxRequests = 256 // awaiting their answers
	// A request that its caller gave up on takes its own late answer for this long, so that no later request does.
	abandonedFor = 30 * time.Second
)

// ErrTooManyRequests means that 256 requests already await their answers.
var ErrTooManyRequests = errors.New("too many requests await their answers")

type request struct {
	op         wire.Opcode
	answeredBy func(wire.Frame) bool
	replyOp    wire.Opcode // of a request that takes turns, and otherwise 0
	travels    bool        // an arrival answers it, on whichever node
	forgetAt   time.Time   // zero while the caller waits

	done  chan struct{}
	reply []byte
	err   error
}

// Request sends a message and returns the next R from the server, or the
// message's refusal as a [wire.Refused] error. While the client is resuming, it waits to send.
// It also waits for an earlier request of the same type or with the same R, since
// answers carry no ids, and one can overtake another.
func Request[R wire.Message](ctx context.Context, c *Client, message wire.Message) (reply R, err error) {
	op := opOf[R]()
	body, err := c.request(ctx, message, &request{
		replyOp: op, travels: op == opOf[wire.EnterWorld](), answeredBy: func(frame wire.Frame) bool { return frame.Op == op },
	})
	if err != nil {
		return reply, err
	}
	return decode[R](body)
}

func (c *Client) request(ctx context.Context, message wire.Message, r *request) ([]byte, error) {
	r.op, r.done = message.Spec().Op, make(chan struct{})
	var err error
	if waited := c.Wait(ctx, func(s *State) bool {
		if c.forgetAbandoned(); !c.canSend(ctx) || slices.ContainsFunc(c.requests, r.waitsFor) {
			return false
		}
		if len(c.requests) >= maxRequests {
			err = ErrTooManyRequests
		} else if err = s.Send(message); err == nil {
			c.requests = append(c.requests, r)
		}
		return true
	}); waited != nil {
		return nil, waited
	}
	if err != nil {
		return nil, err
	}
	_ = c.flush() // a failed write interrupts the request
	if err := c.await(ctx, r.done); err != nil {
		c.Read(func(*State) { r.forgetAt = time.Now().Add(abandonedFor) })
		return nil, err
	}
	return r.reply, r.err
}

// waitsFor says whether the answers of the two could be mistaken for each other.
func (r *request) waitsFor(earlier *request) bool {
	return r.replyOp != 0 && (r.replyOp == earlier.replyOp || r.op == earlier.op)
}

func (c *Client) canSend(ctx context.Context) bool {
	return c.online && ctx.Err() == nil && c.Err() == nil
}

func (c *Client) forgetAbandoned() {
	c.requests = slices.DeleteFunc(c.requests, func(r *request) bool { return !r.forgetAt.IsZero() && time.Now().After(r.forgetAt) })
}

func (c *Client) answer(frame wire.Frame) {
	c.forgetAbandoned()
	refused, isRefusal := As[wire.Refused](frame)
	index := slices.IndexFunc(c.requests, func(r *request) bool {
		return isRefusal && r.op == refused.Request || r.answeredBy(frame)
	})
	if index < 0 {
		return
	}
	r := c.requests[index]
	c.requests = slices.Delete(c.requests, index, index+1)
	if r.reply = bytes.Clone(frame.Body); isRefusal {
		r.err = refused
	}
	close(r.done)
}

// interrupt fails the requests whose answers went down with a connection.
func (c *Client) interrupt(lost func(*request) bool) {
	c.Read(func(*State) { c.fail(cmp.Or(c.Err(), ErrInterrupted), lost) })
}

func (c *Client) fail(err error, chosen func(*request) bool) {
	c.requests = slices.DeleteFunc(c.requests, func(r *request) bool {
		if !chosen(r) {
			return false
		}
		r.err = err
		close(r.done)
		return true
	})
}
