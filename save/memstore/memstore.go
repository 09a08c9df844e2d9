// Package memstore is a deterministic store in memory, with faults that a test
// can switch on. Any number of nodes can share one, together or in turn.
package memstore

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/internal/tables"
)

var (
	errAway      = errors.New("the memory store is switched off")
	errReplyLost = errors.New("the memory store lost its reply")
)

// Store is a [save.Store].
type Store struct {
	tables.Store
	tables.Exchange

	mu          sync.Mutex
	data        database
	clock       owner.Clock
	leases      map[save.BootID]owner.Time
	away        bool
	lostReplies int
}

// New returns an empty store. Its leases never run out until [Store.SetClock] gives it a clock.
func New() *Store {
	s := &Store{data: database{}.clone(), clock: &owner.ManualClock{}, leases: map[save.BootID]owner.Time{}}
	s.Transact = s.transact
	return s
}

// SetClock sets the clock that leases run on.
func (s *Store) SetClock(clock owner.Clock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock = clock
}

// SetAway makes every call fail with no effect, or work again.
func (s *Store) SetAway(away bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.away = away
}

// LoseNextReply makes one more Commit call take effect and then return an error.
func (s *Store) LoseNextReply() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lostReplies++
}

// Checkpoint returns a function that takes the data back to how it is now, as a fail-over can.
func (s *Store) Checkpoint() (rollBack func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	then := s.data.clone()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.data = then.clone()
	}
}

func (s *Store) transact(ctx context.Context, writes bool, f func(tables.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.away {
		return errAway
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	err := f(s.data)
	if writes && s.lostReplies > 0 {
		s.lostReplies--
		return errReplyLost
	}
	return err
}

// Lease implements [save.Store].
func (s *Store) Lease(ctx context.Context, node save.BootID, ttl time.Duration) error {
	return s.transact(ctx, false, func(tables.Tx) error {
		s.leases[node] = s.clock.Now().Add(ttl)
		return nil
	})
}

// Alive implements [save.Store].
func (s *Store) Alive(ctx context.Context, node save.BootID) (alive bool, err error) {
	err = s.transact(ctx, false, func(tables.Tx) error {
		alive = s.clock.Now() < s.leases[node]
		return nil
	})
	return alive, err
}

// Signal implements [save.Store].
func (s *Store) Signal(ctx context.Context, signals []save.Signal) error {
	if err := s.transact(ctx, false, func(tables.Tx) error { return nil }); err != nil {
		return err
	}
	return s.Exchange.Signal(ctx, signals)
}

// Close does nothing, so that the next node finds the data.
func (s *Store) Close() error { return nil }
