// Package sessions turns connections into sessions: it cuts frames, checks each
// against the message table and the session's limits, and routes it to an owner.
//
// It knows nothing of sockets. A transport calls [Gateway.Open] for each
// connection and then drives the [Conn]; package sockets does that with gnet,
// and testkit does it in memory.
package sessions

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/tickhold/tickhold/gateway/datagramapi"
	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/messages"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/settings"
)

// Input is one decoded message from a client.
type Input struct {
	Op wire.Opcode
	// Request is 0 if the client waits for no answer.
	Request RequestID
	// Message points to a JSON message's struct.
	Message any
	// Packed holds a packed message's struct, so that it needs no allocation.
	Packed [wire.MaxPackedInput / 8]uint64
}

// Inlet is an owner's way in. Deliver must not block, and returns why the owner cannot take the message, such as [wire.ErrBusy].
type Inlet interface {
	Deliver(from *Session, row *messages.Row, input *Input) error
}

// Options are what a gateway is made from.
type Options struct {
	// Settings and Welcome are those of the start; see [Gateway.Reload] and [Gateway.Limits].
	Settings settings.Gateway
	TLS      *tls.Config // for a transport to serve; nil means none
	Clock    owner.Clock
	Log      *slog.Logger
	Table    *messages.Table
	// Inlets takes the account and realm messages. World messages go to the session's map.
	Inlets  map[wire.Opcode]Inlet
	Welcome wire.Welcome
	Parts   []wire.PartInfo
	Shapes  map[string][]string // as in [wire.Schema]
	// Serves, if set, says whether a host with any port is one of the realm's servers, whose pages may connect here.
	Serves func(host string) bool
	// PublicUDP returns the HOST:PORT that clients send datagrams to, or "" for the listener's port. Settings.UDPListen needs it.
	PublicUDP func() string
	// Detached is called, on any goroutine, when a session that has logged in
	// loses its connection or is ended.
	Detached func(*Session)
}

// Gateway is shared by all connections.
type Gateway struct {
	Options
	Stats Stats
	// Nonce returns a number that no client can guess. Testkit replaces it, so that a run repeats.
	Nonce func() uint64

	current     atomic.Pointer[current]
	routes      []route
	routeIndex  [1 << 16]uint16 // by opcode: 1 + the index in routes, or 0
	addresses   *addresses
	visits      *addresses
	proxies     networks
	downloads   downloads
	directory   directory
	spares      chan []byte
	lastSession atomic.Uint64
	nextWarning atomic.Int64 // of an unanswered request
	undeclared  sync.Map     // opcodes that have had their warning

	schema, schemaWithShapes []byte // whole frames
}

// Stats counts the gateway's work.
type Stats struct {
	Connections                  atomic.Int64
	BytesIn, BytesOut            atomic.Uint64
	RateLimited, Busy, Skipped   atomic.Uint64 // messages dropped for either reason, and snapshots not sent
	UnknownOutcomes              atomic.Uint64 // requests that ended with no answer from their handler
	RefusedConnections, Expelled atomic.Uint64 // over a limit, and closed for breaking the protocol or a limit
	Shed, RefusedDownloads       atomic.Uint64 // messages kept from clients that were behind, and requests over a download budget

	DatagramLinks                       atomic.Int64 // connections whose output goes by datagram
	DatagramsIn, DatagramsOut           atomic.Uint64
	RefusedDatagrams, DatagramFallbacks atomic.Uint64 // forged, cut or replayed; and links that stalled
}

type route struct {
	*messages.Row
	inlet          Inlet
	cost, capacity owner.Time // of the token bucket
}

// Messages lists the messages that the gateway itself receives and sends.
func Messages() []wire.Message {
	return []wire.Message{
		wire.Hello{}, wire.Welcome{}, wire.Ping{}, wire.Pong{}, wire.Probe{}, wire.RoundTripProbe{}, wire.RoundTripEcho{}, wire.Closed{},
		wire.Refused{}, wire.AssetRequest{}, wire.Asset{}, wire.Schema{}, requestapi.RequestHeader{}, requestapi.AnswerHeader{}, wire.RequestDone{},
		datagramapi.UseDatagrams{}, datagramapi.DatagramOffer{},
	}
}

// New adds the gateway's own messages to the table, which must not change afterwards.
func New(options Options, assets *Assets) (g *Gateway, err error) {
	for _, message := range Messages() {
		if _, err := options.Table.Add(message); err != nil {
			return nil, err
		}
	}
	g = &Gateway{Options: options, Nonce: secretNonce, addresses: newAddresses(), visits: newAddresses()}
	g.downloads.used = map[netip.Addr]*usage{}
	g.spares = make(chan []byte, spareOutboxes)
	for range spareOutboxes {
		g.spares <- make([]byte, 0, spareOutbox)
	}
	g.current.Store(&current{})
	if err := g.Reload(options.Settings, options.Welcome, assets); err != nil {
		return nil, err
	}
	g.proxies, err = parseNetworks(g.Settings.TrustedProxies)
	if err != nil {
		return nil, err
	}
	for _, row := range g.Table.Rows() {
		if row.Tag == "" {
			continue
		}
		inlet := g.Inlets[row.Op]
		if inlet == nil && row.Tag != wire.Gateway && row.Tag != wire.World {
			return nil, fmt.Errorf("message %v has the tag %q, but no module handles it", row.Type, row.Tag)
		}
		cost := owner.Time(1e9 / row.Rate)
		g.routes = append(g.routes, route{row, inlet, cost, cost * owner.Time(row.Burst)})
		g.routeIndex[row.Op] = uint16(len(g.routes))
	}
	schema := wire.Schema{Messages: g.Table.Describe(), Parts: append([]wire.PartInfo{}, g.Parts...)}
	g.schema, err = wire.Append(nil, schema)
	if err != nil {
		return nil, err
	}
	schema.Shapes = g.Shapes
	g.schemaWithShapes, err = wire.Append(nil, schema)
	return g, err
}
