package bench

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/internal/test/processtest"
	"github.com/tickhold/tickhold/internal/test/unruly"
)

type listeners struct{ web, tcp string }

func (l listeners) Addr() string    { return l.web }
func (l listeners) TCPAddr() string { return l.tcp }

// BenchmarkBesideUnrulyClients times a player's round trip to the account owner, beside clients of one habit on
// every transport. Those that the node closes come back after a second. The node is a process of its own, on the same cores.
func BenchmarkBesideUnrulyClients(b *testing.B) {
	onlyIfLarge(b)
	const players, perTransport, samples = 20, 4, 400
	binary := processtest.Build(b)
	for _, habit := range append([]unruly.Habit{"none"}, unruly.Habits...) {
		b.Run(string(habit), func(b *testing.B) {
			free, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				b.Fatal(err)
			}
			node := listeners{tcp: free.Addr().String()}
			free.Close()
			node.web = binary.Serve(b, b.TempDir(), "--tcp-listen", node.tcp).Addr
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
				for range samples {
					time.Sleep(11 * time.Millisecond) // keeps each player within its rate
					start := time.Now()
					if err := asks[len(trips)%players](ctx); err != nil {
						b.Fatal(err)
					}
					trips = append(trips, time.Since(start))
				}
			}
			reportSpread(b, trips)
		})
	}
}
