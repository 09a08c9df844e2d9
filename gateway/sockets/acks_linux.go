package sockets

import "golang.org/x/sys/unix"

// delayAcks keeps the next read from sending an acknowledgement, which costs twice what the read does. That
// rides on the next write instead, or the kernel's timer sends it and also undoes this. A failure only costs time.
func delayAcks(fd int) { _ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_QUICKACK, 0) }
