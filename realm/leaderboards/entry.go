package leaderboards

import (
	"cmp"

	"github.com/tickhold/tickhold/internal/exactjson"
	"github.com/tickhold/tickhold/realm/leaderboards/leaderboardsapi"
	"github.com/tickhold/tickhold/save"
)

// entry is one character's score in one season.
type entry struct {
	Account string `json:"account"`
	Name    string `json:"name"`
	Score   int64  `json:"score"`
	At      int64  `json:"at"` // when it reached that, in Unix milliseconds

	character string `json:"-"`
	sibling   *entry `json:"-"` // the next of its account in the same table
}

// decodeEntry takes a short cut for the spelling that it is stored in, since a board is not shown until all have been read.
func decodeEntry(section save.Section) (entry, error) {
	r := exactjson.Read(section.Data)
	e := entry{Account: r.String(`{"account":`), Name: r.String(`,"name":`), Score: r.Int(`,"score":`), At: r.Int(`,"at":`)}
	if section.Version == entryFormat.Version && r.EndsWith("}") {
		return e, nil
	}
	return decode(entryFormat, section)
}

// submission is the body of a score's parcel. It names its rule, so that it counts even where the content lacks the board.
type submission struct {
	Character string `json:"character"`
	Rule      rule   `json:"rule"`
	entry
}

// rule says what a score does to the one that is there. No result depends on the order of arrival,
// unless a sum meets its limit or two latest scores share a millisecond.
type rule string

const (
	addUp       rule = "sum"
	keepLatest  rule = "latest"
	keepHighest rule = "highest"
	keepLowest  rule = "lowest"
)

// apply returns the entry that stands after a score.
func (r rule) apply(was, earned entry) entry {
	switch r {
	case addUp:
		earned.Score, earned.At = clamp(was.Score+earned.Score), max(was.At, earned.At)
		return earned
	case keepLatest:
		return choose(cmp.Compare(earned.At, was.At) >= 0, earned, was)
	case keepHighest:
		return choose(cmp.Or(cmp.Compare(earned.Score, was.Score), cmp.Compare(was.At, earned.At)) > 0, earned, was)
	case keepLowest:
		return choose(cmp.Or(cmp.Compare(was.Score, earned.Score), cmp.Compare(was.At, earned.At)) > 0, earned, was)
	}
	panic("a score has the unknown rule " + string(r))
}

func choose(first bool, a, b entry) entry {
	if first {
		return a
	}
	return b
}

// clamp keeps scores so small that the sum of two cannot overflow.
func clamp(score int64) int64 {
	return min(max(score, -leaderboardsapi.MaxScore), leaderboardsapi.MaxScore)
}
