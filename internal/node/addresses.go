package node

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"net"
	"strings"

	"github.com/tickhold/tickhold/internal/certs"
)

// Addr returns the address of the WebSocket port, which also serves the browser client.
func (n *Node) Addr() string { return n.live.sockets.Addr() }

// TCPAddr returns the address of the plain TCP port, or "".
func (n *Node) TCPAddr() string { return n.live.sockets.TCPAddr() }

// UDPAddr returns the address of the port for datagrams, or "".
func (n *Node) UDPAddr() string { return n.live.sockets.UDPAddr() }

// publicUDP takes the first address that the node's servers name. They all lead to its one port.
func (n *Node) publicUDP() string {
	for _, server := range n.cluster.Hosted() {
		if server.UDPAddress != "" {
			return server.UDPAddress
		}
	}
	return ""
}

// OpsAddr returns the address of the operator's port, or "".
func (n *Node) OpsAddr() string {
	if n.live.ops == nil {
		return ""
	}
	return n.live.ops.Addr()
}

// OpsURL returns where this machine finds the operator's port, with no path, or "".
func (n *Node) OpsURL() string {
	switch {
	case n.OpsAddr() == "":
		return ""
	case n.live.opsTLS == nil:
		return "http://" + local(n.OpsAddr())
	}
	return "https://" + local(n.OpsAddr())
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

// advertised returns a listener's address if clients can be sent to it.
func advertised(listener string) string {
	if host, _, _ := net.SplitHostPort(listener); host == "" || net.ParseIP(host).IsUnspecified() {
		return ""
	}
	return listener
}
