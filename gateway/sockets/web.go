package sockets

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gobwas/ws"
)

const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second
	replyTimeout   = 2 * time.Minute
	maxHeaderBytes = 32 << 10
	maxBodyBytes   = 64 << 10

	// A connection is slowed once it has asked for more files than a page needs, and later closed.
	quickRequests = 200
	requestPause  = 5 * time.Millisecond
	maxRequests   = 1000
)

var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via"}

// requestCount is the key of a connection's count in its context.
type requestCount struct{}

// front sorts HTTP requests into upgrades, pages and refusals.
type front struct {
	server   *Server
	pages    http.Handler
	loopback bool
	anyone   bool // every origin is allowed
	origins  []*url.URL
}

func newHTTPServer(s *Server, pages http.Handler) *http.Server {
	if pages == nil {
		pages = http.NotFoundHandler()
	}
	f := &front{
		server: s, pages: http.MaxBytesHandler(pages, maxBodyBytes),
		loopback: s.web.Addr().(*net.TCPAddr).IP.IsLoopback(),
		anyone:   slices.Contains(s.gateway.Settings.AllowedOrigins, "*"),
	}
	for _, origin := range s.gateway.Settings.AllowedOrigins {
		f.origins = append(f.origins, parseOrigin(origin))
	}
	return &http.Server{
		Handler:           f,
		ReadHeaderTimeout: min(headerTimeout, s.gateway.Settings.LoginTimeout.Duration),
		ReadTimeout:       requestTimeout,
		WriteTimeout:      min(replyTimeout, 4*s.gateway.Settings.IdleTimeout.Duration),
		IdleTimeout:       requestTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.gateway.Log.Handler(), slog.LevelError),
		ConnContext: func(ctx context.Context, _ net.Conn) context.Context {
			return context.WithValue(ctx, requestCount{}, new(int))
		},
	}
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	count := r.Context().Value(requestCount{}).(*int)
	if *count++; *count > quickRequests {
		time.Sleep(requestPause)
	}
	if *count >= maxRequests {
		w.Header().Set("Connection", "close")
	}
	switch {
	case !f.allowsHost(r.Host):
		http.Error(w, "This server does not answer to that name. List its origin in gateway.allowed_origins.", http.StatusForbidden)
	case r.URL.Path != "/ws" && (r.URL.Path != "/" || !strings.EqualFold(r.Header.Get("Upgrade"), "websocket")):
		f.pages.ServeHTTP(w, r)
	case !f.allowsOrigin(r):
		http.Error(w, "Pages of that origin may not connect. List it in gateway.allowed_origins.", http.StatusForbidden)
	default:
		f.upgrade(w, r)
	}
}

func (f *front) upgrade(w http.ResponseWriter, r *http.Request) {
	conn, buffered, _, err := ws.HTTPUpgrader{Timeout: headerTimeout}.Upgrade(r, w)
	if err != nil {
		if conn != nil {
			_ = conn.Close()
		}
		return
	}
	v := conn.(*visitor)
	v.peer.Proxied = slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header[name] != nil })
	v.peer = f.server.gateway.Behind(v.peer, r.Header.Values("X-Forwarded-For"))
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	f.server.adopt(v, &link{stream: stream{webSocket: true}, early: early})
}

// allowsHost keeps out a page whose own name has been pointed at a loopback listener.
func (f *front) allowsHost(host string) bool {
	name := parseOrigin("http://" + host).Hostname()
	addr, _ := netip.ParseAddr(name)
	return f.anyone || !f.loopback || f.ofRealm(strings.ToLower(host)) || addr.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost") ||
		name != "" && slices.ContainsFunc(f.origins, func(listed *url.URL) bool { return listed.Hostname() == name })
}

// allowsOrigin passes a request that has no Origin, which does not come from a page.
func (f *front) allowsOrigin(r *http.Request) bool {
	if f.anyone || r.Header["Origin"] == nil {
		return true
	}
	origin := parseOrigin(r.Header.Get("Origin"))
	same := func(other *url.URL) bool { return other.Scheme == origin.Scheme && other.Host == origin.Host }
	return origin.Host != "" && (same(parseOrigin(origin.Scheme+"://"+r.Host)) || slices.ContainsFunc(f.origins, same) || f.ofRealm(origin.Host))
}

// ofRealm lets a page that one node served follow its player to another.
func (f *front) ofRealm(host string) bool {
	serves := f.server.gateway.Serves
	return serves != nil && (serves(host) || serves(host+":443") || serves(host+":80"))
}

// parseOrigin returns an origin as browsers write it, with no host if it is not one.
func parseOrigin(text string) *url.URL {
	origin, err := url.Parse(strings.ToLower(text))
	if err != nil {
		return &url.URL{}
	}
	if port := origin.Port(); origin.Scheme == "http" && port == "80" || origin.Scheme == "https" && port == "443" {
		origin.Host = strings.TrimSuffix(origin.Host, ":"+port)
	}
	return origin
}
