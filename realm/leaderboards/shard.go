package leaderboards

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
)

const (
	// shardCount is part of the stored format. It keeps a shard of a million entries to milliseconds of loading.
	shardCount = 256
	kindScore  = "board-score"
)

var (
	shardFormat = save.Format[shard]{Name: "shard", Version: 1}
	// A section is called entry:SEASON:CHARACTER, or gone:CHARACTER.
	entryFormat = save.Format[entry]{Name: "entry", Version: 1}
	goneFormat  = save.Format[absence]{Name: "gone", Version: 1}
)

// shard has one board's entries of some characters. Each is stored in a section of its own.
type shard struct {
	board   *board                    `json:"-"`
	seasons map[int]map[string]*entry `json:"-"` // by number, and then by character
	gone    map[string]absence        `json:"-"` // by character
	// ranked is set once its entries have been put into tables. Those of deleted characters stay out.
	ranked *ranking `json:"-"`
}

type shardRecord = realm.Record[shard]

func shardOf(character string) int { return int(crc32.ChecksumIEEE([]byte(character)) % shardCount) }

func shardID(board string, number int) string { return board + "/" + strconv.Itoa(number) }

func parseShardID(id string) (board string, number int, ok bool) {
	board, digits, _ := strings.Cut(id, "/")
	number, err := strconv.Atoi(digits)
	return board, number, err == nil && number >= 0 && number < shardCount && id == shardID(board, number)
}

func (s *module) installShards() {
	s.shards = realm.NewRecords(s.Module, realm.RecordSpec[shard]{
		Prefix: shardPrefix, Format: shardFormat, Implicit: true, Postpone: s.postponeShard, Load: s.loadShard, Unload: s.unloadShard,
		Keep: func(rec *shardRecord) bool { return rec.Value.board.declared != nil },
	})
	declareFamily(s.Realm.Rules, entryFormat)
	declareFamily(s.Realm.Rules, goneFormat)
	s.shards.OnParcel(kindScore, receiveScore)
}

func declareFamily[T any](r *ecs.Rules, format save.Format[T]) {
	format.Name += ":*"
	ecs.DeclareFormat(r, shardPrefix, format)
}

// postponeShard keeps scores waiting until the calendar is known. A board that is shown claims its shards itself, a few at a time.
func (s *module) postponeShard(id string) bool {
	name, _, _ := parseShardID(id)
	b := s.board(name)
	b.wake()
	return b.declared != nil || !b.dated
}

func (s *module) loadShard(rec *shardRecord, stored save.Record) error {
	name, number, ok := parseShardID(rec.ID)
	if !ok {
		return fmt.Errorf("%q is no leaderboard's shard", rec.ID)
	}
	if err := rec.Value.read(stored); err != nil {
		return err
	}
	rec.Value.board = s.board(name)
	rec.Value.board.shards[number] = &rec.Value
	return nil
}

func (s *module) unloadShard(rec *shardRecord) {
	if b := rec.Value.board; b != nil {
		_, number, _ := parseShardID(rec.ID)
		b.shards[number] = nil
		b.startOver()
	}
}

func (sh *shard) read(stored save.Record) (err error) {
	sh.seasons, sh.gone = map[int]map[string]*entry{}, map[string]absence{}
	for _, section := range stored.Sections {
		switch family, rest, _ := strings.Cut(section.Name, ":"); family {
		case entryFormat.Name:
			err = sh.readEntry(rest, section)
		case goneFormat.Name:
			sh.gone[rest], err = decode(goneFormat, section)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (sh *shard) readEntry(name string, section save.Section) error {
	digits, character, _ := strings.Cut(name, ":")
	season, err := strconv.Atoi(digits)
	if err != nil {
		return fmt.Errorf("section %q: %w", section.Name, err)
	}
	e, err := decodeEntry(section)
	e.character = character
	sh.entriesOf(season)[character] = &e
	return err
}

func decode[T any](format save.Format[T], section save.Section) (T, error) {
	format.Name = section.Name
	value, _, err := format.Decode(save.Record{Sections: []save.Section{section}})
	return value, err
}

func put[T any](rec *shardRecord, format save.Format[T], name string, value T) {
	rec.Put(save.Section{Name: name, Version: format.Version, Data: save.Pack(value)})
}

func entryName(season int, character string) string {
	return entryFormat.Name + ":" + strconv.Itoa(season) + ":" + character
}

func (sh *shard) entriesOf(season int) map[string]*entry {
	if sh.seasons[season] == nil {
		sh.seasons[season] = map[string]*entry{}
	}
	return sh.seasons[season]
}

func (sh *shard) seasonNumbers() []int { return slices.Sorted(maps.Keys(sh.seasons)) }

func (sh *shard) size() (entries int) {
	for _, season := range sh.seasons {
		entries += len(season)
	}
	return entries
}

// tableOf returns the table that a character's entry belongs in, or nil.
func (sh *shard) tableOf(season int, character string) *table {
	if _, gone := sh.gone[character]; gone || sh.ranked != sh.board.ranking {
		return nil
	}
	return sh.board.table(season)
}

// replace changes a character's entry in memory. Nil stands for none.
func (sh *shard) replace(season int, character string, e *entry) {
	entries, t := sh.entriesOf(season), sh.tableOf(season, character)
	if was := entries[character]; was != nil && t != nil {
		t.remove(was)
	}
	if e == nil {
		delete(entries, character)
		return
	}
	e.character, entries[character] = character, e
	if t != nil {
		t.add(e)
	}
}

// store is replace, in the store too.
func store(rec *shardRecord, season int, character string, e *entry) {
	if len(rec.Value.seasons) == 0 {
		rec.Send(toDirectory(kindListed, rec.Value.board.name))
	}
	rec.Value.replace(season, character, e)
	if e == nil {
		rec.Drop(entryName(season, character))
	} else {
		put(rec, entryFormat, entryName(season, character), *e)
	}
}

func receiveScore(rec *shardRecord, parcel save.Parcel) {
	score, sh := save.Unpack[submission](parcel), &rec.Value
	if sh.gone[score.Character].Erased {
		return
	}
	season, stands := sh.board.calendar.seasonOf(score.At), score.entry
	was := sh.seasons[season][score.Character]
	if was != nil {
		stands = score.Rule.apply(*was, stands)
	}
	if was == nil || stands != *was {
		store(rec, season, score.Character, &stands)
	}
	sh.board.scored()
}

// rank puts the shard's entries into the board's tables, unless they are there.
func (sh *shard) rank() {
	if sh.ranked == sh.board.ranking {
		return
	}
	sh.ranked = sh.board.ranking
	for season, entries := range sh.seasons {
		for character, e := range entries {
			if t := sh.tableOf(season, character); t != nil {
				t.add(e)
			}
		}
	}
}

// dropSeasons removes those before the oldest. Their tables go whole.
func dropSeasons(rec *shardRecord, oldest int) {
	sh := &rec.Value
	for _, season := range sh.seasonNumbers() {
		if season >= oldest {
			return
		}
		for _, character := range slices.Sorted(maps.Keys(sh.seasons[season])) {
			rec.Drop(entryName(season, character))
		}
		delete(sh.seasons, season)
	}
}
