//go:build unix

package bench

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/test/metricstest"
	"github.com/tickhold/tickhold/testkit"
)

const (
	mapsWindow   = 3 * time.Second
	latenessStep = 100 * time.Microsecond
	sampleEvery  = 10
	roomSide     = 30 // so that the player has all the creatures near it
)

// punctuality is a rule that counts ticks, and notes how late each began. It samples the maps, so as to add little to their work.
type punctuality struct {
	watching atomic.Bool
	late     [tick / latenessStep]atomic.Int64
}

func (p *punctuality) install(r *ecs.Rules) {
	r.System(ecs.System{Name: "punctuality", Phase: ecs.Drain, Run: func(m *ecs.Map) {
		if m.ID%sampleEvery == 0 && p.watching.Load() {
			late := time.Since(time.Unix(0, int64(m.Now()))) / latenessStep
			p.late[min(max(int(late), 0), len(p.late)-1)].Add(sampleEvery)
		}
	}})
}

func (p *punctuality) p99() (late time.Duration, ticks int64) {
	for i := range p.late {
		ticks += p.late[i].Load()
	}
	for i, seen := 0, int64(0); seen*100 < ticks*99; i++ {
		seen, late = seen+p.late[i].Load(), time.Duration(i+1)*latenessStep
	}
	return late, ticks
}

func (n *liveNode) skippedTicks() float64 { return n.metric("ticks_skipped_total") }

func (n *liveNode) metric(name string) (count float64) {
	response, err := http.Get("http://" + n.OpsAddr() + "/metrics")
	must(n.b, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(n.b, err)
	return metricstest.Sum(n.b, string(page), "tickhold_"+name)
}

func processTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func startRooms(b *testing.B, settings string, features ...tickhold.Feature) *liveNode {
	hares := layout.Spawn{Creature: "hare", Count: 20, Area: terrain.Rect{Max: terrain.Point{X: roomSide, Y: roomSide}}}
	return startNode(b, inFolder(b), settings, testkit.Flat(roomSide, hares), features...)
}

// walk has every guest step to and fro ten times a second, spread evenly, and take what it is sent.
func (n *liveNode) walk(span time.Duration) {
	began, count := time.Now(), len(n.guests)
	for moves := 0; time.Since(began) < span; time.Sleep(time.Millisecond) {
		for due := int(time.Since(began) * time.Duration(count) / (2 * tick)); moves < due; moves++ {
			n.guests[moves%count].Move(roomSide/2+float32(moves/count%2)/4, roomSide/2, 0)
		}
		n.flush()
	}
}

// BenchmarkMaps runs, in real time, maps that each have a walking player and 20 wandering creatures. The clients share the cores.
func BenchmarkMaps(b *testing.B) {
	for _, count := range sized([]int{1000}, []int{1000, 10_000}) {
		b.Run(fmt.Sprint("maps=", count), func(b *testing.B) {
			var watch punctuality
			settings := fmt.Sprintf("worlds.vale = { max_players = 1, max_copies = %d }", count)
			n := startRooms(b, settings, tickhold.Feature{Name: "punctuality", Map: watch.install})
			before := liveHeap()
			n.join(count)
			n.walk(mapsWindow)
			heap := liveHeap() - before
			n.walk(time.Second)

			skipped := n.skippedTicks()
			watch.watching.Store(true)
			cpu := processTime(b)
			report := countAllocations(b)
			for b.Loop() {
				n.walk(mapsWindow)
			}
			cpu = processTime(b) - cpu
			watch.watching.Store(false)
			late, ticks := watch.p99()
			report(float64(ticks))
			b.ReportMetric(float64(cpu)/float64(ticks), "ns/op")
			b.ReportMetric(cpu.Seconds()/b.Elapsed().Seconds(), "cores")
			b.ReportMetric(late.Seconds()*1000, "p99-late-ms")
			b.ReportMetric(n.skippedTicks()-skipped, "skipped")
			b.ReportMetric(heap/float64(count)/1000, "KB/map")
		})
	}
}

// BenchmarkParkedMaps gives the CPU of a whole node whose maps have creatures and no players.
func BenchmarkParkedMaps(b *testing.B) {
	onlyIfLarge(b)
	const each = 5000 // on each of two servers
	before := liveHeap()
	n := startRooms(b, fmt.Sprintf("worlds.vale = { prewarm = %d, max_copies = %[1]d }", each))
	time.Sleep(mapsWindow)
	if open := n.metric("maps"); open != 2*each {
		b.Fatalf("%v maps are open", open)
	}
	heap := liveHeap() - before
	time.Sleep(mapsWindow) // for the memory of the start to be given back
	cpu := processTime(b)
	for b.Loop() {
		time.Sleep(mapsWindow)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(heap/(2*each)/1000, "KB/map")
	b.ReportMetric(100*(processTime(b)-cpu).Seconds()/b.Elapsed().Seconds(), "%-of-a-core")
}
