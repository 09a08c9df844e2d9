package ops

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tickhold/tickhold/internal/cluster"
	"github.com/tickhold/tickhold/internal/core"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/version"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
)

const namespace = "tickhold"

// Metrics is a node's registry. Labels name worlds and servers, never maps or players, so their number stays small.
type Metrics struct {
	*prometheus.Registry
	auto  promauto.Factory
	ticks tickCollector
}

// NewMetrics returns a registry with the metrics of ticks and of the process.
func NewMetrics(exactAllocations bool) *Metrics {
	m := &Metrics{Registry: prometheus.NewRegistry(), ticks: tickCollector{worlds: map[string][]tickShard{}}}
	m.auto = promauto.With(m.Registry)
	m.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.MustRegister(allocationCollector{exactAllocations})
	build := version.Read()
	m.gauge("build_info", "Always 1.", prometheus.Labels{"version": build.Program, "tickhold": build.Tickhold}, func() float64 { return 1 })
	m.MustRegister(&m.ticks)
	return m
}

// Sources are the parts of a running node that keep figures of their own.
type Sources struct {
	Gateway  *sessions.Stats
	Saves    *save.Queue
	Realm    *realm.Realm
	Watchdog *owner.Watchdog
	Sessions func() int
	Core     *core.Core
	Servers  func() []cluster.Server
	Store    save.Store
}

// Watch adds the metrics that are read from their sources at each scrape.
func (m *Metrics) Watch(s Sources) {
	m.watchGateway(s.Gateway)
	m.watchSaves(s.Saves)
	m.MustRegister(collectServers(s.Servers), collectMaps(s.Realm, s.Core), collectAside(s.Store, s.Saves))
	m.flag("healthy", "1 while /healthz passes.", func() bool { return s.Watchdog.Health() == nil })
	m.gauge("sessions", "Sessions that are logged in.", nil, func() float64 { return float64(s.Sessions()) })
	m.gauge("players", "Characters on maps.", nil, func() float64 { _, players := s.Core.Counts(); return float64(players) })
	m.counter("stalls_total", "Stalls that the watchdog reported.", nil, func() uint64 { n, _ := s.Watchdog.Counts(); return n })
	m.counter("maps_given_up_total", "Stalled maps that were given up.", nil, func() uint64 { _, n := s.Watchdog.Counts(); return n })
	for i, o := range engine.Of(s.Realm).Stats() {
		labels := prometheus.Labels{"owner": o.Name}
		m.gauge("owner_inbox_messages", "Messages that wait for an owner.", labels, func() float64 { return float64(engine.Of(s.Realm).Stats()[i].Waiting) })
		m.counter("owner_faults_total", "Panics recovered in modules.", labels, func() uint64 { return engine.Of(s.Realm).Stats()[i].Faults })
		m.counter("owner_dropped_total", "Messages lost to a full inbox.", labels, func() uint64 { return engine.Of(s.Realm).Stats()[i].Dropped })
	}
}

func (m *Metrics) watchGateway(g *sessions.Stats) {
	m.gauge("connections", "Open client connections.", nil, func() float64 { return float64(g.Connections.Load()) })
	m.gauge("datagram_connections", "Connections whose output goes by datagram.", nil, func() float64 { return float64(g.DatagramLinks.Load()) })
	for _, c := range []struct {
		name, help string
		count      *atomic.Uint64
	}{
		{"received_bytes_total", "Bytes of frames from clients.", &g.BytesIn},
		{"sent_bytes_total", "Bytes of frames to clients.", &g.BytesOut},
		{"messages_rate_limited_total", "Client messages dropped for their rate.", &g.RateLimited},
		{"messages_busy_total", "Client messages dropped because their owner had no room.", &g.Busy},
		{"snapshots_skipped_total", "Snapshots not sent to clients that were behind.", &g.Skipped},
		{"requests_unknown_total", "Requests that ended with no answer from their handler, so that their outcome is unknown.", &g.UnknownOutcomes},
		{"messages_shed_total", "Chat and other news not sent to clients that were behind.", &g.Shed},
		{"downloads_refused_total", "Requests for files refused at a download budget.", &g.RefusedDownloads},
		{"datagrams_received_total", "Datagrams that reached the port, refused or not.", &g.DatagramsIn},
		{"datagrams_sent_total", "Datagrams sent to clients.", &g.DatagramsOut},
		{"datagrams_refused_total", "Datagrams that were forged, cut, replayed or for no connection.", &g.RefusedDatagrams},
		{"datagram_fallbacks_total", "Times that a client's datagrams stalled, so that its connection took over.", &g.DatagramFallbacks},
		{"connections_refused_total", "Connections refused at a limit.", &g.RefusedConnections},
		{"sessions_expelled_total", "Sessions closed for breaking the protocol or a limit.", &g.Expelled},
	} {
		m.counter(c.name, c.help, nil, c.count.Load)
	}
}

func (m *Metrics) watchSaves(q *save.Queue) {
	m.gauge("save_queue_commits", "Commits that are not yet confirmed.", nil, func() float64 { return float64(engine.Of(q).Stats().Depth) })
	m.gauge("save_queue_loads", "Loads that are not yet answered.", nil, func() float64 { return float64(engine.Of(q).Stats().Loads) })
	m.gauge("save_lag_seconds", "Age of the oldest commit that is not yet confirmed.", nil, func() float64 { return engine.Of(q).Stats().Oldest.Seconds() })
	m.gauge("records_held", "Records that this node holds.", nil, func() float64 { return float64(engine.Of(q).Stats().Held) })
	m.gauge("store_call_seconds", "How long recent calls to the store took, on average.", nil, func() float64 { return engine.Of(q).Stats().Latency.Seconds() })
	m.flag("store_away", "1 while the store is failing.", q.Away)
	m.counter("commits_total", "Commits confirmed.", nil, func() uint64 { return engine.Of(q).Stats().Commits })
	m.counter("commits_refused_total", "Commits that the store refused.", nil, func() uint64 { return engine.Of(q).Stats().Refusals })
	m.counter("store_errors_total", "Store calls that failed.", nil, func() uint64 { return engine.Of(q).Stats().Errors })
}

func (m *Metrics) gauge(name, help string, labels prometheus.Labels, read func() float64) {
	m.auto.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help, ConstLabels: labels}, read)
}

func (m *Metrics) flag(name, help string, read func() bool) {
	m.gauge(name, help, nil, func() float64 {
		if read() {
			return 1
		}
		return 0
	})
}

func (m *Metrics) counter(name, help string, labels prometheus.Labels, read func() uint64) {
	options := prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help, ConstLabels: labels}
	m.auto.NewCounterFunc(options, func() float64 { return float64(read()) })
}
