package redisstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/internal/storage/codec"
	"github.com/tickhold/tickhold/save"
)

const (
	sectionField = "s:"
	scanPage     = 1000
)

// One script's reading ends with the record that reaches either limit, since Redis serves nobody else meanwhile.
const (
	scriptItems = 4096 // fields and parcels
	scriptBytes = 4 << 20
)

// Scripts, so that a record and its parcels, or a page and its holders, are of one moment.
var (
	readScript = newGuardedScript(`
local records, parcels, order, withSections = unpack(ARGV, 1, 4)
local most, mostBytes = tonumber(ARGV[5]), tonumber(ARGV[6])
local itemsLeft, bytesLeft = tonumber(ARGV[7]), tonumber(ARGV[8])
local replies = {}
for i = 9, #ARGV, 2 do
  local key, after = ARGV[i], ARGV[i + 1]
  local first = (after ~= '' and redis.call('ZRANK', order .. key, after) or -1) + 1
  local ids, page, bytes = redis.call('ZRANGE', order .. key, first, first + most), {}, 0
  while #page < math.min(#ids, most) and bytes < mostBytes do
    local parcel = redis.call('HGET', parcels .. key, ids[#page + 1]) or ''
    page[#page + 1], bytes = parcel, bytes + #parcel
  end
  local fields = withSections == '1' and redis.call('HGETALL', records .. key) or {}
  replies[#replies + 1] = { redis.call('HMGET', records .. key, 'f', 'v', 'h'), fields, page, #ids - #page }
  for j = 2, #fields, 2 do bytes = bytes + #fields[j] end
  itemsLeft, bytesLeft = itemsLeft - #fields / 2 - #page, bytesLeft - bytes
  if itemsLeft <= 0 or bytesLeft <= 0 then break end
end
return replies`)
	waitingScript = newGuardedScript(`
local page = {}
for i, key in ipairs(redis.call('ZRANGEBYLEX', KEYS[4], '(' .. ARGV[2], '+', 'LIMIT', 0, ARGV[3])) do
  page[i] = { key, redis.call('HGET', ARGV[1] .. key, 'h') or '' }
end
return page`)
	lookupScript = newGuardedScript(`return redis.call('HMGET', KEYS[2], unpack(ARGV))`)
	totalsScript = newGuardedScript(`return { redis.call('HGET', KEYS[1], 'delivered') or '0', redis.call('HGETALL', KEYS[3]) }`)
)

func (s *store) Read(ctx context.Context, keys []save.Key) ([]save.Record, error) {
	return s.read(ctx, keys, nil, true)
}

func (s *store) Parcels(ctx context.Context, keys []save.Key, after ...save.Parcel) ([]save.Record, error) {
	return s.read(ctx, keys, codec.IDs(after), false)
}

func (s *store) read(ctx context.Context, keys []save.Key, after map[save.Key]string, withSections bool) ([]save.Record, error) {
	records := make([]save.Record, 0, len(keys))
	for len(records) < len(keys) {
		chunk := keys[len(records):min(len(records)+scriptBatch, len(keys))]
		args := []any{s.records, s.parcels, s.order, withSections, storage.PageParcels, storage.PageBytes, scriptItems, scriptBytes}
		for _, key := range chunk {
			args = append(args, string(key), after[key])
		}
		replies, err := s.runGuarded(ctx, readScript, args)
		if err != nil {
			return nil, err
		}
		for i, reply := range replies {
			parts := reply.([]any)
			record, err := recordOf(chunk[i], texts[string](parts[0]), texts[string](parts[1]), texts[string](parts[2]))
			if err != nil {
				return nil, fmt.Errorf("record %q: %w", chunk[i], err)
			}
			record.MoreParcels = parts[3].(int64) > 0
			records = append(records, record)
		}
	}
	return records, nil
}

// texts converts a list in a reply. What is missing becomes empty.
func texts[T ~string](reply any) []T {
	items := reply.([]any)
	converted := make([]T, len(items))
	for i, item := range items {
		text, _ := item.(string)
		converted[i] = T(text)
	}
	return converted
}

func recordOf(key save.Key, head, fields, parcels []string) (record save.Record, err error) {
	record = save.Record{Key: key, Version: storage.Version(head[1]), Holder: save.BootID(head[2])}
	if head[0]+head[1] != "" {
		if err := codec.CheckRecordFormat(head[0]); err != nil {
			return record, err
		}
	}
	for field := range slices.Chunk(fields, 2) {
		if name, is := strings.CutPrefix(field[0], sectionField); is {
			section, err := codec.Section(name, []byte(field[1]))
			if err != nil {
				return record, err
			}
			record.Sections = append(record.Sections, section)
		}
	}
	slices.SortFunc(record.Sections, func(a, b save.Section) int { return cmp.Compare(a.Name, b.Name) })
	for _, stored := range parcels {
		parcel, err := codec.Parcel(key, []byte(stored))
		if err != nil {
			return record, err
		}
		record.Parcels = append(record.Parcels, parcel)
	}
	return record, nil
}

func (s *store) Lookup(ctx context.Context, names []string) ([]save.Key, error) {
	keys := make([]save.Key, 0, len(names))
	for chunk := range slices.Chunk(names, scanPage) {
		reply, err := s.runGuarded(ctx, lookupScript, listOf(chunk))
		if err != nil {
			return nil, err
		}
		keys = append(keys, texts[save.Key](reply)...)
	}
	return keys, nil
}

func (s *store) Waiting(ctx context.Context, after save.Key, limit int) (page []storage.Addressee, err error) {
	replies, err := s.runGuarded(ctx, waitingScript, []any{s.records, string(after), limit})
	for _, reply := range replies {
		pair := texts[string](reply)
		page = append(page, storage.Addressee{Key: save.Key(pair[0]), Holder: save.BootID(pair[1])})
	}
	return page, err
}

func (s *store) Totals(ctx context.Context) (totals storage.Totals, err error) {
	reply, err := s.runGuarded(ctx, totalsScript, nil)
	if err != nil {
		return totals, err
	}
	totals.Delivered, err = strconv.ParseInt(reply[0].(string), 10, 64)
	if err != nil {
		return totals, fmt.Errorf("the count of parcels delivered: %w", save.ErrDamaged)
	}
	for pair := range slices.Chunk(texts[string](reply[1]), 2) {
		tally, err := codec.Tally(pair[0], []byte(pair[1]))
		if err != nil {
			return totals, err
		}
		totals.Tallies = append(totals.Tallies, tally)
	}
	slices.SortFunc(totals.Tallies, func(a, b storage.Tally) int { return cmp.Compare(a.Of, b.Of) })
	return totals, nil
}

func (s *store) Scan(ctx context.Context, visit func(save.Record) error) error {
	if err := s.checkRealm(ctx); err != nil {
		return err
	}
	seen := map[save.Key]bool{} // SCAN may repeat a key, and most addressees are records too
	return s.scanKeys(ctx, s.prefix+"[rp]:*", func(names []string) error {
		var keys []save.Key
		for _, name := range names {
			if key := save.Key(name[len(s.records):]); !seen[key] {
				seen[key], keys = true, append(keys, key)
			}
		}
		records, err := s.Read(ctx, keys)
		for i := 0; i < len(records) && err == nil; i++ {
			err = s.readRestOfParcels(ctx, &records[i])
			if err == nil {
				err = visit(records[i])
			}
			records[i] = save.Record{}
		}
		return err
	})
}

func (s *store) Keys(ctx context.Context, prefix save.Key, visit func([]save.Key) error) error {
	return s.scanKeys(ctx, s.prefix+"r:*", func(names []string) error {
		if err := s.checkRealm(ctx); err != nil {
			return err
		}
		var keys []save.Key
		for _, name := range names {
			if key := name[len(s.records):]; strings.HasPrefix(key, string(prefix)) {
				keys = append(keys, save.Key(key))
			}
		}
		return visit(keys)
	})
}

func (s *store) readRestOfParcels(ctx context.Context, record *save.Record) error {
	for record.MoreParcels {
		pages, err := s.Parcels(ctx, []save.Key{record.Key}, record.Parcels[len(record.Parcels)-1])
		if err != nil {
			return err
		}
		record.Parcels, record.MoreParcels = append(record.Parcels, pages[0].Parcels...), pages[0].MoreParcels
	}
	return nil
}

func (s *store) scanKeys(ctx context.Context, pattern string, visit func(page []string) error) error {
	return s.scan(ctx, func(c *redis.Client, cursor uint64) *redis.ScanCmd { return c.Scan(ctx, cursor, pattern, scanPage) }, visit)
}

func (s *store) scan(ctx context.Context, command func(*redis.Client, uint64) *redis.ScanCmd, visit func(page []string) error) error {
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		page, err := onPrimary(ctx, s, func(c *redis.Client) (*redis.ScanCmd, error) {
			cmd := command(c, cursor)
			return cmd, cmd.Err()
		})
		if err != nil {
			return err
		}
		var names []string
		names, cursor = page.Val()
		if err := visit(names); err != nil {
			return err
		}
	}
	return nil
}

// listOf is the reverse of texts.
func listOf[T ~string](texts []T) []any {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = string(text)
	}
	return args
}
