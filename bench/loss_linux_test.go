package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/testkit"
)

var lossTime = flag.Duration("loss-time", 12*time.Second, "how long BenchmarkLossSnapshots measures. BenchmarkLossRequest takes a third of it")

// BenchmarkLossRequest gives a request's round trip when the kernel drops 5% of the packets each way. The clients walk meanwhile.
func BenchmarkLossRequest(b *testing.B) {
	benchmarkInNamespace(b, func(n *network) {
		node := livetest.Start(b, withUDP+"\n"+manyCopies, echoing, tickhold.Feature{Name: "flat", Config: testkit.Flat(64)})
		teams := joinTeams(b, n.farLineTo(node, 0), 50, nil, "ws", "udp")
		playWithLoss(b, n, node, teams, *lossTime/3, pace, ask)
		b.ReportMetric(teams[1].quantile(0.99)/teams[0].quantile(0.99), "udp/ws-p99")
	}, fmt.Sprint("-loss-time=", *lossTime))
}

func pace(ctx context.Context, p *player) error {
	east := float32(0.25)
	return p.walk(ctx, func(from terrain.Point) terrain.Point {
		east = -east
		return plus(from, terrain.Point{X: east})
	})
}

func ask(ctx context.Context, p *player) error {
	for ctx.Err() == nil {
		time.Sleep(rand.N(100 * time.Millisecond))
		start := time.Now()
		// The last answer is waited for too, or the slowest would be left out.
		patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), livetest.Patience)
		_, err := client.Request[echoed](patient, p.Client, echo{strings.Repeat("a", 50)})
		cancel()
		if err != nil {
			return err
		}
		p.times = append(p.times, time.Since(start))
	}
	return nil
}

// BenchmarkLossSnapshots gives the gaps between snapshots at 30 Hz, with that loss and a round trip of 100 ms.
// Each client has a herd of 200 in view, and either stands in it or rides with it from region to region.
func BenchmarkLossSnapshots(b *testing.B) {
	benchmarkInNamespace(b, func(n *network) {
		world := newPlains(*lossTime)
		node := world.start(b)
		teams := joinTeams(b, n.farLineTo(node, 100*time.Millisecond), 12, noteSnapshot, "standing-ws", "standing-udp", "crossing-ws", "crossing-udp")
		teams[0].players[0].Read(func(s *client.State) {
			if s.World.Outline == "" {
				b.Fatal("the world is too small for its tiles to come by region")
			}
		})
		playWithLoss(b, n, node, teams, *lossTime, world.follow)
		for _, t := range teams {
			t.report(b, "movers-in-view", t.sum(func(p *player) int { return p.movers })/t.sum(func(p *player) int { return len(p.times) }))
			if t.crosses() {
				t.report(b, "borders", t.sum(func(p *player) int { return p.borders })/float64(len(t.players)))
				t.report(b, "held-moves", t.sum(func(p *player) int { return p.heldMoves }))
			}
		}
	}, fmt.Sprint("-loss-time=", *lossTime))
}

func (t *team) crosses() bool { return strings.HasPrefix(t.name, "crossing") }

func noteSnapshot(p *player, s *client.State) {
	now := time.Now()
	if p.timing {
		p.times = append(p.times, now.Sub(p.lastSnapshot))
		for _, e := range s.View.Entities {
			if isMover(e) {
				p.movers++
			}
		}
	}
	p.lastSnapshot = now
}

// follow keeps a player at its place in its herd. One that stands sends nothing but acknowledgements.
func (p *plains) follow(ctx context.Context, rider *player) (err error) {
	var place terrain.Point
	rider.Read(func(s *client.State) {
		place.X, place.Y = s.Position()
		rider.timing = true
	})
	if rider.team.crosses() {
		now := time.Now()
		p.setOut.CompareAndSwap(nil, &now)
		err = rider.walk(ctx, func(terrain.Point) terrain.Point { return plus(place, p.ridden()) })
	}
	<-ctx.Done()
	// The last gap is waited for too.
	end := time.Now()
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), livetest.Patience)
	defer cancel()
	return errors.Join(err, rider.Wait(patient, func(*client.State) bool {
		rider.timing = rider.lastSnapshot.Before(end)
		return !rider.timing
	}))
}
