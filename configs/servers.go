package configs

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/internal/settings"
)

// Hosting says which servers run a world.
type Hosting string

// The ways to host a world.
const (
	PerServer Hosting = "per-server" // each server has its own maps
	Global    Hosting = "global"     // one server hosts it for all
)

const (
	maxServers = 10_000
	// stampMark stands for a stamped server's number in its label and addresses.
	stampMark = "{n}"
)

// Server is one named channel of the realm, from a [servers.NAME] table.
type Server struct {
	Name           string   `toml:"-"`
	FormerNames    []string `toml:"former_names" max:"64"` // that records may still have
	Label          string   `toml:"label" max:"64"`
	Capacity       int      `toml:"capacity" default:"20000" min:"1" max:"1000000"`
	AdmitPerSecond float64  `toml:"admit_per_second" default:"50" min:"0.01" max:"100000"`
	Address        string   `toml:"address" max:"256"`     // where WebSocket clients reach it; empty means its node's listener
	TCPAddress     string   `toml:"tcp_address" max:"256"` // the same for TCP
	UDPAddress     string   `toml:"udp_address" max:"256"` // where datagrams reach it; empty means where the connection does, at the listener's port
	Count          int      `toml:"count" default:"1" min:"1" max:"10000"`

	table string
}

// Server returns the server with that name, or nil.
func (c *Config) Server(name string) *Server { return c.serverByName[name] }

// IsHome says whether every server has shared maps of the world, so that a character can live there.
func (w *World) IsHome() bool { return w.Kind == KindOpen && w.Hosting != Global }

// Hosted returns the servers that the names mean, in the config's order. A
// table's name means all that it stamps out, and no names mean every server.
func (c configEngine) Hosted(names []string) ([]*Server, error) {
	for _, name := range names {
		if !slices.ContainsFunc(c.Servers, func(s *Server) bool { return s.Name == name || s.table == name }) {
			return nil, fmt.Errorf("there is no server %s%s", quote(name), hint(name, c.serverNames()))
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Servers), func(s *Server) bool {
		return len(names) > 0 && !slices.Contains(names, s.Name) && !slices.Contains(names, s.table)
	}), nil
}

func (c *Config) serverNames() (names []string) {
	for _, s := range c.Servers {
		names = append(names, s.Name)
	}
	return names
}

func (c *Config) readServers() {
	var tables map[string]Server
	d := c.Table("servers", &tables)
	if len(tables) == 0 {
		tables = map[string]Server{"main": *WithDefaults[Server]()}
	}
	c.serverByName = map[string]*Server{}
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		for n := 1; n <= tables[table].Count; n++ {
			s := tables[table].stamp(table, n)
			if c.serverByName[s.Name] != nil || len(c.Servers) == maxServers {
				d.Faultf(table, "expected at most %d servers, each with its own name; %s is one too many", maxServers, quote(s.Name))
				break
			}
			c.Servers, c.serverByName[s.Name] = append(c.Servers, s), s
		}
	}
}

func (s Server) stamp(table string, n int) *Server {
	s.Name, s.table, s.Label = table, table, cmp.Or(s.Label, table)
	if s.Count > 1 {
		s.FormerNames = slices.Clone(s.FormerNames)
		for i := range s.FormerNames {
			s.FormerNames[i] += "-" + strconv.Itoa(n)
		}
		s.Name += "-" + strconv.Itoa(n)
		if !strings.Contains(s.Label, stampMark) {
			s.Label += " " + stampMark
		}
	}
	for _, text := range []*string{&s.Label, &s.Address, &s.TCPAddress, &s.UDPAddress} {
		*text = strings.ReplaceAll(*text, stampMark, strconv.Itoa(n))
	}
	return &s
}

// unreachable says whether an address names no one machine, as a listener's may.
func unreachable(address string) bool {
	host := settings.HostOf(address)
	return host == "" || net.ParseIP((&url.URL{Host: host}).Hostname()).IsUnspecified()
}

func (k checker) servers() {
	seen := map[string]string{}
	for i, s := range k.cfg.Servers {
		// Of the servers that a table stamps out, the last has the longest number in its addresses.
		if i+1 < len(k.cfg.Servers) && k.cfg.Servers[i+1].table == s.table {
			continue
		}
		at := k.entryName("servers", s.table, seen)
		if s.Address != "" && unreachable(s.Address) {
			k.Faultf(at+".address", `expected a HOST:PORT that clients can reach, such as "play.example:7480" or "[::1]:7480", or a ws:// or wss:// URL, got %s`, quote(s.Address))
		}
		if bare := strings.TrimPrefix(s.TCPAddress, "tls://"); s.TCPAddress != "" && (unreachable(bare) || strings.Contains(bare, "/")) {
			k.Faultf(at+".tcp_address", `expected a HOST:PORT that clients can reach, or tls://HOST:PORT, got %s`, quote(s.TCPAddress))
		}
		if port, valid := portOf(s.UDPAddress); s.UDPAddress != "" && (!valid || port == 0 || unreachable(s.UDPAddress)) {
			k.Faultf(at+".udp_address", `expected a HOST:PORT that clients can reach, such as "play.example:7480", got %s`, quote(s.UDPAddress))
		}
	}
	for _, w := range k.cfg.Worlds {
		switch at := "worlds." + w.Name + ".host"; {
		case w.Hosting == Global && k.cfg.Server(w.Host) == nil:
			k.Faultf(at, "expected the server that hosts this global world, got %s%s", quote(w.Host), hint(w.Host, k.cfg.serverNames()))
		case w.Hosting != Global && w.Host != "" && k.cfg.demo == nil:
			k.Faultf(at, `only a global world has a host; expected hosting = "global", or no host`)
		}
	}
}
