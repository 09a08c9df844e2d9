package redisstore_test

import (
	"fmt"
	"testing"

	"github.com/tickhold/tickhold/internal/test/redistest"
	"github.com/tickhold/tickhold/save"
)

func TestOneScriptReadsManySmallRecordsButFewLargeOnes(t *testing.T) {
	server := redistest.Start(t)
	store, client := open(t, server.URL(), quiet), server.Client()
	for name, shape := range map[string]struct{ records, sections, bytes, scripts int }{
		"small": {100, 10, 100, 1},
		"dense": {5, 2048, 1, 3},
		"heavy": {3, 1, 2 << 20, 2},
	} {
		sections := make([]save.Section, shape.sections)
		for i := range sections {
			sections[i] = save.Section{Name: fmt.Sprint(i), Version: 1, Data: make([]byte, shape.bytes)}
		}
		keys, commits := make([]save.Key, shape.records), make([]save.Commit, shape.records)
		for i := range keys {
			keys[i] = save.Key(fmt.Sprint(name, "/", i))
			commits[i] = save.Commit{Key: keys[i], Version: "1", Sections: sections}
		}
		_, err := store.Commit(t.Context(), commits)
		ok(t, err)
		_, err = store.Read(t.Context(), keys[:1]) // which has Redis keep the script
		ok(t, err)

		ok(t, client.ConfigResetStat(t.Context()).Err())
		records, err := store.Read(t.Context(), keys)
		ok(t, err)
		mentions(t, client.Info(t.Context(), "commandstats").Val(), fmt.Sprintf("cmdstat_evalsha:calls=%d,", shape.scripts))
		for i, key := range keys {
			if got := records[i]; got.Key != key || len(got.Sections) != shape.sections {
				t.Errorf("%s came as %s with %d sections", key, got.Key, len(got.Sections))
			}
		}
	}
}
