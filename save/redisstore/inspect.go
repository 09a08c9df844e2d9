package redisstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tickhold/tickhold/save/internal/codec"
)

const openTimeout = 10 * time.Second

// inspect writes nothing until it knows that the server and the format are right.
func (s *store) inspect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	// INFO, because hosted servers often forbid CONFIG.
	info, err := call(ctx, s, func() (map[string]map[string]string, error) { return s.client.InfoMap(ctx).Result() })
	if err != nil {
		return err
	}
	if info["Replication"]["role"] != "master" {
		return errors.New("it is a replica; give the address of its primary")
	}
	if policy := info["Memory"]["maxmemory_policy"]; policy != "noeviction" {
		return fmt.Errorf("its maxmemory-policy is %q, which can delete saved data; set it to noeviction", policy)
	}
	format, err := call(ctx, s, func() (string, error) { return s.client.HGet(ctx, s.meta, "format").Result() })
	switch {
	case errors.Is(err, redis.Nil):
		_, err = call(ctx, s, func() (bool, error) { return s.client.HSetNX(ctx, s.meta, "format", codec.Format).Result() })
	case err == nil:
		err = codec.CheckFormat(format)
	}
	if err == nil {
		s.logPersistence(ctx, info["Persistence"]["aof_enabled"] == "1")
	}
	return err
}

func (s *store) logPersistence(ctx context.Context, appendOnly bool) {
	setting := "save"
	if appendOnly {
		setting = "appendfsync"
	}
	config, err := call(ctx, s, func() (map[string]string, error) { return s.client.ConfigGet(ctx, setting).Result() })
	switch value := config[setting]; {
	case !appendOnly && err == nil && value == "":
		s.log.Warn("Redis keeps nothing on disk: its restart loses the whole realm; set appendonly yes")
	case !appendOnly:
		s.log.Warn("Redis has no append-only file: its crash loses every save since its last snapshot; set appendonly yes")
	case value == "always":
		s.log.Info("Redis syncs every write: its crash loses no confirmed save")
	case value == "everysec":
		s.log.Info("Redis syncs each second: a power cut can lose the last two seconds of saves")
	default:
		s.log.Warn("Redis may leave syncing to the system: a power cut can lose about 30 seconds of saves; set appendfsync everysec")
	}
}
