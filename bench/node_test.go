package bench

import (
	"fmt"
	"log/slog"
	"net/netip"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/sessions"
)

// loginsAtOnce is how many guests are between hello and their first snapshot.
const loginsAtOnce = 256

// liveNode is a real node, on its own goroutines and clock, whose clients are in memory. The benchmark's goroutine drives them all.
type liveNode struct {
	*tickhold.Node
	b      *testing.B
	guests []*guest
	buffer []byte
	// hearRegions has guests ask for regions, and go on reading once they have entered.
	hearRegions bool
	firstName   int

	mu           sync.Mutex
	woken, spare []*guest
	nudge        chan struct{}
}

// guest is an in-memory client. Once it has entered, it throws away what it is sent.
type guest struct {
	*client.State
	node    *liveNode
	conn    *sessions.Conn
	entered bool
	// skim, if set, gets each frame in place of the state.
	skim func(wire.Frame)
}

// skimAll takes whole frames, as a flush gives them.
func (g *guest) skimAll(data []byte) {
	for len(data) > 0 {
		frame, size, err := wire.CutFrame(data, wire.MaxServerFrame)
		if err != nil || size == 0 {
			g.node.b.Fatalf("a frame is cut: %v", err)
		}
		g.skim(frame)
		data = data[size:]
	}
}

func (g *guest) Wake() {
	n := g.node
	n.mu.Lock()
	n.woken = append(n.woken, g)
	n.mu.Unlock()
	select {
	case n.nudge <- struct{}{}:
	default:
	}
}

// startNode lays settings over the demo, with time limits that let a client say nothing. Store is a line of its settings.
func startNode(b *testing.B, store, settings string, edit func(*configs.Config), features ...tickhold.Feature) *liveNode {
	config, err := configs.Load(configs.Source{Text: fmt.Sprintf(`%s
ops.listen = "127.0.0.1:0"
gateway = { listen = "127.0.0.1:0", ping_interval = "1h", idle_timeout = "2h" }
servers.east.capacity = 100000
%s`, store, settings)})
	must(b, err)
	if edit != nil {
		edit(config)
	}
	log := slog.New(slog.NewTextHandler(b.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	node, err := tickhold.New(config, tickhold.Options{Features: tickhold.BuiltIn().With(features...), Log: log})
	must(b, err)
	must(b, node.Start())
	b.Cleanup(func() { must(b, node.Stop()) })
	return &liveNode{Node: node, b: b, nudge: make(chan struct{}, 1)}
}

func inFolder(b *testing.B) string { return fmt.Sprintf("store.data = %q", b.TempDir()) }

func must(b testing.TB, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// join returns once that many new guests have each made a character and had their first snapshot.
func (n *liveNode) join(count int) {
	for begun, entered := 0, 0; entered < count; {
		for ; begun < count && begun-entered < loginsAtOnce; begun++ {
			n.greet()
		}
		select {
		case <-n.nudge:
			entered += n.flush()
		case <-time.After(time.Minute):
			n.b.Fatalf("only %d of %d guests entered", entered, count)
		}
	}
}

func (n *liveNode) greet() {
	g, name := &guest{node: n}, fmt.Sprint("Guest", n.firstName+len(n.guests))
	g.State, n.guests = client.NewState(func(data []byte) { g.conn.Receive(data) }), append(n.guests, g)
	g.SelfOnly = true
	g.OnFrame = func(frame wire.Frame) {
		if created, ok := client.As[wire.CharacterCreated](frame); ok {
			must(n.b, g.Send(wire.SelectCharacter{ID: created.Character.ID}))
		} else if refused, ok := client.As[wire.Refused](frame); ok {
			n.b.Fatal(refused)
		} else if frame.Op == (wire.LoggedIn{}).Spec().Op {
			must(n.b, g.Send(wire.CreateCharacter{Name: name, Faction: "hearth"}))
		}
	}
	var err error
	g.conn, err = engine.Of(n).Gateway().Open(g, sessions.Peer{Addr: netip.IPv6Loopback()})
	must(n.b, err)
	must(n.b, g.Send(wire.Hello{Protocol: wire.Protocol, Regions: n.hearRegions}))
	must(n.b, g.Send(wire.GuestLogin{Device: fmt.Sprintf("%32s", name)}))
}

// flush takes what waits for each client, and counts those that it brings into the world.
func (n *liveNode) flush() (entered int) {
	n.mu.Lock()
	woken := n.woken
	n.woken, n.spare = n.spare[:0], woken
	n.mu.Unlock()
	for _, g := range woken {
		n.buffer, _ = g.conn.Flush(n.buffer[:0], 0)
		if g.skim != nil {
			g.skimAll(n.buffer)
			continue
		}
		if g.entered && !n.hearRegions {
			continue
		}
		must(n.b, engine.Of(g).Receive(n.buffer))
		if g.entered || !g.Placed || g.Self() == nil {
			continue
		}
		must(n.b, g.Send(wire.WorldReady{}))
		g.entered = true
		entered++
		if !n.hearRegions {
			// What the clients keep would count as the server's memory.
			g.Schema, g.View = wire.Schema{}, wire.View{}
		}
	}
	return entered
}

// until has the guests read until something is true of them.
func (n *liveNode) until(done func() bool) {
	for !done() {
		select {
		case <-n.nudge:
			n.flush()
		case <-time.After(time.Minute):
			n.b.Fatal("the guests have heard nothing for a minute")
		}
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
