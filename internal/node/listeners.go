package node

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/tickhold/tickhold/internal/certs"
	"github.com/tickhold/tickhold/internal/settings"
)

// CheckListeners reads the certificate, and refuses a listener that would
// expose plaintext by accident. It adds to the node's Warnings. [Node.Check] calls it.
func (n *Node) CheckListeners() (err error) {
	n.warnOfLag()
	n.live.opsTLS, err = n.checkOpsListener()
	return errors.Join(n.checkGameListeners(), err)
}

func (n *Node) warnOfLag() {
	if on := &n.Config().Gateway; on.Lag.Duration > 0 || on.Jitter.Duration > 0 || on.Loss > 0 {
		const slowed = "EVERY GAME CONNECTION IS SLOWED ON PURPOSE, which is only for trying a game: gateway.lag is %v, gateway.jitter %v and gateway.loss %v"
		n.Warnings = append(n.Warnings, fmt.Sprintf(slowed, on.Lag.Duration, on.Jitter.Duration, on.Loss))
	}
}

func (n *Node) checkGameListeners() (err error) {
	on := &n.Config().Gateway
	switch {
	case on.HasTLS():
		n.gateway.TLS, err = certs.Config(on.TLSCert, on.TLSKey, n.log)
		if err != nil {
			return fmt.Errorf("gateway.tls_cert and gateway.tls_key: %w", err)
		}
		n.checkCertificate()
		return nil
	case on.Plaintext:
		return nil
	}
	const exposed = "%s (%s) is open to other machines, and passwords would cross the network unencrypted: " +
		"set gateway.tls_cert and gateway.tls_key, or %s, or set gateway.plaintext = true if that is meant"
	if !isLoopback(on.Listen) && len(on.TrustedProxies) == 0 {
		err = fmt.Errorf(exposed, "gateway.listen", on.Listen, "name a TLS proxy in gateway.trusted_proxies")
	}
	if on.TCPListen != "" && !isLoopback(on.TCPListen) && !on.TCPProxyProtocol {
		err = errors.Join(err, fmt.Errorf(exposed, "gateway.tcp_listen", on.TCPListen,
			"name a TLS proxy in gateway.trusted_proxies and set gateway.tcp_proxy_protocol"))
	}
	// The keys that seal datagrams travel over the connection.
	if on.UDPListen != "" && !isLoopback(on.UDPListen) && len(on.TrustedProxies) == 0 {
		err = errors.Join(err, fmt.Errorf(exposed, "gateway.udp_listen", on.UDPListen, "name a TLS proxy in gateway.trusted_proxies"))
	}
	return err
}

func isLoopback(listener string) bool {
	host, _, _ := net.SplitHostPort(listener)
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// checkCertificate only warns, since a node that is running picks up a renewed certificate.
func (n *Node) checkCertificate() {
	leaf := certs.Leaf(n.gateway.TLS)
	warn := func(format string, args ...any) {
		n.Warnings = append(n.Warnings, "gateway.tls_cert: "+fmt.Sprintf(format, args...))
	}
	if now := time.Now(); now.After(leaf.NotAfter) || now.Before(leaf.NotBefore) {
		warn("clients will refuse it, as it is valid from %s to %s", leaf.NotBefore.Format(time.RFC3339), leaf.NotAfter.Format(time.RFC3339))
	}
	if !n.edition().sharesRealm() {
		return
	}
	for _, server := range n.cluster.Hosted() {
		address := url.URL{Host: settings.HostOf(cmp.Or(server.Address, advertised(n.Config().Gateway.Listen)))}
		if host := address.Hostname(); host != "" && leaf.VerifyHostname(host) != nil {
			warn("it does not cover %s, where players are sent for %s: set that server's address in [servers]", host, server.Name)
			return
		}
	}
}

// checkOpsListener reads the certificate of the operator's port, and refuses to expose its token by accident.
func (n *Node) checkOpsListener() (config *tls.Config, err error) {
	switch on := &n.Config().Ops; {
	case on.Listen == "":
	case on.TLSCert != "":
		config, err = certs.Config(on.TLSCert, on.TLSKey, n.log)
		if err != nil {
			return nil, fmt.Errorf("ops.tls_cert and ops.tls_key: %w", err)
		}
	case !on.Plaintext && !isLoopback(on.Listen):
		return nil, fmt.Errorf("ops.listen (%s) is open to other machines, and the admin token would cross the network unencrypted: "+
			"set ops.tls_cert and ops.tls_key, or set ops.plaintext = true if that is meant", on.Listen)
	}
	return config, nil
}
