package redisstore

import (
	"context"
	"encoding/json"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tickhold/tickhold/save"
)

func (s *store) leaseKey(node save.BootID) string { return s.prefix + "lease:" + string(node) }

func (s *store) channel(node save.BootID) string { return s.prefix + "node:" + string(node) }

func (s *store) Lease(ctx context.Context, node save.BootID, ttl time.Duration) error {
	_, err := call(ctx, s, func() (any, error) {
		if ttl <= 0 {
			return s.client.Del(ctx, s.leaseKey(node)).Result()
		}
		return s.client.Set(ctx, s.leaseKey(node), 1, ttl).Result()
	})
	return err
}

func (s *store) Alive(ctx context.Context, node save.BootID) (bool, error) {
	count, err := call(ctx, s, func() (int64, error) { return s.client.Exists(ctx, s.leaseKey(node)).Result() })
	return count > 0, err
}

// Signal sends each node one message: a JSON list of its signals.
func (s *store) Signal(ctx context.Context, signals []save.Signal) error {
	byNode := map[save.BootID][]save.Signal{}
	for _, signal := range signals {
		byNode[signal.To] = append(byNode[signal.To], signal)
	}
	pipe := s.client.Pipeline()
	for node, list := range byNode {
		message, err := json.Marshal(list)
		if err != nil {
			return err
		}
		pipe.Publish(ctx, s.channel(node), message)
	}
	_, err := call(ctx, s, func() ([]redis.Cmder, error) { return pipe.Exec(ctx) })
	return err
}

// Listen relies on go-redis to subscribe again after each lost connection.
func (s *store) Listen(node save.BootID, receive func(save.Signal)) (stop func()) {
	ctx, stop := context.WithCancel(s.open)
	go func() {
		subscription := s.client.Subscribe(ctx, s.channel(node))
		context.AfterFunc(ctx, func() { _ = subscription.Close() }) // which ends the loop
		for message := range subscription.Channel() {
			var signals []save.Signal
			if err := json.Unmarshal([]byte(message.Payload), &signals); err != nil {
				s.log.Warn("ignored a message that is not a list of signals", "channel", message.Channel)
				continue
			}
			for _, signal := range signals {
				if ctx.Err() == nil {
					receive(signal)
				}
			}
		}
	}()
	return stop
}
