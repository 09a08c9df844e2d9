package client

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gobwas/ws"
)

const (
	writeTimeout = 10 * time.Second
	keptOutput   = 8 << 10 // a larger buffer is let go
)

// transport carries the byte stream over one connection. One goroutine reads; any may write.
type transport struct {
	*carriers // from when the client takes the connection on
	conn      net.Conn
	frames    *bufio.Reader // nil without WebSocket
	left      int64         // of the WebSocket frame being read

	writing sync.Mutex
	out     []byte // under that lock
}

// ParseAddress checks an address as [Dial] takes it, and returns it as a URL.
func ParseAddress(address string) (*url.URL, error) {
	text := address
	if !strings.Contains(text, "://") {
		text = "ws://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "ws" && u.Scheme != "wss" && !isTCP(u) ||
		u.Port() == "" && (isTCP(u) || text != address) {
		return nil, fmt.Errorf("%q is not HOST:PORT, a ws:// or wss:// URL, tcp://HOST:PORT or tls://HOST:PORT", address)
	}
	if u.Path == "" && !isTCP(u) {
		u.Path = "/ws"
	}
	return u, nil
}

func isTCP(address *url.URL) bool       { return address.Scheme == "tcp" || address.Scheme == "tls" }
func isEncrypted(address *url.URL) bool { return address.Scheme == "wss" || address.Scheme == "tls" }

// shown leaves out the user and the query, where a proxy's credentials may be.
func shown(address *url.URL) string {
	return address.Scheme + "://" + address.Host + address.EscapedPath()
}

func connect(ctx context.Context, address *url.URL, options *Options) (*transport, error) {
	if isTCP(address) {
		dial := new(net.Dialer).DialContext
		if isEncrypted(address) {
			dial = (&tls.Dialer{Config: options.TLS}).DialContext
		}
		conn, err := dial(ctx, "tcp", address.Host)
		return &transport{conn: conn}, err
	}
	dialer := ws.Dialer{TLSConfig: options.TLS, Header: ws.HandshakeHeaderHTTP(options.Header)}
	conn, buffered, _, err := dialer.Dial(ctx, address.String())
	if buffered == nil {
		buffered = bufio.NewReader(conn)
	}
	return &transport{conn: conn, frames: buffered}, err
}

func (t *transport) read(p []byte) (int, error) {
	if t.frames == nil {
		return t.conn.Read(p)
	}
	for t.left == 0 {
		if err := t.nextFrame(); err != nil {
			return 0, err
		}
	}
	n, err := t.frames.Read(p[:min(int64(len(p)), t.left)])
	t.left -= int64(n)
	return n, err
}

func (t *transport) nextFrame() error {
	header, err := ws.ReadHeader(t.frames)
	switch {
	case err != nil:
		return err
	case header.OpCode == ws.OpClose:
		return io.EOF
	case header.Masked:
		return ws.ErrProtocolMaskUnexpected
	case !header.OpCode.IsControl():
		t.left = header.Length
		return nil
	case header.Length > ws.MaxControlFramePayloadSize:
		return ws.ErrProtocolControlPayloadOverflow
	}
	payload := make([]byte, header.Length)
	if _, err := io.ReadFull(t.frames, payload); err != nil || header.OpCode != ws.OpPing {
		return err
	}
	t.writing.Lock()
	defer t.writing.Unlock()
	return t.write(ws.OpPong, payload)
}

// write overwrites data, and needs the writing lock. After an error the connection is closed.
func (t *transport) write(op ws.OpCode, data []byte) (err error) {
	if t.frames != nil {
		data = ws.MustCompileFrame(ws.MaskFrameInPlace(ws.NewFrame(op, true, data)))
	}
	err = t.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err == nil {
		_, err = t.conn.Write(data)
	}
	if err != nil {
		_ = t.conn.Close()
	}
	return err
}
