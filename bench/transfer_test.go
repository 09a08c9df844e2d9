package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/internal/test/processtest"
	"github.com/tickhold/tickhold/internal/test/redistest"
	"github.com/tickhold/tickhold/testkit"
)

const gatesSide = 100

// crossing is a realm whose vale, on east, and arena, on west, have a gate to each other one step from where players arrive.
type crossing struct {
	addrs []string
	// longestGap is the longest time between two ticks of a map of the coast.
	longestGap atomic.Int64
}

func startCrossing(b *testing.B, nodes int) *crossing {
	c := &crossing{}
	gates := tickhold.Feature{Name: "gates", Map: c.watchCoast, Config: func(config *configs.Config) {
		testkit.Flat(gatesSide)(config)
		step := terrain.Rect{Min: terrain.Point{X: gatesSide/2 + 0.25}, Max: terrain.Point{X: gatesSide, Y: gatesSide}}
		for from, to := range map[string]string{"vale": "arena", "arena": "vale"} {
			config.World(from).Layout.Gates = []layout.Gate{{Area: step, To: layout.Destination{World: to, Start: config.World(to).Layout.Starts[0].Name}}}
		}
	}}
	toml := fmt.Sprintf("[store]\nredis = %q", redistest.Start(b).URL())
	for _, servers := range map[int][][]string{1: {nil}, 2: {{"east"}, {"west"}}}[nodes] {
		c.addrs = append(c.addrs, livetest.StartServers(b, toml, servers, gates).Addr())
	}
	return c
}

func (c *crossing) watchCoast(r *ecs.Rules) {
	last := ecs.NewState[time.Time](r, nil)
	r.System(ecs.System{Name: "watch", Phase: ecs.Updates, Parks: true, Run: func(m *ecs.Map) {
		if at := last.Of(m); m.World.Name == "coast" {
			if !at.IsZero() {
				c.longestGap.Store(max(c.longestGap.Load(), int64(time.Since(*at))))
			}
			*at = time.Now()
			m.KeepAwake()
		}
	}})
}

// cross steps on the gate, and returns the time until the first snapshot beyond it.
func cross(b *testing.B, c *client.Client) time.Duration {
	var from string
	c.Read(func(s *client.State) { from = s.World.World })
	ctx, cancel := context.WithTimeout(b.Context(), 10*time.Second)
	defer cancel()
	start := time.Now()
	err := c.Move(gatesSide/2+0.5, gatesSide/2, 0)
	if err == nil {
		err = c.Wait(ctx, func(s *client.State) bool { return s.World != nil && s.World.World != from && s.Self() != nil })
	}
	took := time.Since(start)
	if err == nil {
		err = c.Ready(ctx)
	}
	if err != nil {
		b.Error(err)
	}
	return took
}

func BenchmarkTransfer(b *testing.B) {
	const walkers, rounds = 25, 12
	for _, nodes := range []int{1, 2} {
		b.Run(fmt.Sprintf("nodes=%d", nodes), func(b *testing.B) {
			addr := startCrossing(b, nodes).addrs[0]
			var clients []*client.Client
			for i := range walkers {
				clients = append(clients, livetest.Join(b, addr, fmt.Sprint("Walker", i)))
			}
			var times []time.Duration
			for b.Loop() {
				times = append(times, together(clients, func(i int, c *client.Client) (took []time.Duration) {
					random := rand.New(rand.NewPCG(1, uint64(i)))
					for range rounds {
						// Within the rate limit of WorldReady, and meeting the tick at every phase.
						time.Sleep(4*tick + time.Duration(random.Int64N(int64(tick))))
						took = append(took, cross(b, c))
					}
					return took
				})...)
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

func together(clients []*client.Client, play func(int, *client.Client) []time.Duration) []time.Duration {
	results := make([][]time.Duration, len(clients))
	var all sync.WaitGroup
	for i, c := range clients {
		all.Go(func() { results[i] = play(i, c) })
	}
	all.Wait()
	return slices.Concat(results...)
}

// BenchmarkTransferCrowd sends everyone through one gate at once, while another map of the host ticks.
func BenchmarkTransferCrowd(b *testing.B) {
	const players = 1000
	for _, nodes := range []int{1, 2} {
		b.Run(fmt.Sprintf("nodes=%d/players=%d", nodes, players), func(b *testing.B) {
			realm := startCrossing(b, nodes)
			if _, err := livetest.Join(b, realm.addrs[nodes-1], "Bystander").Warp(b.Context(), "coast"); err != nil {
				b.Fatal(err)
			}
			var clients []*client.Client
			for i := range players {
				clients = append(clients, livetest.Join(b, realm.addrs[0], fmt.Sprint("Walker", i)))
			}
			realm.longestGap.Store(0)
			var slowest time.Duration
			for b.Loop() {
				time.Sleep(4 * tick)
				times := together(clients, func(_ int, c *client.Client) []time.Duration { return []time.Duration{cross(b, c)} })
				slowest = max(slowest, slices.Max(times))
			}
			b.ReportMetric(slowest.Seconds()*1000, "last-arrival-ms")
			b.ReportMetric(time.Duration(realm.longestGap.Load()).Seconds()*1000, "longest-tick-gap-ms")
		})
	}
}

// BenchmarkTransferFromDeadNode times from kill -9 until a character that the node held is in the world on another.
func BenchmarkTransferFromDeadNode(b *testing.B) {
	onlyIfLarge(b)
	binary, folder, url := processtest.Build(b), b.TempDir(), redistest.Start(b).URL()
	survivor := binary.Serve(b, folder, "--redis", url, "--server", "west")
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		doomed, name := binary.Serve(b, folder, "--redis", url, "--server", "east"), fmt.Sprint("Walker", i)
		livetest.Join(b, doomed.Addr, name)
		b.StartTimer()
		doomed.Kill()
		livetest.Join(b, survivor.Addr, name)
	}
}

var commandsProcessed = regexp.MustCompile(`total_commands_processed:(\d+)`)

// BenchmarkRedisLoad counts the commands, those inside scripts included, that an idle node costs each second, and that one save and one session cost.
func BenchmarkRedisLoad(b *testing.B) {
	onlyIfLarge(b)
	const players, window = 200, 3 * time.Second
	redis := redistest.Start(b)
	node, info := livetest.Start(b, fmt.Sprintf("[store]\nredis = %q\n[maps]\nsave_interval = \"1s\"", redis.URL())), redis.Client()
	count := func(work func()) (commands, commits float64) {
		read := func() (float64, float64) {
			n, _ := strconv.ParseFloat(commandsProcessed.FindStringSubmatch(info.Info(b.Context(), "stats").Val())[1], 64)
			return n, float64(engine.Of(node.Realm().Saves).Stats().Commits)
		}
		commandsBefore, commitsBefore := read()
		work()
		commands, commits = read()
		return commands - commandsBefore, commits - commitsBefore
	}
	visit := func() (clients []*client.Client) {
		for i := range players {
			clients = append(clients, livetest.Join(b, node.Addr(), fmt.Sprint("Walker", i)))
		}
		return clients
	}
	leave := func(clients []*client.Client) {
		together(clients, func(_ int, c *client.Client) []time.Duration {
			_, _ = c.Logout(b.Context()), c.Quit(b.Context())
			return nil
		})
	}
	for b.Loop() {
		idle, _ := count(func() { time.Sleep(window) })
		clients := visit()
		saving, saves := count(func() {
			for end, turn := time.Now().Add(window), uint8(0); time.Now().Before(end); turn++ {
				for _, c := range clients {
					_ = engine.Of(c).Update(func(s *client.State) error {
						return s.Send(wire.Move{Epoch: s.Place.Epoch, X: s.Place.X, Y: s.Place.Y, Facing: turn})
					})
				}
				time.Sleep(window / 15)
			}
		})
		leave(clients)
		sessions, _ := count(func() { leave(visit()) })
		b.ReportMetric(idle/window.Seconds(), "idle-commands/s")
		b.ReportMetric((saving-idle)/saves, "commands/save")
		b.ReportMetric(sessions/players, "commands/session")
	}
	b.ReportMetric(0, "ns/op")
}
