package sessions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
)

const (
	// A client may go over its rates by this many messages, and by ten more each second, before it is closed.
	excessBurst = 500
	excessCost  = owner.Time(time.Second / 10)
	assetPiece  = 32 << 10
)

// Receive takes the connection's next bytes. It does not keep data.
func (c *Conn) Receive(data []byte) {
	if now := c.gateway.Clock.Now(); c.datagrams == nil {
		c.receiveStream(data, now)
	} else {
		c.datagrams.receivePieces(data, now)
	}
}

// receiveStream takes the next bytes of the client's stream, from either carrier.
func (c *Conn) receiveStream(data []byte, now owner.Time) {
	g, carriers := c.gateway, c.datagrams
	g.Stats.BytesIn.Add(uint64(len(data)))
	buffered := len(c.partial) > 0
	if buffered {
		c.partial = append(c.partial, data...)
		data = c.partial
	}
	for len(data) > 0 {
		frame, size, err := wire.CutFrame(data, wire.MaxClientFrame)
		if err != nil {
			c.Expel(wire.ClosedProtocol, fmt.Sprintf("A frame may hold at most %d bytes.", wire.MaxClientFrame))
			data = nil
			break
		}
		if size == 0 {
			break
		}
		data, c.heard = data[size:], now // part of a frame is no sign of life
		if !c.handle(frame) {
			data = nil
		}
		if c.datagrams != carriers {
			c.partial = nil
			c.datagrams.receivePieces(data, now)
			return
		}
	}
	if !buffered || len(data) != len(c.partial) {
		c.partial = append([]byte(nil), data...)
	}
}

// handle returns false when the connection is to be read no further.
func (c *Conn) handle(frame wire.Frame) bool {
	g, s := c.gateway, c.session.Load()
	index := int(g.routeIndex[frame.Op]) - 1
	if index < 0 {
		return c.broke("Opcode %v is not one that a client sends.", frame.Op)
	}
	r := &g.routes[index]
	c.forTick = r.Tag == wire.World || r.Op == wire.OpOf[wire.RoundTripEcho]()
	if len(frame.Body) > r.MaxSize {
		return c.broke("%s may hold at most %d bytes, not %d.", r.Name, r.MaxSize, len(frame.Body))
	}
	header := c.header
	c.header = requestapi.RequestHeader{}
	if frame.Op == wire.OpOf[requestapi.RequestHeader]() {
		return c.readHeader(header, frame.Body)
	}
	if header.ID != 0 && s.isRepeat(r.Row, header) {
		return c.Tolerate(1)
	}
	inlet, verdict := s.admit(c, index, c.heard)
	if verdict == accepted && r.Login && !g.addresses.allowLogin(c.address, c.heard) {
		verdict = tooFast
	}
	if verdict == tooFast && frame.Op == wire.OpOf[datagramapi.UseDatagrams]() {
		verdict = accepted // pieces follow it whatever we say, and a connection has only one
	}
	var refusal error
	switch verdict {
	case ended:
		c.header = header
		return c.session.Load() != s && c.handle(frame) // it was resuming another session at this moment
	case wrongState:
		return c.broke("%s is not allowed in the state %q.", r.Name, messages.StateNames(s.State())[0])
	case tooFast:
		g.Stats.RateLimited.Add(1)
		if !c.Tolerate(1) {
			return false
		}
		refusal = wire.ErrTooFast
	case overtaken:
		refusal = wire.ErrNotNow
	default:
		err := c.decode(r.Row, frame.Body)
		if isBadNumber(err) {
			refusal = errBadNumber
		} else if err != nil {
			return c.broke("%s could not be read: %.200v.", r.Name, err)
		}
	}
	c.deliver(s, inlet, r.Row, header, refusal)
	return true
}

var errBadNumber = wire.Refusal("bad_number", "That number is too large, or cannot be used here.")

// isBadNumber says that a number does not fit its field. A player can type one, so it is no sign of a broken client.
func isBadNumber(err error) bool {
	wrong, is := errors.AsType[*json.UnmarshalTypeError](err)
	return is && strings.HasPrefix(wrong.Value, "number ")
}

func (c *Conn) readHeader(earlier requestapi.RequestHeader, body []byte) bool {
	if err := wire.Decode(body, &c.header); err != nil || c.header.ID == 0 || earlier.ID != 0 {
		return c.broke("A RequestHeader needs an id from 1, and then its request.")
	}
	return true
}

// deliver hands the decoded message to its owner, unless there is a reason to refuse it.
func (c *Conn) deliver(s *Session, inlet Inlet, row *messages.Row, header requestapi.RequestHeader, refusal error) {
	c.input.Request = 0
	if tracks(row, header) {
		var err error
		c.input.Request, err = s.open(c, row, header)
		if c.input.Request == 0 {
			return
		}
		refusal = cmp.Or(refusal, err)
	}
	switch {
	case refusal != nil:
	case row.Op == wire.OpOf[wire.RoundTripEcho]():
		c.takeEcho(s, *(*wire.RoundTripEcho)(unsafe.Pointer(&c.input.Packed)))
		s.Acknowledge(c.input.Request)
	case row.Tag == wire.Gateway:
		refusal = c.serve(s, c.input.Message)
	default:
		refusal = inlet.Deliver(s, row, &c.input)
		if refusal != nil {
			c.gateway.Stats.Busy.Add(1)
		}
	}
	if refusal != nil {
		s.TurnAway(c.input.Request, row, refusal)
	}
	c.input.Message = nil
}

func (c *Conn) broke(format string, args ...any) bool {
	c.Expel(wire.ClosedProtocol, fmt.Sprintf(format, args...))
	return false
}

// Tolerate counts messages that were of no use, such as a transport's own pings.
// If there have been too many it ends the session and returns false.
func (c *Conn) Tolerate(count int) bool {
	for range count {
		if !c.excess.take(c.gateway.Clock.Now(), excessCost, excessCost*excessBurst) {
			c.Expel(wire.ClosedLimit, "You are sending too many messages.")
			return false
		}
	}
	return true
}

func (c *Conn) decode(row *messages.Row, body []byte) (err error) {
	c.input = Input{Op: row.Op}
	if row.Packed {
		return row.Layout.Decode(body, unsafe.Pointer(&c.input.Packed))
	}
	message := reflect.New(row.Type).Interface().(wire.Message)
	c.input.Message = message
	// A game's own UnmarshalJSON runs here, on a loop that other players share.
	if fault := owner.Try(func() { err = wire.Decode(body, message) }); fault != nil {
		fault.Log(c.gateway.Log, "decoding "+row.Name)
		return wire.ErrServerFault
	}
	return err
}

// serve answers the gateway's own requests.
func (c *Conn) serve(s *Session, message any) error {
	switch m := message.(type) {
	case *wire.Hello:
		if m.Protocol != wire.Protocol {
			c.broke("This server speaks protocol %d, not %d.", wire.Protocol, m.Protocol)
			return nil
		}
		s.greet(c, m)
		s.Reply(c.input.Request, c.input.Op, c.gateway.current.Load().welcome)
		c.echoes.offered = m.Echoes
		c.MeasureAfresh()
	case *wire.Ping:
		s.Reply(c.input.Request, c.input.Op, wire.Pong{Sent: m.Sent, ServerTime: c.heard.Millis()})
	case *datagramapi.UseDatagrams:
		c.useDatagrams()
		s.Acknowledge(c.input.Request)
	case *wire.AssetRequest:
		return c.sendAsset(s, m)
	}
	return nil
}
