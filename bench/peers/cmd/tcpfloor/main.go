//go:build linux

// Command tcpfloor does the workload's socket work in as few wake-ups as a 50 ms tick allows, and nothing else.
package main

import (
	"net"
	"time"

	"github.com/gobwas/ws"
	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/floors"
	"github.com/tickhold/tickhold/bench/peers/internal/rawsocket"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

const ticksPerUpdate = 2

func main() { contract.Main(serve, floors.Load) }

// serve never closes a socket: it lives for one run.
func serve(o contract.Options) error {
	listener, err := net.Listen("tcp", o.Address())
	if err != nil {
		return err
	}
	epoll, err := unix.EpollCreate1(0)
	if err != nil {
		return err
	}
	joined := make(chan int, o.Players)
	go accept(listener, joined)
	var clients []int
	events, input := make([]unix.EpollEvent, o.Players), make([]byte, 4096)
	ticks := 0
	for range time.Tick(workload.Interval / ticksPerUpdate) {
		for len(joined) > 0 {
			fd := <-joined
			clients = append(clients, fd)
			event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLET, Fd: int32(fd)}
			if err := unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &event); err != nil {
				return err
			}
		}
		ready, _ := unix.EpollWait(epoll, events, 0) // if interrupted, the next tick reads
		for i := range ready {
			_, _ = unix.Read(int(events[i].Fd), input)
		}
		ticks++
		if ticks%ticksPerUpdate == 0 {
			for _, fd := range clients {
				_, _ = unix.Write(fd, floors.UpdateFrame)
			}
		}
	}
	return nil
}

func accept(listener net.Listener, joined chan<- int) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go upgrade(conn.(*net.TCPConn), joined)
	}
}

// upgrade takes the socket away from the Go runtime's poller.
func upgrade(conn *net.TCPConn, joined chan<- int) {
	defer conn.Close()
	if _, err := ws.Upgrade(conn); err != nil {
		return
	}
	if fd, err := rawsocket.Detach(conn); err == nil {
		joined <- fd
	}
}
