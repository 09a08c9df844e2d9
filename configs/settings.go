package configs

import "time"

// Duration is a time.Duration that is written like "50ms".
type Duration struct{ time.Duration }

// Settings are the keys that every realm has. Features add tables of their own.
type Settings struct {
	Realm    Realm    `toml:"realm"`
	Gateway  Gateway  `toml:"gateway"`
	Accounts Accounts `toml:"accounts"`
	Maps     Maps     `toml:"maps"`
	Store    Store    `toml:"store"`
	Ops      Ops      `toml:"ops"`
}

// Realm names the realm and says where its content is.
type Realm struct {
	Name    string `toml:"name"`    // shown to players
	Server  string `toml:"server"`  // the server that this node hosts: "main"
	Content string `toml:"content"` // folder; empty means the embedded demo
}

// Gateway sets the listeners and their limits.
type Gateway struct {
	Listen                string   `toml:"listen"`                  // 127.0.0.1:7480
	TCPListen             string   `toml:"tcp_listen"`              // empty: off
	Loops                 int      `toml:"loops"`                   // 0: one per core
	MaxConnections        int      `toml:"max_connections"`         // 50000
	ConnectionsPerAddress int      `toml:"connections_per_address"` // 32
	LoginsPerMinute       int      `toml:"logins_per_minute"`       // per address: 30
	ExemptNetworks        []string `toml:"exempt_networks"`         // CIDR
	AllowedOrigins        []string `toml:"allowed_origins"`         // besides the listener's own
	LoginTimeout          Duration `toml:"login_timeout"`           // 30s
	PingInterval          Duration `toml:"ping_interval"`           // 10s of silence
	IdleTimeout           Duration `toml:"idle_timeout"`            // 30s of silence, or of being behind
	SkipBacklog           int      `toml:"skip_backlog"`            // unsent bytes at which snapshots are skipped: 65536
	MaxBacklog            int      `toml:"max_backlog"`             // unsent bytes at which a client is dropped: 1048576
}

// Accounts sets how players log in.
type Accounts struct {
	Guests        bool     `toml:"guests"`         // true
	Passwords     bool     `toml:"passwords"`      // true
	Grace         Duration `toml:"grace"`          // 15s
	MaxCharacters int      `toml:"max_characters"` // 8
	HashWorkers   int      `toml:"hash_workers"`   // 1
	HashQueue     int      `toml:"hash_queue"`     // 256
}

// Pace holds the keys of [maps] that a world can set for itself.
type Pace struct {
	Tick                Duration `toml:"tick"`                 // 50ms
	ReplicationInterval Duration `toml:"replication_interval"` // 100ms, a whole number of ticks
	ViewRadius          float32  `toml:"view_radius"`          // 28
	ViewMargin          float32  `toml:"view_margin"`          // 1
	MaxVisible          int      `toml:"max_visible"`          // 200
	WalkSpeed           float32  `toml:"walk_speed"`           // 5
	CloseAfter          Duration `toml:"close_after"`          // 1m of standing empty
}

// Maps sets how every map runs.
type Maps struct {
	Pace
	Workers              int      `toml:"workers"`                // 0: one per core
	MaxOpen              int      `toml:"max_open"`               // maps on this node: 20000
	SaveInterval         Duration `toml:"save_interval"`          // 60s, at least 1s
	NormalDrainFloor     int      `toml:"normal_drain_floor"`     // 32
	NormalDrainBudget    Duration `toml:"normal_drain_budget"`    // 5ms
	PathBudget           int      `toml:"path_budget"`            // path search work per tick: 20000
	MoveBurst            Duration `toml:"move_burst"`             // walking time that a player can bank: 2s
	MaxFaults            int      `toml:"max_faults"`             // within fault_window, to stop a map: 10
	FaultWindow          Duration `toml:"fault_window"`           // 1m
	StallAfter           Duration `toml:"stall_after"`            // 1s
	GiveUpAfter          Duration `toml:"give_up_after"`          // 10s
	LogoutCountdown      Duration `toml:"logout_countdown"`       // 0s
	LogoutConfirmTimeout Duration `toml:"logout_confirm_timeout"` // 10s
}

// Store says where saves go.
type Store struct {
	Data             string   `toml:"data"`              // folder of the bbolt file and of unsent commits: tickhold-data
	Redis            string   `toml:"redis"`             // URL; empty means bbolt
	Prefix           string   `toml:"prefix"`            // the realm's hash tag in Redis: tickhold
	ShutdownDeadline Duration `toml:"shutdown_deadline"` // 10s
}

// Ops sets the operator's port and the log.
type Ops struct {
	Listen           string `toml:"listen"`            // 127.0.0.1:7490; empty: off
	ExactAllocations bool   `toml:"exact_allocations"` // false
	LogLevel         string `toml:"log_level"`         // debug, info, warn or error
	LogFormat        string `toml:"log_format"`        // text or json
}
