package tickhold

import (
	"cmp"
	"errors"
	"fmt"
)

// checkServers says whether players can be sent to the node's servers, and whether those have room for their maps.
func (e *edition) checkServers() error {
	return errors.Join(e.checkProxiedAddresses(), e.checkReachable(), e.checkPrewarm())
}

func (e *edition) sharesRealm() bool { return len(e.hosted) < len(e.Config.Servers) }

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

func (e *edition) checkReachable() error {
	if !e.sharesRealm() {
		return nil
	}
	const fault = "other nodes cannot send players to %s, which listens on %s: set its %s in [servers]"
	for _, server := range e.hosted {
		switch on := &e.Config.Gateway; {
		case cmp.Or(server.Address, advertised(on.Listen)) == "":
			return fmt.Errorf(fault, server.Name, on.Listen, "address")
		case on.TCPListen != "" && cmp.Or(server.TCPAddress, advertised(on.TCPListen)) == "":
			return fmt.Errorf(fault, server.Name, on.TCPListen, "tcp_address")
		}
	}
	return nil
}

// checkPrewarm keeps empty maps of the first servers from using up the room that the others need.
func (e *edition) checkPrewarm() error {
	prewarmed := 0
	for _, world := range e.Config.Worlds {
		for _, server := range e.hosted {
			if world.IsHome() || world.Host == server.Name {
				prewarmed += world.Prewarm
			}
		}
	}
	if limit := e.Config.Maps.MaxOpen; prewarmed > limit {
		return fmt.Errorf("this node's %d servers prewarm %d maps, but maps.max_open is %d", len(e.hosted), prewarmed, limit)
	}
	return nil
}
