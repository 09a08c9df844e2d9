package replication

import (
	"sync"

	"github.com/tickhold/tickhold/internal/snapshots"
)

// usualUpdates is room, in bytes, for a busy snapshot, so that one a little larger than any before allocates nothing.
const usualUpdates = 4 << 10

// scratch is what a round works in. Maps take turns with it, which keeps it in the cache and them small.
type scratch struct {
	updates, enters []byte // this round's records, shared by all viewers
	parts           snapshots.Parts
	writer          snapshots.Writer
	packed          []byte
	runs            [][]placed
	unseen          []uint32 // slots
	near            []placed
	candidates      []candidate
}

// scratches has one for each worker that has needed one. A sync.Pool would lose them to the collector.
type scratches struct {
	mu    sync.Mutex
	spare []*scratch
}

// borrow keeps the scratch that a panic left behind, if there is one.
func (r *replicator) borrow() {
	if r.scratch == nil {
		r.scratch = r.scratches.take()
	}
	r.turn++
	r.upToDate = false
	r.updates, r.enters = r.updates[:0], r.enters[:0]
}

func (s *scratches) take() *scratch {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.spare) == 0 {
		return &scratch{writer: snapshots.Writer{Updates: make([]byte, 0, usualUpdates)}}
	}
	last := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	return last
}

func (r *replicator) giveBack() {
	r.scratches.mu.Lock()
	defer r.scratches.mu.Unlock()
	r.scratches.spare, r.scratch = append(r.scratches.spare, r.scratch), nil
}
