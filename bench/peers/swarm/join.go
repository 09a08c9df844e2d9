//go:build linux

package swarm

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

const (
	joinTimeout = 2 * time.Minute
	joinsAtOnce = 32
)

// joinAll connects every bot, reading for those already in so that nothing
// queues up on the server. Nobody walks yet.
func (s *swarm) joinAll() error {
	ctx, cancel := context.WithTimeout(context.Background(), joinTimeout)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(joinsAtOnce)
	joined, done := make(chan Bot, s.Players), make(chan error, 1)
	go func() {
		for _, player := range s.botPlayers() {
			group.Go(func() error {
				b, err := s.join(ctx, player)
				if err != nil {
					return fmt.Errorf("player %d could not join: %w", player, err)
				}
				joined <- b
				return nil
			})
		}
		done <- group.Wait()
		close(joined)
	}()
	for {
		select {
		case b, more := <-joined:
			if !more {
				return <-done
			}
			if err := s.add(b); err != nil {
				return err
			}
		case <-time.After(pause):
			s.receive()
		}
	}
}

func (s *swarm) join(ctx context.Context, player int) (Bot, error) {
	conn, err := s.Protocol.Join(ctx, player, s.walkers[player].At)
	if err != nil {
		return Bot{}, err
	}
	sockets, err := conn.detach()
	return Bot{Player: player, swarm: s, sockets: sockets, partial: conn.unread.Bytes()}, err
}

// add has the loop read a bot's sockets. An event names the player and the carrier.
func (s *swarm) add(b Bot) error {
	s.bots[b.Player] = b
	for carrier, fd := range b.sockets {
		if fd == noSocket {
			continue
		}
		event := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(b.Player), Pad: int32(carrier)}
		if err := unix.EpollCtl(s.epoll, unix.EPOLL_CTL_ADD, fd, &event); err != nil {
			return err
		}
	}
	return nil
}
