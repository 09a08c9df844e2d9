// Package udprelay stands between clients and a server's UDP port on loopback, as a bad network with a router would.
package udprelay

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
)

// Faults are the shares of datagrams, each way, that are lost, that come twice, and that are overtaken by the next.
type Faults struct{ Loss, Repeat, Reorder float64 }

// Relay gives each client an address of its own towards the server. It is safe for concurrent use.
type Relay struct {
	front   *net.UDPConn
	running sync.WaitGroup

	mu     sync.Mutex
	server string
	faults Faults
	random *rand.Rand
	routes map[netip.AddrPort]*route
	passed int
}

type route struct {
	back             net.Conn
	heldUp, heldDown []byte
}

// Start returns a relay that drops everything until [Relay.To] is called. It stops with the test.
func Start(t testing.TB) *Relay {
	t.Helper()
	front, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{front: front, random: rand.New(rand.NewPCG(1, 2)), routes: map[netip.AddrPort]*route{}}
	r.running.Go(r.relayUp)
	t.Cleanup(func() {
		r.To("")
		_ = front.Close()
		r.running.Wait()
	})
	return r
}

// Addr returns the HOST:PORT to give as a server's udp_address.
func (r *Relay) Addr() string { return r.front.LocalAddr().String() }

// To names the server's port. Each call gives every client a new address, as a router that has restarted does.
func (r *Relay) To(server string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, way := range r.routes {
		_ = way.back.Close()
	}
	clear(r.routes)
	r.server = server
}

// Set applies from now on. A Loss of 1 blocks UDP.
func (r *Relay) Set(faults Faults) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faults = faults
}

// Passed counts the datagrams that have got through, both ways.
func (r *Relay) Passed() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.passed
}

func (r *Relay) relayUp() {
	buffer := make([]byte, 2048)
	for {
		size, from, err := r.front.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		if way := r.routeOf(from); way != nil {
			r.pass(buffer[:size], &way.heldUp, func(data []byte) { _, _ = way.back.Write(data) })
		}
	}
}

func (r *Relay) routeOf(client netip.AddrPort) *route {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.routes[client] == nil && r.server != "" {
		if back, err := net.Dial("udp", r.server); err == nil {
			way := &route{back: back}
			r.routes[client] = way
			r.running.Go(func() { r.relayDown(way, client) })
		}
	}
	return r.routes[client]
}

func (r *Relay) relayDown(way *route, client netip.AddrPort) {
	buffer := make([]byte, 2048)
	for {
		size, err := way.back.Read(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			r.pass(buffer[:size], &way.heldDown, func(data []byte) { _, _ = r.front.WriteToUDPAddrPort(data, client) })
		}
	}
}

func (r *Relay) pass(data []byte, held *[]byte, send func([]byte)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.random.Float64() < r.faults.Loss {
		return
	}
	r.passed++
	if *held == nil && r.random.Float64() < r.faults.Reorder {
		*held = slices.Clone(data)
		return
	}
	send(data)
	if r.random.Float64() < r.faults.Repeat {
		send(data)
	}
	if *held != nil {
		send(*held)
		*held = nil
	}
}
