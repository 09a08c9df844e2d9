package bench

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/testkit"
)

// A stall of the machine may put any link back on its connection, for up to a minute each time. So each stage plays
// until it has seen what it needs, and every round is checked, whichever carrier it took.
func TestPlayOutlastsRealLossAndBlockedUDP(t *testing.T) {
	testInNamespace(t, func(n *network) {
		node := livetest.Start(t, withUDP+"\ngateway.ping_interval = '1h'\ngateway.idle_timeout = '2h'",
			echoing, tickhold.Feature{Name: "flat", Config: testkit.Flat(64)})
		n.lose("up", fmt.Sprint("udp dport ", portOf(node.UDPAddr())))
		n.lose("down", fmt.Sprint("udp sport ", portOf(node.UDPAddr())))
		n.lose("connections", "meta l4proto tcp")
		p := newParty(t, node)

		for p.rounds < 6 || n.lost("up") < 3 || n.lost("down") < 3 {
			p.playUntilRoundOnDatagrams()
		}

		n.blockUDP()
		for p.endsOnDatagrams() > 0 {
			p.playRound()
		}
		p.playRound()

		n.unblockUDP()
		p.playUntilRoundOnDatagrams()
	})
}

// party is some clients who see each other.
type party struct {
	t       *testing.T
	ctx     context.Context
	node    *tickhold.Node
	members []*member
	rounds  int
	asked   []string // by each member
}

// member's answers are guarded by its client's lock.
type member struct {
	*client.Client
	answers []string
	self    wire.Entity // as every view should have it
}

func newParty(t *testing.T, node *tickhold.Node) *party {
	ctx, cancel := context.WithTimeout(t.Context(), 5*livetest.Patience)
	t.Cleanup(cancel)
	p := &party{t: t, ctx: ctx, node: node}
	for i, address := range []string{node.Addr(), "tcp://" + node.TCPAddr()} {
		m, name := &member{}, fmt.Sprint("Guest", i)
		options := client.Options{NoResume: true, Silence: time.Hour, OnFrame: func(_ *client.State, frame wire.Frame) {
			if answer, ok := client.As[echoed](frame); ok {
				m.answers = append(m.answers, answer.Text)
			}
		}}
		m.Client = livetest.JoinWith(t, address, options, wire.GuestLogin{Device: fmt.Sprintf("%32s", name)}, name)
		p.members = append(p.members, m)
	}
	return p
}

// endsOnDatagrams counts both the clients' and the node's.
func (p *party) endsOnDatagrams() int {
	ends := int(engine.Of(p.node).Gateway().Stats.DatagramLinks.Load())
	for _, m := range p.members {
		if m.OnDatagrams() {
			ends++
		}
	}
	return ends
}

func (p *party) playUntilRoundOnDatagrams() {
	for all := 2 * len(p.members); ; {
		before := p.endsOnDatagrams()
		p.playRound()
		if before == all && p.endsOnDatagrams() == all {
			return
		}
	}
}

// playRound has each member take a step and ask many times without waiting. A dropped connection fails it.
func (p *party) playRound() {
	if p.ctx.Err() != nil {
		p.t.Fatalf("after %d rounds, %d ends are on datagrams", p.rounds, p.endsOnDatagrams())
	}
	p.rounds++
	for _, m := range p.members {
		p.step(m)
	}
	for i := range 16 {
		size := 10 * i // all of which fit one flush's datagrams
		if p.rounds%3 == 0 {
			size = 2 * i * i * i // and these do not
		}
		text := fmt.Sprintf("%-*d", size, len(p.asked))
		p.asked = append(p.asked, text)
		for _, m := range p.members {
			must(p.t, m.Send(echo{text}))
		}
	}
	for _, m := range p.members {
		p.check(m)
	}
}

func (p *party) step(m *member) {
	var x, y float32
	m.Read(func(s *client.State) {
		x, y = s.Position()
		m.self.ID = s.Self().ID
	})
	x += []float32{0.125, 0.125, -0.25}[p.rounds%3]
	m.self.X, m.self.Y, m.self.Facing = wire.Quantize(x), wire.Quantize(y), uint8(p.rounds)
	must(p.t, m.Move(x, y, m.self.Facing))
}

func (p *party) check(m *member) {
	must(p.t, m.Wait(p.ctx, func(*client.State) bool { return len(m.answers) >= len(p.asked) }))
	var inOrder bool
	m.Read(func(*client.State) { inOrder = slices.Equal(m.answers, p.asked) })
	if !inOrder {
		p.t.Fatalf("in round %d, the answers are not the requests, once each and in order", p.rounds)
	}
	for _, other := range p.members {
		err := m.Wait(p.ctx, func(s *client.State) bool {
			seen := s.View.Find(other.self.ID)
			return seen != nil && seen.X == other.self.X && seen.Y == other.self.Y && seen.Facing == other.self.Facing
		})
		if err != nil {
			p.t.Fatalf("in round %d, a view never had %+v: %v", p.rounds, other.self, err)
		}
	}
}
