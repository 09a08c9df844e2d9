//go:build unix

package sockets

import "syscall"

func shutdownWrite(fd int) error { return syscall.Shutdown(fd, syscall.SHUT_WR) }
