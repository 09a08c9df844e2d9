package sockets

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/internal/owner"
)

const (
	slotsPerPage = 1024
	// timerGrain is the least time between two looks at the links' deadlines.
	timerGrain = 5 * time.Millisecond
)

// linkTable finds the link of a datagram, and keeps each link's deadline. That moves at every move and snapshot
// and seldom comes, so it is a plain number, and the numbers lie close together to be looked through.
type linkTable struct {
	pages    atomic.Pointer[[]*[slotsPerPage]slot]
	earliest atomic.Int64 // no deadline is before it
	hastened chan struct{}

	mu   sync.Mutex
	used uint32
	free []*slot
}

// slot's id is no secret. A datagram for its former link fails the new one's seal.
type slot struct {
	id   uint32
	link atomic.Pointer[link]
	due  atomic.Int64
}

func (t *linkTable) prepare() {
	t.pages.Store(new([]*[slotsPerPage]slot))
	t.earliest.Store(int64(owner.Never))
	t.hastened = make(chan struct{}, 1)
}

func (t *linkTable) add(k *link) (s *slot) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		s, t.free = t.free[last], t.free[:last]
	} else {
		s = t.newSlot()
	}
	s.link.Store(k)
	return s
}

func (t *linkTable) newSlot() *slot {
	pages := *t.pages.Load()
	if t.used%slotsPerPage == 0 {
		page := new([slotsPerPage]slot)
		for i := range page {
			page[i].due.Store(int64(owner.Never))
		}
		pages = append(slices.Clip(pages), page)
		t.pages.Store(&pages)
	}
	s := &pages[t.used/slotsPerPage][t.used%slotsPerPage]
	s.id = t.used
	t.used++
	return s
}

func (t *linkTable) remove(s *slot) {
	s.link.Store(nil)
	s.due.Store(int64(owner.Never))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.free = append(t.free, s)
}

func (t *linkTable) find(id uint32) *link {
	pages := *t.pages.Load()
	if int(id/slotsPerPage) >= len(pages) {
		return nil
	}
	return pages[id/slotsPerPage][id%slotsPerPage].link.Load()
}

func (t *linkTable) wakeAt(s *slot, at owner.Time) {
	s.due.Store(int64(at))
	if t.lowerEarliest(int64(at)) {
		signal(t.hastened)
	}
}

func (t *linkTable) lowerEarliest(to int64) (lowered bool) {
	for earliest := t.earliest.Load(); to < earliest; earliest = t.earliest.Load() {
		if t.earliest.CompareAndSwap(earliest, to) {
			return true
		}
	}
	return false
}

// keepTime has each link flushed when its deadline comes.
func (t *linkTable) keepTime(clock owner.Clock, quit <-chan struct{}) {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	var looked owner.Time
	for {
		select {
		case <-t.hastened:
		case <-timer.C:
			looked = clock.Now()
			t.wakeDue(looked)
		case <-quit:
			return
		}
		if earliest := owner.Time(t.earliest.Load()); earliest != owner.Never {
			timer.Reset(max(earliest, looked.Add(timerGrain)).Sub(clock.Now()))
		}
	}
}

func (t *linkTable) wakeDue(now owner.Time) {
	earliest := int64(owner.Never)
	t.earliest.Store(earliest) // before the look, so that a deadline which is set meanwhile counts
	for _, page := range *t.pages.Load() {
		for i := range page {
			s := &page[i]
			if due := s.due.Load(); due > int64(now) {
				earliest = min(earliest, due)
			} else if k := s.link.Load(); k != nil {
				s.due.CompareAndSwap(due, int64(owner.Never))
				k.conn.Wake()
			}
		}
	}
	t.lowerEarliest(earliest)
}
