package sockets

import (
	"errors"
	"net"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An address is a socket address, and then the packet info that says which of our addresses the client wrote to.
// Answers must come from that one, or the client's router drops them.
const (
	nameSize = unix.SizeofSockaddrInet6
	// datagramCost is about what the kernel charges a socket's buffer for a small datagram.
	datagramCost = 1024
)

// udpSocket moves batches, with no allocation: package x/net would make two for each datagram.
// Go's poller would wake for every datagram even during a rest, so it watches only ready, which wait arms.
type udpSocket struct {
	fd        int
	ready     *os.File // an epoll instance
	readiness syscall.RawConn
	arm       func(uintptr) bool
	armed     bool

	level, infoType int32 // of the packet info; both are 0 if the socket has one address
	infoSize        int
}

type batchHeaders struct {
	headers [batchSize]struct {
		unix.Msghdr
		size uint32
	}
	vectors  [batchSize]unix.Iovec
	controls [batchSize]struct {
		unix.Cmsghdr
		info [24]byte
	}
}

func openUDP(listen string) (*udpSocket, *net.UDPAddr, error) {
	conn, err := listenOnUDP(listen)
	if err != nil {
		return nil, nil, err
	}
	defer conn.Close()
	s, address := &udpSocket{}, conn.LocalAddr().(*net.UDPAddr)
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, nil, err
	}
	_ = raw.Control(func(fd uintptr) { s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }) // it fails only once conn is closed
	if err != nil {
		return nil, nil, err
	}
	if address.IP.IsUnspecified() {
		err = s.askForPacketInfo(address.AddrPort().Addr().Is4())
	}
	if err == nil {
		err = s.openReadiness()
	}
	if err != nil {
		return nil, nil, errors.Join(err, s.close())
	}
	return s, address, nil
}

func (s *udpSocket) askForPacketInfo(onlyIPv4 bool) error {
	if onlyIPv4 {
		s.level, s.infoType, s.infoSize = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		return unix.SetsockoptInt(s.fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
	}
	s.level, s.infoType, s.infoSize = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.SizeofInet6Pktinfo
	return unix.SetsockoptInt(s.fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
}

func (s *udpSocket) openReadiness() error {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	err = errors.Join(unix.SetNonblock(epoll, true), unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, s.fd, &unix.EpollEvent{}))
	s.ready = os.NewFile(uintptr(epoll), "datagrams")
	if err == nil {
		s.readiness, err = s.ready.SyscallConn()
	}
	if err != nil {
		return errors.Join(err, s.ready.Close())
	}
	events := make([]unix.EpollEvent, 1)
	s.arm = func(uintptr) (done bool) {
		if s.armed {
			count, _ := unix.EpollWait(epoll, events, 0) // taking the event disarms it
			s.armed = count <= 0
			return !s.armed
		}
		events[0].Events = unix.EPOLLIN | unix.EPOLLONESHOT
		s.armed = unix.EpollCtl(epoll, unix.EPOLL_CTL_MOD, s.fd, &events[0]) == nil
		return !s.armed
	}
	return nil
}

// holds returns how many small datagrams can wait to be read.
func (s *udpSocket) holds() int {
	size, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	return size / datagramCost
}

// wait returns once there is a datagram, or after interrupt.
func (s *udpSocket) wait() { _ = s.readiness.Read(s.arm) }

func (s *udpSocket) interrupt() { _ = s.ready.Close() }

func (s *udpSocket) close() error { return unix.Close(s.fd) }

// point readies one of a batch's headers.
func (s *udpSocket) point(b *batch, i, size int) {
	b.vectors[i].Base = &b.data[i][0]
	b.vectors[i].SetLen(size)
	h := &b.headers[i]
	h.Name, h.Namelen = &b.addresses[i][0], nameSize
	h.Iov = &b.vectors[i]
	h.SetIovlen(1)
	if s.infoSize > 0 {
		h.Control = (*byte)(unsafe.Pointer(&b.controls[i]))
		h.SetControllen(unix.CmsgSpace(s.infoSize))
	}
}

// call never blocks, so it spares the scheduler the handing over of its thread.
func (s *udpSocket) call(trap uintptr, b *batch, from, to int) (count int, errno unix.Errno) {
	n, _, errno := unix.RawSyscall6(trap, uintptr(s.fd), uintptr(unsafe.Pointer(&b.headers[from])), uintptr(to-from), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

// read takes what waits, as far as the batch has room.
func (s *udpSocket) read(b *batch) {
	if b.headers[0].Name == nil {
		b.count = batchSize
	}
	for i := range b.count { // those that the last read changed
		s.point(b, i, len(b.data[i]))
	}
	b.count, _ = s.call(unix.SYS_RECVMMSG, b, 0, batchSize)
	for i := range b.count {
		b.sizes[i] = int(b.headers[i].size)
		info := b.addresses[i][nameSize:]
		copy(info, b.controls[i].info[:s.infoSize])
		if s.level == unix.IPPROTO_IP { // forget the interface, since the way back may be another
			clear(info[:4])
		} else {
			clear(info[net.IPv6len:])
		}
	}
}

func (s *udpSocket) write(b *batch) {
	for i := range b.count {
		s.point(b, i, b.sizes[i])
		if control := &b.controls[i]; s.infoSize > 0 {
			control.Level, control.Type = s.level, s.infoType
			control.SetLen(unix.CmsgLen(s.infoSize))
			copy(control.info[:], b.addresses[i][nameSize:])
		}
	}
	for from := 0; from < b.count; {
		count, errno := s.call(unix.SYS_SENDMMSG, b, from, b.count)
		switch {
		case errno == 0:
			from += count
		case errno != unix.EAGAIN:
			from++ // such as for want of a route to that one client
		case !s.awaitRoom():
			return
		}
	}
}

func (s *udpSocket) awaitRoom() bool {
	count, _ := unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLOUT}}, int(longestWrite/time.Millisecond))
	return count > 0
}
