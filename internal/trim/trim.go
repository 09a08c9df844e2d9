// Package trim gives a quiet process's spare memory back to the system.
package trim

import (
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/tickhold/tickhold/internal/owner"
)

const (
	trimCheck = time.Second
	// A node is quiet while it allocates less than this between two checks.
	quietBytes = 1 << 20
	// Spare memory is given back once it is this much, and a third of what is in use.
	leastSpare = 6 << 20
)

// Trimmer gives memory back to the system after a burst, such as of logins. A steady
// node allocates so little that the collector would otherwise keep the burst's garbage for minutes.
type Trimmer struct {
	allocated uint64
	gaps      uint64 // between live objects after the last trim, which cannot be given back
}

// Step implements [owner.Owner].
func (t *Trimmer) Step(now owner.Time) owner.Time {
	allocated, held, live := heapFigures()
	if allocated-t.allocated < quietBytes && held > live+t.gaps+max(leastSpare, live/3) {
		debug.FreeOSMemory()
		_, held, live = heapFigures()
		t.gaps = held - min(held, live)
	}
	t.allocated = allocated
	return now.Add(trimCheck)
}

func heapFigures() (allocated, held, live uint64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	for _, sample := range samples[2:] {
		held += sample.Value.Uint64()
	}
	return samples[0].Value.Uint64(), held, samples[1].Value.Uint64()
}
