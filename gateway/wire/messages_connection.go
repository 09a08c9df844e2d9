package wire

import (
	"github.com/tickhold/tickhold/internal/packed"
	"github.com/tickhold/tickhold/internal/refusals"
)

// Hello is a client's first frame.
type Hello struct {
	Protocol int `json:"protocol"`
	// Regions asks for a RegionUpdate about each region near the character: its objects, its changed cells and a large world's tiles.
	Regions bool `json:"regions,omitempty"`
	// Echoes says that the client answers each RoundTripProbe, by which the server measures the round trip.
	Echoes bool `json:"echoes,omitempty"`
	// Shapes asks for the Shapes of the Schema.
	Shapes bool `json:"shapes,omitempty"`
}

// Welcome answers [Hello], and says which servers the node hosts and which ways to log in are on.
// With NoSignup, only the guest and password accounts that exist can log in.
type Welcome struct {
	Protocol  int      `json:"protocol"`
	Realm     string   `json:"realm"`
	Servers   []string `json:"servers" wire:"notnull"`
	Guests    bool     `json:"guests"`
	Passwords bool     `json:"passwords"`
	Tokens    bool     `json:"tokens,omitempty"`
	NoSignup  bool     `json:"no_signup,omitempty"`
	// RequestIDs says that the server takes a RequestHeader.
	RequestIDs bool `json:"request_ids,omitempty"`
	// Datagrams says that the server takes UseDatagrams.
	Datagrams bool `json:"datagrams,omitempty"`
}

// Ping asks for a [Pong]. Sent is any number, such as the client's clock.
type Ping struct {
	Sent float64 `json:"sent"`
}

// Pong returns a [Ping]'s number with the server's time in Unix milliseconds.
type Pong struct {
	Sent       float64 `json:"sent"`
	ServerTime int64   `json:"server_time"`
}

// Probe goes to a silent client, which must send something, such as a [Ping].
type Probe struct{}

// RoundTripProbe asks for a [RoundTripEcho] at once. Only a client whose [Hello] offered that gets one.
type RoundTripProbe struct{ Nonce uint64 }

// RoundTripEcho returns the nonce of a [RoundTripProbe].
type RoundTripEcho struct{ Nonce uint64 }

// Closed is the last frame of a session that the server ends. It cannot be resumed.
type Closed struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

func (c Closed) Error() string { return c.Reason }

// The codes of [Closed].
const (
	ClosedProtocol  = "protocol" // a bad frame, a wrong state or another protocol version
	ClosedLimit     = "limit"    // too many connections or messages, or too far behind
	ClosedTimeout   = "timeout"  // no login in time
	ClosedReplaced  = "replaced" // the account logged in elsewhere
	ClosedMoved     = "moved"    // after ServerChange
	ClosedQuit      = "quit"
	ClosedFault     = "fault"     // an error in the server
	ClosedKicked    = "kicked"    // by an operator
	ClosedSuspended = "suspended" // by an operator; logins are refused with the same code
	ClosedShutdown  = "shutdown"
)

// Refused ends a request that was not carried out. Code is for programs and Reason for players.
type Refused struct {
	Request Opcode `json:"request"`
	Code    string `json:"code"`
	Reason  string `json:"reason"`
}

func (r Refused) Error() string { return r.Reason }

// Refusal returns an error that a handler can return to refuse its request.
// Keep it in a package-level variable, and `tickhold schema` lists its code.
func Refusal(code, reason string) error {
	refusals.Add(code, refusals.Refusal{Reason: reason})
	return Refused{Code: code, Reason: reason}
}

// TemporaryRefusal is a [Refusal] that passes with time. The schema tells clients that they may retry it.
func TemporaryRefusal(code, reason string) error {
	refusals.Add(code, refusals.Refusal{Reason: reason, Temporary: true})
	return Refused{Code: code, Reason: reason}
}

// Refusals that any request can meet.
var (
	ErrTooFast     = TemporaryRefusal("too_fast", "You are doing that too often.")
	ErrBusy        = TemporaryRefusal("busy", "The server is busy. Try again in a moment.")
	ErrNotNow      = Refusal("not_now", "You cannot do that right now.")
	ErrStoreAway   = TemporaryRefusal("store_away", "The server cannot reach its storage. Try again in a moment.")
	ErrServerFault = Refusal("fault", "Something went wrong on the server.")
)

// AssetRequest asks for a piece of a file that the realm publishes, such as "catalog.json".
type AssetRequest struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
}

// Asset is one piece of a file of Size bytes.
type Asset struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
	Data   []byte `json:"data"`
}

// Schema comes before each [LoggedIn], and describes all that the realm can send and receive.
type Schema struct {
	Messages []MessageInfo `json:"messages" wire:"notnull"`
	Parts    []PartInfo    `json:"parts" wire:"notnull"`
	// Shapes has, by the name of each of the game's own JSON messages, each value in it as "path type". Only a [Hello] that asks gets them.
	Shapes map[string][]string `json:"shapes,omitempty"`
}

// MessageInfo describes one message.
type MessageInfo struct {
	Name       string `json:"name"`
	Op         Opcode `json:"op"`
	FromClient bool   `json:"from_client,omitempty"`
	Reply      string `json:"reply,omitempty"` // the name of a request's reply
	// Overlaps says that requests of this type may be open at once. Otherwise wait for an earlier one of this type or with its reply.
	Overlaps bool           `json:"overlaps,omitempty"`
	Packed   bool           `json:"packed,omitempty"`
	Fields   []packed.Field `json:"fields,omitempty"` // of a packed message
}

// PartInfo describes a replicated component, or an event that snapshots carry.
type PartInfo struct {
	Name      string         `json:"name"`
	Event     bool           `json:"event,omitempty"`
	OwnerOnly bool           `json:"owner_only,omitempty"`
	Fields    []packed.Field `json:"fields" wire:"notnull"`
}

func (Hello) Spec() Spec   { return Spec{Op: 0x0001, Tag: Gateway, Reply: Welcome{}, States: Connected} }
func (Welcome) Spec() Spec { return Spec{Op: 0x0002} }
func (Ping) Spec() Spec {
	return Spec{Op: 0x0003, Tag: Gateway, Reply: Pong{}, States: Greeted | AnyLoggedIn}
}
func (Pong) Spec() Spec    { return Spec{Op: 0x0004} }
func (Probe) Spec() Spec   { return Spec{Op: 0x0005} }
func (Closed) Spec() Spec  { return Spec{Op: 0x0006} }
func (Refused) Spec() Spec { return Spec{Op: 0x0007} }
func (AssetRequest) Spec() Spec {
	return Spec{Op: 0x0008, Tag: Gateway, Reply: Asset{}, States: AnyLoggedIn, Rate: 50, Burst: 500}
}
func (Asset) Spec() Spec          { return Spec{Op: 0x0009} }
func (Schema) Spec() Spec         { return Spec{Op: 0x000A} }
func (RoundTripProbe) Spec() Spec { return Spec{Op: 0x000E, Packed: true} }
func (RoundTripEcho) Spec() Spec {
	return Spec{Op: 0x000F, Packed: true, High: true, Tag: Gateway, States: Greeted | AnyLoggedIn, MaxSize: 16}
}
