package testkit

import (
	"testing"
	"time"
)

const (
	warmUpSteps  = 400 // in which buffers reach their size
	countedSteps = 40
)

// TickTime returns the real time that maps have spent in their ticks so far.
func (r *Realm) TickTime() time.Duration { return r.tickTime }

// Benchmark times a step, such as one that has players act and then advances a tick.
// Its ns/op is the growth of spent, usually [Realm.TickTime], so the scripted
// players' work is left out. Its tick-allocs/op is exact; see [TickAllocations].
func Benchmark(b *testing.B, step func(), spent func() time.Duration) {
	for range warmUpSteps {
		step()
	}
	before := spent()
	for b.Loop() {
		step()
	}
	b.ReportMetric(float64(spent()-before)/float64(b.N), "ns/op")
	allocations := 0
	for _, count := range TickAllocations(func() {
		for range countedSteps {
			step()
		}
	}) {
		allocations += count
	}
	b.ReportMetric(float64(allocations)/countedSteps, "tick-allocs/op")
}
