// Package settings has the tables that every realm's config has, and their defaults. docs/configuration.md describes each key.
package settings

import (
	"time"

	"github.com/tickhold/tickhold/internal/duration"
)

// Realm names the realm and says where its content is.
type Realm struct {
	Name    string `toml:"name" default:"Tickhold" min:"1" max:"64"` // shown to players
	ID      string `toml:"id" max:"64" reload:"restart"`             // tells this game's store from another's; empty goes by name and content
	Content string `toml:"content"`                                  // folder; empty means the embedded demo
}

// Gateway sets the listeners and their limits.
type Gateway struct {
	Listen                string            `toml:"listen" default:"127.0.0.1:7480" reload:"restart"`
	TCPListen             string            `toml:"tcp_listen" reload:"restart"`              // empty: off
	UDPListen             string            `toml:"udp_listen" reload:"restart"`              // empty: off
	Loops                 int               `toml:"loops" min:"0" max:"256" reload:"restart"` // 0: one per core
	MaxConnections        int               `toml:"max_connections" default:"50000" min:"1" max:"10000000"`
	ConnectionsPerAddress int               `toml:"connections_per_address" default:"32" min:"1" max:"10000000"`
	ConnectionsPerMinute  int               `toml:"connections_per_minute" default:"300" min:"1" max:"10000000"` // per address
	LoginsPerMinute       int               `toml:"logins_per_minute" default:"30" min:"1" max:"10000000"`       // per address
	ExemptNetworks        []string          `toml:"exempt_networks"`                                             // CIDR
	TrustedProxies        []string          `toml:"trusted_proxies" reload:"restart"`                            // CIDR
	ProxyProtocol         bool              `toml:"proxy_protocol" default:"false" reload:"restart"`             // trusted proxies send a PROXY header to Listen
	TCPProxyProtocol      bool              `toml:"tcp_proxy_protocol" default:"false" reload:"restart"`         // and to TCPListen
	TLSCert               string            `toml:"tls_cert" reload:"restart"`                                   // PEM file; empty: no TLS
	TLSKey                string            `toml:"tls_key" secret:"true" reload:"restart"`                      // PEM file
	Plaintext             bool              `toml:"plaintext" default:"false" reload:"restart"`                  // other machines may connect with no TLS and no proxy
	AllowedOrigins        []string          `toml:"allowed_origins" reload:"restart"`                            // besides the listener's own
	LoginTimeout          duration.Duration `toml:"login_timeout" default:"30s" min:"10ms" max:"1h"`
	PingInterval          duration.Duration `toml:"ping_interval" default:"10s" min:"10ms" max:"1h"`           // of silence
	IdleTimeout           duration.Duration `toml:"idle_timeout" default:"30s" min:"10ms" max:"24h"`           // of silence, or of being behind
	ReadPause             duration.Duration `toml:"read_pause" default:"50ms" min:"0s" max:"100ms"`            // of a loop that is busy with moves; news may wait twice as long
	SkipBacklog           int               `toml:"skip_backlog" default:"65536" min:"1024" max:"1073741824"`  // unsent bytes at which snapshots are skipped
	MaxBacklog            int               `toml:"max_backlog" default:"1048576" min:"4096" max:"1073741824"` // unsent bytes at which a client is dropped

	// A bad network on purpose, within the limits of package lag.
	Lag    duration.Duration `toml:"lag" default:"0s" min:"0s" max:"2s" reload:"restart"`    // added to each round trip
	Jitter duration.Duration `toml:"jitter" default:"0s" min:"0s" max:"1s" reload:"restart"` // the most that is added each way
	Loss   float64           `toml:"loss" min:"0" max:"0.5" reload:"restart"`                // the share of writes that wait for a resend
}

// Accounts sets how players log in.
type Accounts struct {
	Guests        bool              `toml:"guests" default:"true"`
	Passwords     bool              `toml:"passwords" default:"true"`
	Grace         duration.Duration `toml:"grace" default:"15s" min:"0s" max:"1h"`
	MaxCharacters int               `toml:"max_characters" default:"8" min:"1" max:"64"`
	HashWorkers   int               `toml:"hash_workers" default:"1" min:"1" max:"256" reload:"restart"`
	HashQueue     int               `toml:"hash_queue" default:"256" min:"1" max:"100000" reload:"restart"`
	JWTKeys       []string          `toml:"jwt_keys" secret:"true"` // files and URLs of public keys
	JWTSecret     string            `toml:"jwt_secret" secret:"true"`
	JWTIssuer     string            `toml:"jwt_issuer"`
	JWTAudience   string            `toml:"jwt_audience"`
	OpenSignup    bool              `toml:"open_signup"`
	MaxKits       int               `toml:"max_kits" min:"0" max:"1000000"` // 0 for MaxCharacters
	ReservedNames []string          `toml:"reserved_names" default:"Admin, Administrator, GM, Game Master, Moderator, Mod, Staff, Support, System, Server, Operator, Developer, Official"`
}

// Pace holds the keys of [maps] that a world can set for itself.
type Pace struct {
	Tick                duration.Duration `toml:"tick" default:"50ms" min:"1ms" max:"1s"`
	ReplicationInterval duration.Duration `toml:"replication_interval" default:"100ms" min:"1ms" max:"10s"` // a whole number of ticks
	ViewRadius          float32           `toml:"view_radius" default:"28" min:"1" max:"10000"`
	ViewMargin          float32           `toml:"view_margin" default:"1" min:"0" max:"1000"`
	MaxVisible          int               `toml:"max_visible" default:"200" min:"1" max:"10000"`
	Movement            string            `toml:"movement" default:"position" oneof:"position input"`
	WalkSpeed           float32           `toml:"walk_speed" default:"5" min:"0.1" max:"1000"`
	CloseAfter          duration.Duration `toml:"close_after" default:"1m" min:"0s" max:"720h"` // of standing empty
}

// The bounds on the tick and the replication interval of a world that moves by input.
const (
	ShortestStep      = 10 * time.Millisecond
	LongestInputRound = 100 * time.Millisecond
)

// Maps sets how every map runs.
type Maps struct {
	Pace
	Workers              int               `toml:"workers" min:"0" max:"1024" reload:"restart"`    // 0: one per core
	MaxOpen              int               `toml:"max_open" default:"20000" min:"1" max:"1000000"` // maps on this node
	SaveInterval         duration.Duration `toml:"save_interval" default:"60s" min:"1s" max:"24h"`
	NormalDrainFloor     int               `toml:"normal_drain_floor" default:"32" min:"1" max:"1000000"`
	NormalDrainBudget    duration.Duration `toml:"normal_drain_budget" default:"5ms" min:"0s" max:"1s"`
	PathBudget           int               `toml:"path_budget" default:"20000" min:"1" max:"100000000"` // path search work per tick
	MoveBurst            duration.Duration `toml:"move_burst" default:"2s" min:"100ms" max:"1m"`        // walking time that a player can bank
	MaxFaults            int               `toml:"max_faults" default:"10" min:"1" max:"1000000"`       // within fault_window, to stop a map
	FaultWindow          duration.Duration `toml:"fault_window" default:"1m" min:"1s" max:"24h"`
	StallAfter           duration.Duration `toml:"stall_after" default:"1s" min:"10ms" max:"1h" reload:"restart"`
	GiveUpAfter          duration.Duration `toml:"give_up_after" default:"10s" min:"10ms" max:"24h" reload:"restart"`
	MoveCourtesy         duration.Duration `toml:"move_courtesy" default:"10s" min:"0s" max:"10m"`
	LogoutCountdown      duration.Duration `toml:"logout_countdown" default:"0s" min:"0s" max:"10m"`
	LogoutConfirmTimeout duration.Duration `toml:"logout_confirm_timeout" default:"10s" min:"100ms" max:"10m"`
}

// Store says where saves go.
type Store struct {
	Data             string            `toml:"data" default:"tickhold-data" min:"1" max:"4096" reload:"restart"` // folder of the bbolt file and of unsent commits
	Redis            string            `toml:"redis" secret:"true" reload:"restart"`                             // URL; empty means bbolt
	Prefix           string            `toml:"prefix" default:"tickhold" reload:"restart"`                       // the realm's hash tag in Redis
	RedisWithoutAOF  bool              `toml:"redis_without_aof" default:"false" reload:"restart"`               // accept a Redis that keeps no append-only file
	ShutdownDeadline duration.Duration `toml:"shutdown_deadline" default:"10s" min:"10ms" max:"1h"`
}

// Ops sets the operator's port and the log.
type Ops struct {
	Listen           string   `toml:"listen" default:"127.0.0.1:7490" reload:"restart"` // empty: off
	TLSCert          string   `toml:"tls_cert" reload:"restart"`                        // PEM file; empty: no TLS
	TLSKey           string   `toml:"tls_key" secret:"true" reload:"restart"`           // PEM file
	Plaintext        bool     `toml:"plaintext" default:"false" reload:"restart"`       // other machines may connect with no TLS
	Hosts            []string `toml:"hosts" reload:"restart"`                           // names that a plaintext port answers to
	ExactAllocations bool     `toml:"exact_allocations" default:"false" reload:"restart"`
	LogLevel         string   `toml:"log_level" default:"info" oneof:"debug info warn error"`
	LogFormat        string   `toml:"log_format" default:"text" oneof:"text json" reload:"restart"`
}

// Settings are the keys that every realm has. Features add tables of their own.
// A key with the tag reload:"restart" keeps its first value through reloads.
type Settings struct {
	Realm    Realm    `toml:"realm"`
	Gateway  Gateway  `toml:"gateway"`
	Accounts Accounts `toml:"accounts"`
	Maps     Maps     `toml:"maps"`
	Store    Store    `toml:"store"`
	Ops      Ops      `toml:"ops"`
}
