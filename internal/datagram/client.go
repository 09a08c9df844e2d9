package datagram

import (
	"errors"
	"time"

	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/gateway/wire"
)

// A client that has no datagrams knocks after ever longer pauses.
const firstKnock, longestKnock = 100 * time.Millisecond, 10 * time.Second

// ClientHost is what owns a client's end of a link.
type ClientHost interface {
	Host
	// ReceiveAside takes whole frames that are outside the stream, which may be in the middle of a frame of its own.
	ReceiveAside(frames []byte)
	// Offered says where datagrams are to go from now on.
	Offered(host string, port uint16)
}

type stage uint8

const (
	greeting stage = iota // both directions are plain frames, and Welcome has yet to come
	plain                 // and so they stay
	asked                 // we send pieces
	offered               // the server does too
)

// Client is a client's end of a link, from the first byte of a connection on. It asks for datagrams if the server has them.
type Client struct {
	link
	owner  ClientHost
	stage  stage
	frames []byte // plain ones that wait for the flush

	knockAt    Time
	knockPause time.Duration
	echo       uint64 // is due, unless it is 0
}

// NewClient returns the link of a new connection. Unless datagrams is set, it passes all bytes through as they are.
func NewClient(host ClientHost, datagrams bool) *Client {
	c := &Client{link: link{host: host, ackAt: Never}, owner: host, knockAt: Never}
	if !datagrams {
		c.stage = plain
	}
	return c
}

// Write takes whole frames for the next flush.
func (c *Client) Write(frames []byte) {
	if c.stage < asked {
		c.frames = append(c.frames, frames...)
	} else {
		c.link.Write(frames)
	}
}

// Receive takes the connection's next bytes. After an error the connection is of no further use.
func (c *Client) Receive(data []byte, now Time) error {
	if c.stage == plain && len(c.partial) == 0 {
		c.host.Receive(data)
		return nil
	}
	return c.cutFrames(data, wire.MaxServerFrame, func(frame wire.Frame, raw []byte) error {
		switch {
		case c.stage == offered && frame.Op == pieceAside:
			c.owner.ReceiveAside(frame.Body)
			return nil
		case c.stage == offered:
			return c.takePiece(frame, now)
		case c.stage == asked && frame.Op == wire.OpOf[datagramapi.DatagramOffer]():
			return c.takeOffer(frame.Body, now)
		case c.stage == greeting && frame.Op == wire.OpOf[wire.Welcome]():
			c.takeWelcome(frame.Body)
		}
		c.host.Receive(raw)
		return nil
	})
}

func (c *Client) takeWelcome(body []byte) {
	c.stage = plain
	var welcome wire.Welcome
	if wire.Decode(body, &welcome) == nil && welcome.Datagrams {
		c.frames, _ = wire.Append(c.frames, datagramapi.UseDatagrams{}) // it always encodes
		c.stage = asked
	}
}

func (c *Client) takeOffer(body []byte, now Time) error {
	var offer datagramapi.DatagramOffer
	if err := wire.Decode(body, &offer); err != nil {
		return err
	}
	if len(offer.ClientKeys) != keysSize || len(offer.ServerKeys) != keysSize {
		return errors.New("the keys for datagrams are of the wrong size")
	}
	c.id, c.sealing, c.opening = offer.Link, newSeal(offer.ClientKeys), newSeal(offer.ServerKeys)
	c.stage, c.reachable = offered, true
	c.knockAt, c.knockPause = now, firstKnock
	c.owner.Offered(offer.Host, offer.Port)
	return nil
}

// ReceiveDatagram overwrites a datagram. One that it refuses has no effect.
func (c *Client) ReceiveDatagram(datagram []byte, now Time) (accepted bool) {
	if c.stage != offered {
		return false
	}
	kind, word, ok := c.open(datagram, now)
	if ok && kind == kindChallenge {
		c.echo = word
		c.takeUp(now)
	}
	return ok
}

// Probe is as [Server.Probe]. It fails on a connection of plain frames, where a Ping does the same.
func (c *Client) Probe() bool {
	c.probe = c.stage >= asked
	return c.probe
}

// Next returns when Flush next has work.
func (c *Client) Next() Time {
	switch {
	case len(c.frames) > 0 || c.echo != 0:
		return 0
	case c.stage < asked:
		return Never
	case c.up:
		return c.next()
	}
	return min(c.next(), max(c.knockAt, c.retryAt))
}

// Flush sends the datagrams that are due, and appends what the connection is to carry. If last is set, that is all that the peer lacks.
func (c *Client) Flush(dst []byte, now Time, last bool) []byte {
	dst, c.frames = append(dst, c.frames...), c.frames[:0]
	if c.stage < asked {
		return dst
	}
	if c.echo != 0 {
		dst, c.echo = c.sendWord(dst, nil, kindEcho, c.echo), 0
	}
	if c.up {
		c.knockPause = firstKnock
	} else if now >= max(c.knockAt, c.retryAt) {
		dst = c.sendWord(dst, nil, kindKnock, 0)
		c.knockAt, c.knockPause = now+c.knockPause, min(2*c.knockPause, longestKnock)
	}
	return c.flush(dst, now, last)
}
