package configs

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/internal/redisurl"
	"github.com/tickhold/tickhold/internal/settings"
)

func (k checker) settings() {
	s := &k.cfg.Settings
	k.name("store.prefix", s.Store.Prefix)
	k.listeners()
	k.addressLists()
	k.redis()
	k.pace("maps", s.Maps.Pace)
	k.related(s.Gateway.PingInterval.Duration < s.Gateway.IdleTimeout.Duration,
		setting{"gateway.ping_interval", s.Gateway.PingInterval}, "less than", setting{"gateway.idle_timeout", s.Gateway.IdleTimeout})
	k.related(s.Gateway.SkipBacklog < s.Gateway.MaxBacklog,
		setting{"gateway.skip_backlog", s.Gateway.SkipBacklog}, "less than", setting{"gateway.max_backlog", s.Gateway.MaxBacklog})
	k.related(s.Maps.StallAfter.Duration < s.Maps.GiveUpAfter.Duration,
		setting{"maps.stall_after", s.Maps.StallAfter}, "less than", setting{"maps.give_up_after", s.Maps.GiveUpAfter})
	k.transport()
	k.logins()
}

type setting struct {
	path  string
	value any
}

// related reports two limits that disagree, at one that the user has set.
func (k checker) related(agree bool, a setting, relation string, b setting) {
	if agree {
		return
	}
	at := k.find(a.path)
	if other := k.find(b.path); k.isDefault(at) && !k.isDefault(other) {
		at = other
	}
	k.report.at(at, "", fmt.Sprintf("%s (%v) must be %s %s (%v)", a.path, a.value, relation, b.path, b.value))
}

// isDefault says whether find, for want of a key that the user set, gave a table or the demo's line.
func (k checker) isDefault(n *node) bool {
	_, isTable := n.value.(table)
	return isTable || n.from == k.cfg.demo
}

// pace checks [maps], or a world. A fault that a world only inherits is not repeated.
func (k checker) pace(table string, p settings.Pace) {
	shared, isWorld := k.cfg.Maps, table != "maps"
	tick := setting{table + ".tick", p.Tick}
	if !isWorld || p.Tick != shared.Tick || p.ReplicationInterval != shared.ReplicationInterval {
		k.related(p.Tick.Duration > 0 && p.ReplicationInterval.Duration%p.Tick.Duration == 0,
			setting{table + ".replication_interval", p.ReplicationInterval}, "a multiple of", tick)
	}
	if !isWorld || p.Tick != shared.Tick {
		k.related(p.Tick.Duration >= shared.NormalDrainBudget.Duration,
			tick, "at least", setting{"maps.normal_drain_budget", shared.NormalDrainBudget})
	}
	if !isWorld || p.Movement != shared.Movement || p.Tick != shared.Tick || p.ReplicationInterval != shared.ReplicationInterval {
		k.steps(table, p)
	}
	if !isWorld || p.ViewRadius != shared.ViewRadius || p.ViewMargin != shared.ViewMargin {
		k.related(p.ViewMargin <= p.ViewRadius,
			setting{table + ".view_margin", p.ViewMargin}, "at most", setting{table + ".view_radius", p.ViewRadius})
	}
}

func (k checker) steps(table string, p settings.Pace) {
	if p.Movement == ByInput && (p.Tick.Duration < settings.ShortestStep || p.ReplicationInterval.Duration > settings.LongestInputRound) {
		k.Faultf(table+".movement", "movement by input needs a tick of at least %v and a replication_interval of at most %v, got %v and %v",
			settings.ShortestStep, settings.LongestInputRound, p.Tick, p.ReplicationInterval)
	}
}

// portOf says whether an address is HOST:PORT.
func portOf(address string) (port uint64, valid bool) {
	host, written, splitErr := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(written, 10, 16)
	return port, splitErr == nil && portErr == nil && !strings.ContainsAny(host, " /@")
}

func (k checker) listeners() {
	const udpListen = "gateway.udp_listen" // UDP has ports of its own
	taken := map[string]string{}
	for i, l := range []struct{ path, address string }{
		{"gateway.listen", k.cfg.Gateway.Listen},
		{"gateway.tcp_listen", k.cfg.Gateway.TCPListen},
		{"ops.listen", k.cfg.Ops.Listen},
		{udpListen, k.cfg.Gateway.UDPListen},
	} {
		if optional := i > 0; optional && l.address == "" {
			continue
		}
		if port, valid := portOf(l.address); !valid {
			k.Faultf(l.path, `expected HOST:PORT, such as "127.0.0.1:7480", got %s`, quote(l.address))
		} else if other, clash := taken[l.address]; clash && port != 0 && l.path != udpListen {
			k.related(false, setting{l.path, l.address}, "different from", setting{other, l.address})
		}
		taken[l.address] = l.path
	}
}

func (k checker) addressLists() {
	k.networks("gateway.exempt_networks", k.cfg.Gateway.ExemptNetworks)
	k.networks("gateway.trusted_proxies", k.cfg.Gateway.TrustedProxies)
	for i, origin := range k.cfg.Gateway.AllowedOrigins {
		u, err := url.Parse(origin)
		if origin != "*" && (err != nil || u.Host == "" || !strings.EqualFold(origin, u.Scheme+"://"+u.Host)) {
			k.Faultf("gateway.allowed_origins."+strconv.Itoa(i),
				`expected an origin with no path, such as "https://play.example.com", got %s`, quote(origin))
		}
	}
}

// redis never shows the URL, which can hold a password.
func (k checker) redis() {
	if k.cfg.Store.Redis == "" {
		return
	}
	if _, err := redisurl.Parse(k.cfg.Store.Redis); err != nil {
		k.Faultf("store.redis", "%v", err)
	}
}

func (k checker) networks(key string, networks []string) {
	for i, network := range networks {
		if _, err := netip.ParsePrefix(network); err != nil {
			k.Faultf(key+"."+strconv.Itoa(i),
				`expected a network such as "10.0.0.0/8", or "10.1.2.3/32" for one address, got %s`, quote(network))
		}
	}
}
