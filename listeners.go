package tickhold

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/certs"
)

// CheckListeners reads the certificate, and refuses a listener that would
// expose plaintext by accident. It adds to the node's Warnings. [Node.Start] calls it.
func (n *Node) CheckListeners() (err error) {
	n.live.opsTLS, err = n.checkOpsListener()
	return errors.Join(n.checkGameListeners(), err)
}

func (n *Node) checkGameListeners() (err error) {
	on := &n.Config().Gateway
	switch {
	case on.HasTLS():
		if n.gateway.TLS, err = certs.Config(on.TLSCert, on.TLSKey, n.log); err != nil {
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
		address := url.URL{Host: configs.HostOf(cmp.Or(server.Address, advertised(n.Config().Gateway.Listen)))}
		if host := address.Hostname(); host != "" && leaf.VerifyHostname(host) != nil {
			warn("it does not cover %s, where players are sent for %s: set that server's address in [servers]", host, server.Name)
			return
		}
	}
}

// checkProxiedAddresses keeps other nodes from sending players around this one's proxy.
func (e *edition) checkProxiedAddresses() error {
	on := &e.Config.Gateway
	if !e.sharesRealm() || on.HasTLS() || on.Plaintext || len(on.TrustedProxies) == 0 {
		return nil
	}
	const fault = "other nodes would send players around the proxy of %s: set its %s in [servers] to the proxy's, such as %q"
	for _, server := range e.hosted {
		if server.Address == "" {
			return fmt.Errorf(fault, server.Name, "address", "wss://play.example.com")
		}
		if on.TCPProxyProtocol && server.TCPAddress == "" {
			return fmt.Errorf(fault, server.Name, "tcp_address", "tls://play.example.com:7481")
		}
	}
	return nil
}

// PageURL returns where a browser on this machine finds the client.
func (n *Node) PageURL() string {
	if n.gateway.TLS == nil {
		return "http://" + local(n.Addr()) + "/"
	}
	return "https://" + n.certified(local(n.Addr())) + "/"
}

// TCPURL returns the address of the TCP port with its scheme, or "".
func (n *Node) TCPURL() string {
	switch {
	case n.TCPAddr() == "":
		return ""
	case n.gateway.TLS == nil:
		return "tcp://" + local(n.TCPAddr())
	}
	return "tls://" + n.certified(local(n.TCPAddr()))
}

// SelfDial returns what a client in this process needs to reach the WebSocket. The
// config, nil without TLS, trusts the node's own certificate alone, whatever its names and issuer.
func (n *Node) SelfDial() (address string, config *tls.Config) {
	address, _ = n.Config().Gateway.Advertise(local(n.Addr()), "")
	if n.gateway.TLS == nil {
		return address, nil
	}
	return address, &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
		if !bytes.Equal(state.PeerCertificates[0].Raw, certs.Leaf(n.gateway.TLS).Raw) {
			return errors.New("the certificate is not this node's")
		}
		return nil
	}}
}

// local turns an address that listens on every interface into one that this machine can dial.
func local(listener string) string {
	_, port, _ := net.SplitHostPort(listener)
	return cmp.Or(advertised(listener), net.JoinHostPort("127.0.0.1", port))
}

// certified swaps a host that the certificate does not cover for one that it does.
func (n *Node) certified(address string) string {
	leaf := certs.Leaf(n.gateway.TLS)
	if host, port, _ := net.SplitHostPort(address); leaf.VerifyHostname(host) != nil {
		for _, name := range leaf.DNSNames {
			if !strings.HasPrefix(name, "*") {
				return net.JoinHostPort(name, port)
			}
		}
	}
	return address
}
