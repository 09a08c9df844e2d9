package bench

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/internal/livetest"
	"github.com/tickhold/tickhold/internal/unruly"
)

// BenchmarkBesideUnrulyClients times a player's round trip to the account owner, beside clients of one habit on
// every transport. Those that the node closes come back after a second. They share the node's process and cores.
func BenchmarkBesideUnrulyClients(b *testing.B) {
	const players, perTransport = 20, 4
	for _, habit := range append([]unruly.Habit{"none"}, unruly.Habits...) {
		b.Run(string(habit), func(b *testing.B) {
			node := livetest.Start(b, "")
			var asks []func(context.Context) error
			for i := range players {
				c := livetest.Join(b, node.Addr(), fmt.Sprintf("Player%c", 'a'+i))
				asks = append(asks, func(ctx context.Context) error { _, err := c.Characters(ctx); return err })
			}
			ctx, cancel := context.WithCancel(b.Context())
			var clients sync.WaitGroup
			defer clients.Wait()
			defer cancel()
			for i := 0; habit != "none" && i < perTransport*len(unruly.Transports); i++ {
				clients.Go(func() {
					time.Sleep(time.Duration(i) * 80 * time.Millisecond)
					for ; ctx.Err() == nil; time.Sleep(time.Second) {
						if _, err := unruly.Run(ctx, node, unruly.Transports[i/perTransport], habit, fmt.Sprint(i)); err != nil && ctx.Err() == nil {
							b.Error(err)
						}
					}
				})
			}
			var trips []time.Duration
			for b.Loop() {
				time.Sleep(11 * time.Millisecond) // keeps each player within its rate
				start := time.Now()
				if err := asks[len(trips)%players](ctx); err != nil {
					b.Fatal(err)
				}
				trips = append(trips, time.Since(start))
			}
			slices.Sort(trips)
			b.ReportMetric(float64(trips[len(trips)/2]), "ns/op")
			b.ReportMetric(float64(trips[len(trips)*99/100]), "p99-ns")
		})
	}
}
