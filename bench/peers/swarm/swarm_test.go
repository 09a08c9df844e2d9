//go:build linux

package swarm

import (
	"context"
	"net"
	"slices"
	"testing"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/rawsocket"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// both is a protocol whose players have both sockets, and note what comes by each.
type both struct {
	tcp, udp contract.Options
	got      [2][2][]string // by player and carrier
}

func (p *both) Join(ctx context.Context, _ int, _ workload.Position) (*Conn, error) {
	conn, err := Dial(ctx, p.tcp, "/")
	if err != nil {
		return nil, err
	}
	return conn, conn.DialUDP(p.udp)
}

func (*both) Move(*Bot, workload.Position) {}

func (p *both) Receive(b *Bot, by Carrier, message []byte) {
	p.got[b.Player][by] = append(p.got[b.Player][by], string(message))
	b.CountUpdate()
}

func echoMessages(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			_, err := ws.Upgrade(conn)
			for err == nil {
				var message []byte
				message, err = wsutil.ReadClientBinary(conn)
				if err == nil {
					err = wsutil.WriteServerBinary(conn, message)
				}
			}
		}()
	}
}

func echoDatagrams(socket net.PacketConn) {
	for datagram := make([]byte, 100); ; {
		n, from, err := socket.ReadFrom(datagram)
		if err != nil {
			return
		}
		_, _ = socket.WriteTo(datagram[:n], from)
	}
}

func TestEachPlayerHearsOnBothItsSocketsAndTheBytesOfBothCount(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	go echoMessages(listener)
	go echoDatagrams(socket)

	p := new(both)
	p.tcp.Port, p.udp.Port = listener.Addr().(*net.TCPAddr).Port, socket.LocalAddr().(*net.UDPAddr).Port
	s, err := start(Config{Options: contract.Options{Workload: workload.Workload{Players: 2, Side: 30}}, Protocol: p})
	if err != nil {
		t.Fatal(err)
	}
	defer s.bots[0].drop()
	defer s.bots[1].drop()
	s.bots[0].Send([]byte("a"))
	s.bots[0].SendDatagram([]byte("bb"))
	s.bots[1].SendDatagram([]byte("ccc"))
	s.bots[1].SendDatagram([]byte("dddd"))
	for s.tally.frames < 4 && !s.bots[0].dropped && !s.bots[1].dropped {
		s.receive()
		rawsocket.Pause(pause)
	}
	slices.Sort(p.got[1][UDP])
	for player, want := range [2][2][]string{{{"a"}, {"bb"}}, {nil, {"ccc", "dddd"}}} {
		if got := p.got[player]; !slices.EqualFunc(got[:], want[:], slices.Equal) {
			t.Errorf("player %d got %q, want %q", player, got, want)
		}
	}
	if want := 2 + len("abbcccdddd"); s.tally.bytes != want {
		t.Errorf("counted %d bytes, want %d with the frame's header", s.tally.bytes, want)
	}
}

func TestAnUpdateIsMatchedToItsLastSendBeforeTheDecode(t *testing.T) {
	// Player 1 is at 5,5 in its first, third and fourth moves.
	sends := Sends{players: 2, all: []send{{5, 5, 1}, {5, 5, 2}, {0, 0, 3}, {6, 5, 4}, {0, 0, 5}, {5, 5, 6}, {5, 5, 7}, {5, 5, 8}}}
	for decoded, want := range map[int64]int64{1: 0, 5: 2, 7: 6, 9: 8} {
		if got, ok := sends.find(Placement{1, 5, 5}, decoded); got != want || ok != (want > 0) {
			t.Errorf("decoded at %d: sent at %d, %t; want %d", decoded, got, ok, want)
		}
	}
}
