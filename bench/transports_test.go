package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/internal/test/redistest"
	"github.com/tickhold/tickhold/realm"
)

const withUDP = "gateway.udp_listen = '127.0.0.1:0'"

// door is one of a node's listeners, as the Go client reaches it. Both ends are in this process, so CPU figures cover both.
type door struct {
	b       *testing.B
	address string
	options client.Options
	guests  int
	// datagrams go beside a WebSocket.
	datagrams bool
}

func onEachTransport(b *testing.B, run func(*testing.B, *door), features ...tickhold.Feature) {
	for _, scheme := range []string{"ws", "tcp", "wss", "tls", "udp"} {
		b.Run("transport="+scheme, func(b *testing.B) {
			d, settings := &door{b: b, datagrams: scheme == "udp"}, manyCopies
			if scheme == "wss" || scheme == "tls" {
				pair := redistest.NewCertificate(b)
				settings += fmt.Sprintf("\n[gateway]\ntls_cert = %q\ntls_key = %q", pair.File, pair.KeyFile)
				var err error
				d.options.TLS, err = client.Trust(pair.File)
				must(b, err)
			}
			if d.datagrams {
				settings += "\n" + withUDP
			}
			node := livetest.Start(b, settings, features...)
			switch scheme {
			case "tcp", "tls":
				d.address = scheme + "://" + node.TCPAddr()
			case "udp":
				d.address = node.Addr()
			default:
				d.address = scheme + "://" + node.Addr()
			}
			run(b, d)
		})
	}
}

// join has new guests dial, log in, make a character and get their first snapshot.
func (d *door) join(count int, selfOnly bool) []*client.Client {
	ctx, cancel := context.WithTimeout(d.b.Context(), livetest.Patience)
	defer cancel()
	clients, options := make([]*client.Client, count), d.options
	options.SelfOnly = selfOnly
	var logins errgroup.Group
	logins.SetLimit(loginsAtOnce)
	for i := range clients {
		name := fmt.Sprint("Guest", d.guests+i)
		logins.Go(func() (err error) {
			clients[i], err = client.Dial(ctx, d.address, options)
			if err != nil {
				return err
			}
			d.b.Cleanup(clients[i].Close)
			return enter(ctx, clients[i], name, d.datagrams)
		})
	}
	must(d.b, logins.Wait())
	d.guests += count
	return clients
}

// enter also waits for datagrams, if they are expected.
func enter(ctx context.Context, c *client.Client, name string, datagrams bool) error {
	if _, err := c.GuestLogin(ctx, fmt.Sprintf("%32s", name)); err != nil {
		return err
	}
	character, err := c.Create(ctx, wire.CreateCharacter{Name: name, Faction: "hearth"})
	if err != nil {
		return err
	}
	if _, err := c.Select(ctx, character.ID); err != nil {
		return err
	}
	err = c.Ready(ctx)
	for err == nil && datagrams && !c.OnDatagrams() {
		time.Sleep(time.Millisecond)
		err = ctx.Err()
	}
	return err
}

func reportSpread(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "ns/op")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
}

type echo struct {
	Text string `json:"text"`
}

type echoed echo

// Spec allows a rate that no built-in request does, so that one client can ask without a pause.
func (echo) Spec() wire.Spec {
	return wire.Spec{Op: wire.FirstGameOpcode, Tag: wire.Realm, Rate: 1e6, MaxSize: 64 << 10}
}

func (echoed) Spec() wire.Spec { return wire.Spec{Op: wire.FirstGameOpcode + 1} }

var echoing = tickhold.Feature{Name: "echo", Realm: func(r *realm.Realm) {
	m := r.Module("echo")
	r.Rules.Sends(echoed{})
	realm.Handle(m, func(from realm.Client, request echo) error {
		m.Tell(from, echoed(request))
		return nil
	})
}}

// BenchmarkTransportRequest gives the median round trip of a JSON request that a realm module sends back.
func BenchmarkTransportRequest(b *testing.B) {
	onEachTransport(b, func(b *testing.B, d *door) {
		c := d.join(1, false)[0]
		for _, size := range []int{50, 50_000} {
			b.Run(fmt.Sprint("bytes=", size), func(b *testing.B) {
				request := echo{string(slices.Repeat([]byte{'a'}, size))}
				var trips []time.Duration
				before := processTime(b)
				for b.Loop() {
					start := time.Now()
					_, err := client.Request[echoed](b.Context(), c, request)
					trips = append(trips, time.Since(start))
					must(b, err)
				}
				b.ReportMetric(float64(processTime(b)-before)/float64(b.N), "cpu-ns/op")
				reportSpread(b, trips)
			})
		}
	}, echoing)
}

// BenchmarkTransportMove gives the median time from a move to the snapshot that shows it, among 50 walkers at one start of the demo.
// Nearly all of that is the wait for the next replication.
func BenchmarkTransportMove(b *testing.B) {
	const walkers, steps = 50, 12
	onEachTransport(b, func(b *testing.B, d *door) {
		clients, before := d.join(walkers, false), processTime(b)
		var delays []time.Duration
		for b.Loop() {
			var walking errgroup.Group
			delays = make([]time.Duration, walkers*steps)
			for i, c := range clients {
				walking.Go(func() (err error) {
					for step := 0; step < steps && err == nil; step++ {
						time.Sleep(rand.N(100 * time.Millisecond))
						delays[i*steps+step], err = moveAndSee(b.Context(), c, 0.25-0.5*float32(step%2))
					}
					return err
				})
			}
			must(b, walking.Wait())
		}
		b.ReportMetric(float64(processTime(b)-before)/float64(b.N*len(delays)), "cpu-ns/move")
		reportSpread(b, delays)
	})
}

func moveAndSee(ctx context.Context, c *client.Client, east float32) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, livetest.Patience)
	defer cancel()
	var x, y float32
	c.Read(func(s *client.State) { x, y = s.Position() })
	start := time.Now()
	err := c.Move(x+east, y, 0)
	if err == nil {
		err = c.Wait(ctx, func(s *client.State) bool { return s.Self().X == wire.Quantize(x+east) })
	}
	return time.Since(start), err
}

// BenchmarkTransportLogin is [BenchmarkGuestLogin] over sockets, from the dial on. Each TLS handshake is a full one.
func BenchmarkTransportLogin(b *testing.B) {
	const guests = 2000
	onEachTransport(b, func(b *testing.B, d *door) {
		before := processTime(b)
		for b.Loop() {
			d.join(guests, true)
		}
		b.ReportMetric(float64(d.guests)/b.Elapsed().Seconds(), "logins/s")
		b.ReportMetric(float64(processTime(b)-before)/float64(d.guests), "cpu-ns/login")
	})
}
