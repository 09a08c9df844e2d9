//go:build !linux

package sockets

import (
	"net"
	"net/netip"
	"time"

	"github.com/tickhold/tickhold/internal/datagram"
)

// udpSocket moves one datagram at a time. An address is its length, and then its binary form.
type udpSocket struct {
	conn *net.UDPConn
	from netip.AddrPort // is valid while data waits
	data []byte         // the datagram that wait has read
}

type batchHeaders struct{}

func openUDP(listen string) (*udpSocket, *net.UDPAddr, error) {
	conn, err := listenOnUDP(listen)
	if err != nil {
		return nil, nil, err
	}
	return &udpSocket{conn: conn, data: make([]byte, 0, datagram.MaxSize+1)}, conn.LocalAddr().(*net.UDPAddr), nil
}

// holds is 0, so that the port never rests: only wait reads.
func (s *udpSocket) holds() int { return 0 }

func (s *udpSocket) wait() {
	size, from, err := s.conn.ReadFromUDPAddrPort(s.data[:cap(s.data)])
	if err == nil {
		s.from, s.data = from, s.data[:size]
	}
}

func (s *udpSocket) interrupt() { _ = s.conn.SetReadDeadline(time.Now()) }

func (s *udpSocket) close() error { return s.conn.Close() }

func (s *udpSocket) read(b *batch) {
	b.count, b.addresses[0] = 0, datagram.Address{}
	written, _ := s.from.AppendBinary(b.addresses[0][:1]) // it never fails
	if s.from.IsValid() && len(written) <= len(b.addresses[0]) {
		b.addresses[0][0] = byte(len(written))
		b.count, b.sizes[0] = 1, copy(b.data[0][:], s.data)
	}
	s.from = netip.AddrPort{}
}

func (s *udpSocket) write(b *batch) {
	_ = s.conn.SetWriteDeadline(time.Now().Add(longestWrite))
	for i, address := range b.addresses[:b.count] {
		var to netip.AddrPort
		_ = to.UnmarshalBinary(address[1:address[0]]) // read wrote it
		_, _ = s.conn.WriteToUDPAddrPort(b.datagram(i), to)
	}
}
