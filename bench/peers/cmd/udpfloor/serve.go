//go:build linux

package main

import (
	"crypto/cipher"
	"encoding/binary"
	"net"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/floors"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

const (
	batchSize     = 256
	receiveBuffer = 4 << 20 // the kernel caps it at net.core.rmem_max
	readEvery     = workload.Interval / 4
)

// batch is the arguments of one recvmmsg or sendmmsg.
type batch struct {
	headers [batchSize]struct {
		unix.Msghdr
		length uint32
	}
	vectors   [batchSize]unix.Iovec
	addresses [batchSize]unix.RawSockaddrInet4
	data      [batchSize][floors.UpdateSize]byte
}

func newBatch() *batch {
	b := new(batch)
	for i := range b.headers {
		b.vectors[i] = unix.Iovec{Base: &b.data[i][0], Len: floors.UpdateSize}
		b.headers[i].Msghdr = unix.Msghdr{
			Name: (*byte)(unsafe.Pointer(&b.addresses[i])), Namelen: unix.SizeofSockaddrInet4,
			Iov: &b.vectors[i], Iovlen: 1,
		}
	}
	return b
}

// call returns how many datagrams were read or written.
func (b *batch) call(trap uintptr, fd, count int) int {
	n, _, errno := unix.Syscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&b.headers)), uintptr(count), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}

type client struct {
	key     cipher.AEAD
	address unix.RawSockaddrInet4 // zero until it is first heard from
}

// fromServer is set in the server's counters, which keeps its nonces apart from the players'.
const fromServer = 1 << 31

type server struct {
	sealer
	fd      int
	clients []client
	in, out *batch
	updates uint32
}

func serve(o contract.Options) (err error) {
	s := server{clients: make([]client, o.Players), in: newBatch(), out: newBatch()}
	for player := range s.clients {
		s.clients[player].key = keyOf(player)
	}
	s.fd, err = unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	if err := unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF, receiveBuffer); err != nil {
		return err
	}
	if err := unix.Bind(s.fd, &unix.SockaddrInet4{Port: o.Port, Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return err
	}
	ready, err := net.Listen("tcp", o.Address()) // the contract's sign of readiness
	if err != nil {
		return err
	}
	defer ready.Close()
	reads := 0
	for range time.Tick(readEvery) {
		for full := true; full; {
			full = s.read() == batchSize
		}
		reads++
		if reads%int(workload.Interval/readEvery) == 0 {
			s.broadcast()
		}
	}
	return nil
}

func (s *server) read() (count int) {
	count = s.in.call(unix.SYS_RECVMMSG, s.fd, batchSize)
	for i := range count {
		datagram := s.in.data[i][:s.in.headers[i].length]
		if len(datagram) < headerSize {
			continue
		}
		player := int(binary.LittleEndian.Uint32(datagram))
		if player < len(s.clients) && s.open(s.clients[player].key, datagram) {
			s.clients[player].address = s.in.addresses[i]
		}
	}
	return count
}

var update [floors.UpdateSize - headerSize - tagSize]byte

func (s *server) broadcast() {
	s.updates++
	count := 0
	for player, c := range s.clients {
		if c.address.Port != 0 {
			s.seal(s.out.data[count][:0], c.key, player, s.updates|fromServer, update[:])
			s.out.addresses[count] = c.address
			count++
		}
		if count == batchSize || player == len(s.clients)-1 {
			s.out.call(unix.SYS_SENDMMSG, s.fd, count)
			count = 0
		}
	}
}
