package ecs

import (
	"math/rand/v2"
	"sync"
	"time"
)

const (
	turnCount = 100 // in a replication interval
	// turnStride shares no factor with turnCount, and keeps the first few turns in use far apart.
	turnStride = 37
	// A turn is filled with maps for this many players. Each counts for a few at least.
	seatsPerTurn, leastSeats = 1024, 4
)

// rota spreads maps' deadlines over time. Small maps share a turn, since waking a core costs more than such a tick.
type rota struct {
	mu    sync.Mutex
	first int
	total int
	seats [turnCount]int
}

// turn is one map's place in the rota.
type turn struct{ index, seats int }

// take returns the first turn that has room, or else the emptiest.
func (p *rota) take(maxPlayers int, random *rand.Rand) turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total == 0 {
		p.first = random.IntN(turnCount)
	}
	t := turn{p.first, min(max(maxPlayers, leastSeats), seatsPerTurn)}
	for i := 1; i < turnCount && p.seats[t.index]+t.seats > seatsPerTurn; i++ {
		if next := (p.first + i*turnStride) % turnCount; p.seats[next] < p.seats[t.index] {
			t.index = next
		}
	}
	p.seats[t.index] += t.seats
	p.total += t.seats
	return t
}

// leave may be called more than once for a turn.
func (p *rota) leave(t *turn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seats[t.index] -= t.seats
	p.total -= t.seats
	t.seats = 0
}

func (t turn) offset(interval time.Duration) time.Duration {
	return (interval * time.Duration(t.index) / turnCount).Truncate(time.Millisecond)
}
