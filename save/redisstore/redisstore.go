// Package redisstore keeps a realm in Redis, where several nodes can share it.
// All of a realm's keys have one hash tag, and its one write is a Lua script.
package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/tickhold/tickhold/save"
)

// scriptBatch is how many records one script takes, since Redis serves nobody else meanwhile.
const scriptBatch = 128

// longestCall is past the time-outs that the queue sets, so that those decide.
const longestCall = time.Minute

// validPrefix leaves out what means something in a hash tag or a key pattern.
var validPrefix = regexp.MustCompile(`^[\pL\pM\pN_.:/-]{1,64}$`)

type store struct {
	client   *redis.Client
	log      *slog.Logger
	password string
	open     context.Context
	close    context.CancelFunc

	prefix, records, parcels, channels    string // what keys start with
	meta, names, tallies, waiting, erased string
}

// Open connects to the realm that prefix names ("tickhold" if empty) at a redis://,
// rediss:// or unix:// URL. It refuses a replica, a Redis that may evict keys and a
// realm in a newer format, and logs what the server's persistence can lose.
func Open(ctx context.Context, url, prefix string, log *slog.Logger) (save.Store, error) {
	return open(ctx, url, prefix, log, (*store).prepare)
}

// OpenStopped connects to a realm that exists and has no living node, and writes
// nothing. It waits for the lease of a node that was killed to run out.
func OpenStopped(ctx context.Context, url, prefix string, log *slog.Logger) (save.Store, error) {
	return open(ctx, url, prefix, log, (*store).awaitStopped)
}

func open(ctx context.Context, url, prefix string, log *slog.Logger, inspect func(*store, context.Context) error) (save.Store, error) {
	prefix = cmp.Or(prefix, "tickhold")
	if !validPrefix.MatchString(prefix) {
		return nil, fmt.Errorf("the Redis prefix %.80q must be 1 to 64 letters, digits or any of _ . : / -", prefix)
	}
	options, err := parseURL(strings.TrimSpace(url))
	if err != nil {
		return nil, err
	}
	options.ContextTimeoutEnabled = true
	options.ReadTimeout, options.WriteTimeout = cmp.Or(options.ReadTimeout, longestCall), cmp.Or(options.WriteTimeout, longestCall)
	options.DialerRetries = 1 // the queue has its own back-off
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}

	p := "{" + prefix + "}:"
	s := &store{
		log: cmp.Or(log, slog.Default()), password: options.Password,
		prefix: p, records: p + "r:", parcels: p + "p:", channels: p + "c:",
		meta: p + "meta", names: p + "names", tallies: p + "tallies", waiting: p + "waiting", erased: p + "erased",
	}
	s.takeLibraryLog()
	s.client = redis.NewClient(options)
	s.open, s.close = context.WithCancel(context.Background())
	if err := inspect(s, ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening Redis at %s: %w", options.Addr, err), s.Close())
	}
	return s, nil
}

// parseURL never quotes the URL, or an error that may hold a part of its password.
func parseURL(text string) (*redis.Options, error) {
	parsed, err := url.Parse(text)
	if err != nil || strings.Contains(parsed.Opaque+parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
		return nil, errors.New("the Redis URL must look like redis://user:password@host:6379/0, with any / ? # % or space in the password percent-encoded")
	}
	if !slices.Contains([]string{"redis", "rediss", "unix"}, parsed.Scheme) || parsed.Opaque != "" {
		return nil, errors.New("the Redis URL must start with redis://, rediss:// or unix://")
	}
	options, err := redis.ParseURL(text)
	if err != nil {
		return nil, fmt.Errorf("the Redis URL: %w", err)
	}
	return options, nil
}

func (s *store) Close() error {
	s.close()
	return s.client.Close()
}

func (s *store) run(ctx context.Context, script *redis.Script, args []any) ([]any, error) {
	return call(ctx, s, func() ([]any, error) {
		return script.Run(ctx, s.client, []string{s.meta, s.names, s.tallies, s.waiting, s.erased}, args...).Slice()
	})
}

// call returns as soon as ctx is cancelled, which go-redis does not while it waits for a reply.
func call[T any](ctx context.Context, s *store, command func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = command()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		if err != nil && s.redact(err.Error()) != err.Error() {
			err = errors.New(s.redact(err.Error()))
		}
		return result, err
	}
}

// redact is for servers that quote a command which they do not know, such as AUTH.
func (s *store) redact(text string) string {
	if s.password == "" {
		return text
	}
	return strings.ReplaceAll(text, s.password, "***")
}

// libraryLog is the one logger that go-redis has for the process. The store opened last has it.
var libraryLog libraryLogger

type libraryLogger struct {
	install sync.Once
	store   atomic.Pointer[store]
}

func (s *store) takeLibraryLog() {
	libraryLog.store.Store(s)
	libraryLog.install.Do(func() { redis.SetLogger(&libraryLog) })
}

// Printf logs at debug level, because the queue reports each outage once by itself.
func (l *libraryLogger) Printf(ctx context.Context, format string, args ...any) {
	s := l.store.Load()
	s.log.DebugContext(ctx, "go-redis", "message", s.redact(fmt.Sprintf(format, args...)))
}
