package redisstore

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tickhold/tickhold/save"
)

func (s *store) leaseKey(node save.BootID) string { return s.prefix + "lease:" + string(node) }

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

var holdScript = redis.NewScript(`
local node, ttl, holders = ARGV[2], ARGV[3], {}
for i = 4, #ARGV do
  local lease = ARGV[1] .. ARGV[i]
  local holder = redis.call('GET', lease) or node
  if holder == node and ttl == '0' then
    redis.call('DEL', lease)
    holder = ''
  elseif holder == node then
    redis.call('SET', lease, node, 'PX', ttl)
  end
  holders[i - 3] = holder
end
return holders`)

func (s *store) Hold(ctx context.Context, names []string, node save.BootID, ttl time.Duration) ([]save.BootID, error) {
	if err := save.CheckHold(names, node); err != nil {
		return nil, err
	}
	args := []any{s.prefix + "hold:", string(node), max(0, ttl+time.Millisecond-1).Milliseconds()}
	for _, name := range names {
		args = append(args, name)
	}
	reply, err := s.run(ctx, holdScript, args)
	if err != nil {
		return nil, err
	}
	return texts[save.BootID](reply), nil
}
