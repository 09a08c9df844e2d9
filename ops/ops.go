// Package ops is the operator's port: Prometheus metrics, health checks and profiles.
package ops

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"net/netip"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Probes answer the health checks. A nil error means yes.
type Probes struct {
	// Healthy fails when the node should be restarted, and Ready while it should get no players.
	Healthy, Ready func() error
}

// Server is the operator's listener.
type Server struct {
	http     http.Server
	listener net.Listener
}

// Listen serves /metrics, /healthz, /readyz and /debug/pprof/ at an address.
func Listen(address string, metrics prometheus.Gatherer, probes Probes, log *slog.Logger) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("ops.listen: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.Handle("GET /healthz", probe(probes.Healthy))
	mux.Handle("GET /readyz", probe(probes.Ready))
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)

	s := &Server{listener: listener}
	s.http = http.Server{
		Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		s.http.Handler = localOnly(mux)
	}
	go func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the operator's port has stopped", "error", err)
		}
	}()
	return s, nil
}

// Addr returns the address that is being listened on.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Close stops the listener and its connections.
func (s *Server) Close() error { return s.http.Close() }

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	}
}

// localOnly keeps out a web page that has pointed its own host name at loopback.
func localOnly(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = r.Host
		}
		if _, err := netip.ParseAddr(host); err != nil && !strings.EqualFold(host, "localhost") {
			http.Error(w, "ask for this port by its IP address, or as localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	}
}
