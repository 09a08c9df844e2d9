package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/regions"
	"github.com/tickhold/tickhold/internal/test/livetest"
)

const movePause = 100 * time.Millisecond

// team is the clients of one column of figures. All teams play at once, on one node. Those whose names end in "udp" take datagrams.
type team struct {
	name    string
	players []*player
	bytes   *traffic
}

type player struct {
	*client.Client
	team  *team
	times []time.Duration

	// The client's lock guards these.
	timing             bool
	lastSnapshot       time.Time
	movers             int // in view, summed over the timed snapshots
	borders, heldMoves int // a move is held if its region has yet to come
}

func joinTeams(b *testing.B, line *farLine, size int, onSnapshot func(*player, *client.State), names ...string) (teams []*team) {
	ctx, cancel := context.WithTimeout(b.Context(), livetest.Patience)
	defer cancel()
	var joining errgroup.Group
	for route, name := range names {
		t := &team{name: name, bytes: &line.bytes[route]}
		teams = append(teams, t)
		for i := range size {
			p, options := &player{team: t}, client.Options{NoResume: true, NoDatagrams: !strings.HasSuffix(name, "udp")}
			if onSnapshot != nil {
				options.OnSnapshot = func(s *client.State) { onSnapshot(p, s) }
			}
			t.players = append(t.players, p)
			joining.Go(func() (err error) {
				p.Client, err = client.Dial(ctx, line.address(route), options)
				if err != nil {
					return err
				}
				b.Cleanup(p.Close)
				if err := enter(ctx, p.Client, fmt.Sprint(strings.ReplaceAll(name, "-", ""), i), !options.NoDatagrams); err != nil {
					return err
				}
				return p.Wait(ctx, holdsNearRegions)
			})
		}
	}
	must(b, joining.Wait())
	return teams
}

func holdsNearRegions(s *client.State) bool {
	x, y := s.Position()
	for i := range 9 {
		if s.Regions.Awaits(terrain.Point{X: x + float32(i%3-1)*regions.Size, Y: y + float32(i/3-1)*regions.Size}) {
			return false
		}
	}
	return true
}

// playWithLoss has each player do all the parts at once, and reports the times that they note and the bytes on the line.
func playWithLoss(b *testing.B, n *network, node *tickhold.Node, teams []*team, length time.Duration, parts ...func(context.Context, *player) error) {
	n.lose("everything", "")
	fallbacks := &engine.Of(node).Gateway().Stats.DatagramFallbacks
	fellBefore := fallbacks.Load()
	ctx, cancel := context.WithTimeout(b.Context(), length)
	defer cancel()
	var playing errgroup.Group
	for _, t := range teams {
		t.bytes.reset()
		for _, p := range t.players {
			for _, part := range parts {
				playing.Go(func() error { return part(ctx, p) })
			}
		}
	}
	<-ctx.Done()
	for _, t := range teams {
		each := length.Seconds() * float64(len(t.players))
		t.report(b, "up-B/s", float64(t.bytes.up.Load())/each)
		t.report(b, "down-B/s", float64(t.bytes.down.Load())/each)
		t.report(b, "down-tcp-B/s", float64(t.bytes.downTCP.Load())/each)
		t.report(b, "line-late-%", 100*float64(t.bytes.late.Load())/float64(t.bytes.packets.Load()))
	}
	must(b, playing.Wait())
	b.ReportMetric(float64(fallbacks.Load()-fellBefore), "fallbacks")
	for _, t := range teams {
		t.report(b, "samples", t.sum(func(p *player) int { return len(p.times) }))
		for name, share := range map[string]float64{"p50": 0.5, "p99": 0.99, "p99.9": 0.999, "max": 1} {
			t.report(b, name+"-ms", t.quantile(share))
		}
	}
}

func (t *team) report(b *testing.B, unit string, value float64) {
	b.ReportMetric(value, t.name+":"+unit)
}

func (t *team) sum(of func(*player) int) (sum float64) {
	for _, p := range t.players {
		sum += float64(of(p))
	}
	return sum
}

func (t *team) quantile(share float64) (milliseconds float64) {
	var times []time.Duration
	for _, p := range t.players {
		times = append(times, p.times...)
	}
	slices.Sort(times)
	return times[int(share*float64(len(times)-1))].Seconds() * 1000
}

// walk sends ten moves a second.
func (p *player) walk(ctx context.Context, next func(from terrain.Point) terrain.Point) (err error) {
	time.Sleep(rand.N(movePause))
	for moves := time.Tick(movePause); err == nil && ctx.Err() == nil; <-moves {
		err = engine.Of(p.Client).Update(func(s *client.State) error {
			var from terrain.Point
			from.X, from.Y = s.Position()
			to := next(from)
			if s.Regions.Awaits(to) {
				p.heldMoves++
				return nil
			}
			if regions.Of(to) != regions.Of(from) {
				p.borders++
			}
			s.Move(to.X, to.Y, 0)
			return nil
		})
	}
	return err
}
