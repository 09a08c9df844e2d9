package redisstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/backup"
	"github.com/tickhold/tickhold/internal/storage/codec"
	"github.com/tickhold/tickhold/save"
)

var (
	// Any commit raises the field "batches", so this cannot mark a realm that has begun since it was found empty.
	beginScript = redis.NewScript(`
local mark, importing = ARGV[1], ARGV[2]
local meta = redis.call('HMGET', KEYS[1], 'format', 'batches')
if (meta[2] or '0') ~= ARGV[3] and string.sub(meta[1] or '', 1, #importing) ~= importing then return { 0 } end
redis.call('HSET', KEYS[1], 'format', mark, 'import', mark, 'sent', 0, 'erased', 0, 'delivered', 0)
redis.call('HDEL', KEYS[1], 'realm')
return { 1 }`)
	// markedScript runs commands, each after its length, if a field of meta still has this import's mark.
	// A count of batches that has gone back shows a restart or fail-over that lost some.
	markedScript = redis.NewScript(`
local meta = redis.call('HMGET', KEYS[1], ARGV[1], 'batches')
if meta[1] ~= ARGV[2] then return redis.error_reply('ERR another import has taken over, or Redis has lost this one') end
if tonumber(meta[2] or 0) < tonumber(ARGV[3]) then return redis.error_reply('ERR Redis has lost a part of this import') end
local at = 4
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end
return { redis.call('HINCRBY', KEYS[1], 'batches', 1) }`)
)

// importer counts places itself, so that a script which is sent twice has the same effect.
type importer struct {
	*store
	sent, receipts, batches int64
}

// Import opens a realm that is missing or empty, or that an unfinished import has left, to be filled.
func Import(ctx context.Context, url, prefix string, log *slog.Logger) (backup.Target, error) {
	i := &importer{}
	if _, err := open(ctx, url, prefix, log, i.begin); err != nil {
		return nil, err
	}
	return i, nil
}

func (i *importer) begin(s *store, ctx context.Context) error {
	i.store = s
	info, _, err := s.inspect(ctx)
	unfinished := errors.Is(err, storage.ErrImporting)
	if err != nil && !unfinished {
		return err
	}
	if err := checkEviction(info); err != nil {
		return err
	}
	batches, err := call(ctx, s, func() ([]any, error) { return s.client.HMGet(ctx, s.meta, "batches").Result() })
	if err == nil && !unfinished {
		err = s.scanData(ctx, s.refuseData)
	}
	if err != nil {
		return err
	}
	s.mark = codec.Importing + " " + rand.Text()
	if reply, err := s.run(ctx, beginScript, []any{s.mark, codec.Importing, cmp.Or(batches[0], any("0"))}); err != nil {
		return err
	} else if reply[0] != int64(1) {
		return backup.ErrNotEmpty
	}
	return s.scanData(ctx, func(left []string) error {
		var c commands
		for _, key := range left {
			c.add("UNLINK", key)
		}
		return i.runMarked(ctx, "format", c)
	})
}

// refuseData passes what a node leaves by only starting and stopping. No node gives up
// the lease "fit", since all share it; one that runs has leases of its own too.
func (s *store) refuseData(keys []string) error {
	for _, key := range keys {
		if key != s.records+string(storage.ManifestKey) && key != s.prefix+"hold:fit" {
			return backup.ErrNotEmpty
		}
	}
	return nil
}

// scanData visits each page of the realm's keys that has any but meta.
func (s *store) scanData(ctx context.Context, visit func([]string) error) error {
	return s.scanKeys(ctx, s.prefix+"*", func(keys []string) error {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == s.meta })
		if len(keys) == 0 {
			return nil
		}
		return visit(keys)
	})
}

// longestCommand is well within what Lua can unpack.
const longestCommand = 1000

// commands is a list of them, each after its length.
type commands struct {
	args []any
	last int // where the last one's length is
}

func (c *commands) add(command ...any) {
	c.last = len(c.args)
	c.args = append(append(c.args, len(command)), command...)
}

// setField joins the last command if that sets fields of the same hash.
func (c *commands) setField(key, field string, value any) {
	last := c.args[c.last:]
	if len(last) == 0 || len(last) >= longestCommand || last[1] != "HSET" || last[2] != key {
		c.add("HSET", key, field, value)
		return
	}
	last[0] = len(last) + 1
	c.args = append(c.args, field, value)
}

func (i *importer) runMarked(ctx context.Context, field string, c commands) error {
	reply, err := i.run(ctx, markedScript, append([]any{field, i.mark, i.batches}, c.args...))
	if err == nil {
		i.batches = reply[0].(int64)
	}
	return err
}

func (i *importer) Commit(ctx context.Context, commits []save.Commit) ([]storage.Result, error) {
	if err := i.runMarked(ctx, "format", commands{}); err != nil {
		return nil, err
	}
	i.batches++
	return i.store.Commit(ctx, commits)
}

func (i *importer) Put(ctx context.Context, entries []backup.Entry) error {
	var c commands
	for _, e := range entries {
		switch {
		case e.Record != nil:
			r := e.Record
			c.add("HSET", i.records+string(r.Key), "f", codec.RecordFormat, "v", string(r.Version), "h", string(r.Holder), "c", string(r.First))
		case e.Section != nil:
			c.setField(i.records+string(e.Section.Key), sectionField+e.Section.Name, codec.EncodeSection(e.Section.Stored()))
		case e.Parcel != nil:
			to := string(e.Parcel.To)
			c.add("HSET", i.parcels+to, e.Parcel.ID, codec.EncodeParcel(new(e.Parcel.Stored())))
			c.add("ZADD", i.order+to, i.sent, e.Parcel.ID)
			c.add("ZADD", i.waiting, 0, to)
			i.sent++
		case e.Name != nil:
			c.setField(i.names, e.Name.Name, string(e.Name.Key))
		case e.Tally != nil:
			c.add("HSET", i.tallies, e.Tally.Of, codec.EncodeTally(storage.Tally(*e.Tally)))
		case e.Receipt != nil:
			i.receipts++
			c.add("ZADD", i.erased, i.receipts, codec.EncodeReceipt(e.Receipt))
		case e.Delivered != nil:
			c.add("HSET", i.meta, "delivered", *e.Delivered)
		}
	}
	c.add("HSET", i.meta, "sent", i.sent, "erased", i.receipts)
	return i.runMarked(ctx, "format", c)
}

func (i *importer) Finish(ctx context.Context) error {
	var c commands
	c.add("HSET", i.meta, "format", codec.Format)
	return i.runMarked(ctx, "import", c) // not "format", which a first try whose reply was lost has changed
}
