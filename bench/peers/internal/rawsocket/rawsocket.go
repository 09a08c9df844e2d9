//go:build linux

// Package rawsocket uses non-blocking sockets without the Go runtime's poller and scheduler.
package rawsocket

import (
	"cmp"
	"io"
	"syscall"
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
