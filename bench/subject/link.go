//go:build linux

package main

import (
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/internal/datagram"
)

// leastByDatagram is the share of the window's moves, and of its snapshots, that datagrams must carry.
const leastByDatagram = 0.95

// link is a player's end of a datagram link, and its host.
type link struct {
	*player
	client *datagram.Client
	bot    *swarm.Bot // nil while the player joins
	port   int        // the server's
	// These count the window's, by carrier.
	movesBy, snapshotsBy [2]int
}

func newLink(pl *player, port int) *link {
	l := &link{player: pl, port: port}
	l.client = datagram.NewClient(l, true)
	return l
}

func (l *link) take(by swarm.Carrier, data []byte) {
	before := l.snapshots
	if by == swarm.UDP {
		l.client.ReceiveDatagram(data, swarm.Clock())
	} else {
		l.fail(l.client.Receive(data, swarm.Clock()))
	}
	l.snapshotsBy[by] += l.snapshots - before
}

// flush sends the datagrams that are due, appends what the connection is to carry, and sets the bot's timer.
func (l *link) flush(dst []byte) []byte {
	if now := swarm.Clock(); l.client.Next() <= now {
		dst = l.client.Flush(dst, now, false)
	}
	if l.bot != nil {
		l.bot.WakeAt(l.client.Next())
	}
	return dst
}

// countMove follows the flush of a move.
func (l *link) countMove() {
	if l.client.Up() {
		l.movesBy[swarm.UDP]++
	} else {
		l.movesBy[swarm.WebSocket]++
	}
}

// SendDatagram loses the knocks of a player that is still joining. It knocks again afterwards.
func (l *link) SendDatagram(_ *datagram.Address, sealed []byte) {
	if l.bot != nil {
		l.bot.SendDatagram(sealed)
	}
}

func (l *link) ReceiveAside([]byte) {
	l.fail(errors.New("it was sent an asset that it did not ask for"))
}

func (l *link) Offered(host string, port uint16) {
	if host != "" || int(port) != l.port {
		l.fail(fmt.Errorf("datagrams are offered at %s:%d, not at the server's port %d", host, port, l.port))
	}
}

// checkCarriers fails unless the players really were on datagrams in the window.
func checkCarriers(players []player) error {
	var moves, snapshots [2]int
	without := 0
	for i := range players {
		l := players[i].link
		for carrier := range moves {
			moves[carrier] += l.movesBy[carrier]
			snapshots[carrier] += l.snapshotsBy[carrier]
		}
		if l.movesBy[swarm.UDP] == 0 || l.snapshotsBy[swarm.UDP] == 0 {
			without++
		}
	}
	ofMoves, ofSnapshots := shareByDatagram(moves), shareByDatagram(snapshots)
	if without > 0 || min(ofMoves, ofSnapshots) < leastByDatagram {
		return fmt.Errorf("the players were not on datagrams: those carried %.1f%% of the moves and %.1f%% of the snapshots, and none of one or the other for %d players",
			100*ofMoves, 100*ofSnapshots, without)
	}
	return nil
}

func shareByDatagram(by [2]int) float64 {
	return float64(by[swarm.UDP]) / float64(max(1, by[swarm.UDP]+by[swarm.WebSocket]))
}
