//go:build unix

package faults

import (
	"maps"
	"slices"

	"github.com/anishathalye/porcupine"

	"github.com/tickhold/tickhold/save"
)

const claims, saves, releases = "claims", "saves", "releases"

// deed is a claim that succeeded, with the mark that it read, or a commit with the mark that it wrote.
type deed struct {
	kind         string
	key          save.Key
	handle, mark int64
	inDoubt      bool // it was revoked, so it may have landed just before the record was taken
}

// custody is a record: the one handle that can commit it, if any, and its last commit.
type custody struct{ holder, mark int64 }

// custodyModel says that a claim reads the last commit, and that only the latest claim can commit, until it releases.
var custodyModel = porcupine.Model{
	Init: func() any { return custody{} },
	Step: func(state, input, _ any) (bool, any) {
		record, d := state.(custody), input.(deed)
		switch d.kind {
		case claims:
			return d.mark == record.mark, custody{d.handle, record.mark}
		case saves:
			return d.handle == record.holder, custody{d.handle, d.mark}
		}
		return d.handle == record.holder, custody{0, d.mark}
	},
	Partition: byRecord,
}

// byRecord also settles the commits in doubt, which would make the search
// exponential. Marks are unique, so one that no claim read is as good as absent.
func byRecord(history []porcupine.Operation) [][]porcupine.Operation {
	read, records := map[int64]bool{}, map[save.Key][]porcupine.Operation{}
	for _, op := range history {
		if d := op.Input.(deed); d.kind == claims {
			read[d.mark] = true
		}
	}
	for _, op := range history {
		if d := op.Input.(deed); !d.inDoubt || read[d.mark] {
			records[d.key] = append(records[d.key], op)
		}
	}
	return slices.Collect(maps.Values(records))
}
