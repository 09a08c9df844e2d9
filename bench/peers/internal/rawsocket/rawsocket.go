//go:build linux

// Package rawsocket uses non-blocking sockets without the Go runtime's poller and scheduler.
package rawsocket

import (
	"cmp"
	"io"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Socket is a TCP or UDP connection of package net.
type Socket interface {
	syscall.Conn
	io.Closer
}

// Detach closes a connection and returns a descriptor of its socket, which stays open.
func Detach(socket Socket) (fd int, err error) {
	defer socket.Close()
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	var dupErr error
	err = raw.Control(func(old uintptr) { fd, dupErr = unix.FcntlInt(old, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, cmp.Or(err, dupErr)
}

// Receive is read without the checks that a file needs.
func Receive(fd int, into []byte) (int, syscall.Errno) { return call(unix.SYS_RECVFROM, fd, into) }

// Send is write without the checks that a file needs.
func Send(fd int, data []byte) (int, syscall.Errno) { return call(unix.SYS_SENDTO, fd, data) }

func call(trap uintptr, fd int, data []byte) (int, syscall.Errno) {
	n, _, errno := unix.RawSyscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	return int(n), errno
}

// Ready fills events from an epoll instance without waiting, and returns how many there are.
func Ready(epoll int, events []unix.EpollEvent) int {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(epoll), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}

// Pause holds the thread for a time, or until a signal. After each time.Sleep the runtime's monitor
// would go back to waking every 20 µs, which takes a twentieth of a busy core.
func Pause(d time.Duration) {
	length := unix.NsecToTimespec(d.Nanoseconds())
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&length)), 0, 0)
}
