package bench

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold"
)

const (
	routes      = 8    // addresses from 127.0.0.8 on
	mostPackets = 8192 // on their way. More wait in the device's queue, and then are lost
	packetSize  = 1500
	// A packet that is held this much too long tells of a busy machine, whose stalls are in the figures too.
	tooLate = 3 * time.Millisecond
)

// farLine makes a node on 127.0.0.1 look far away, to TCP too. Other loopback addresses lead to a TUN device, which
// returns each packet later with its two addresses swapped. That keeps its checksums right.
type farLine struct {
	device   *os.File
	tcp, udp uint16 // the node's ports
	bytes    [routes]traffic
}

// traffic counts whole IP packets before any is dropped.
type traffic struct {
	up, down, downTCP atomic.Int64 // bytes
	packets, late     atomic.Int64
}

func (t *traffic) reset() {
	for _, count := range []*atomic.Int64{&t.up, &t.down, &t.downTCP, &t.packets, &t.late} {
		count.Store(0)
	}
}

type packet struct {
	due   time.Time
	route *traffic
	bytes []byte
}

func (n *network) farLineTo(node *tickhold.Node, roundTrip time.Duration) *farLine {
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		n.t.Skipf("no TUN device can be had: %v", err)
	}
	request, err := unix.NewIfreq("far")
	must(n.t, err)
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	must(n.t, unix.IoctlIfreq(fd, unix.TUNSETIFF, request))
	must(n.t, os.WriteFile("/proc/sys/net/ipv4/conf/far/route_localnet", []byte("1"), 0))
	n.run(fmt.Sprintf("ip link set far up mtu %d txqueuelen %d", packetSize, mostPackets))
	n.run("ip route delete local 127.0.0.0/8 table local")
	n.run(fmt.Sprintf("ip route add 127.0.0.%d/29 dev far src 127.0.0.1", routes))

	line := &farLine{device: os.NewFile(uintptr(fd), "far"), tcp: portOf(node.Addr()), udp: portOf(node.UDPAddr())}
	packets := make(chan packet, mostPackets)
	var running sync.WaitGroup
	running.Go(func() { line.take(packets, roundTrip/2) })
	running.Go(func() { line.deliver(packets) })
	n.t.Cleanup(func() {
		_ = line.device.Close()
		running.Wait()
	})
	return line
}

func portOf(address string) uint16 { return netip.MustParseAddrPort(address).Port() }

// address is the node's by one route, whose bytes are counted apart.
func (l *farLine) address(route int) string { return fmt.Sprintf("127.0.0.%d:%d", routes+route, l.tcp) }

func (l *farLine) take(packets chan<- packet, delay time.Duration) {
	defer close(packets)
	for {
		bytes := make([]byte, packetSize)
		size, err := l.device.Read(bytes)
		if err != nil {
			return
		}
		const plainIPv4 = 0x45
		if bytes[0] != plainIPv4 {
			continue
		}
		route := l.count(bytes[:size])
		from, to := [4]byte(bytes[12:]), [4]byte(bytes[16:])
		copy(bytes[12:], to[:])
		copy(bytes[16:], from[:])
		packets <- packet{time.Now().Add(delay), route, bytes[:size]}
	}
}

func (l *farLine) count(packet []byte) *traffic {
	protocol, route, fromPort := packet[9], &l.bytes[packet[19]%routes], binary.BigEndian.Uint16(packet[20:])
	switch size := int64(len(packet)); {
	case protocol == unix.IPPROTO_TCP && fromPort == l.tcp:
		route.down.Add(size)
		route.downTCP.Add(size)
	case protocol == unix.IPPROTO_UDP && fromPort == l.udp:
		route.down.Add(size)
	default:
		route.up.Add(size)
	}
	route.packets.Add(1)
	return route
}

func (l *farLine) deliver(packets <-chan packet) {
	for p := range packets {
		time.Sleep(time.Until(p.due))
		if time.Since(p.due) > tooLate {
			p.route.late.Add(1)
		}
		_, _ = l.device.Write(p.bytes) // it fails once the line is closed
	}
}
