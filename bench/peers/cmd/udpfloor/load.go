//go:build linux

package main

import (
	"context"
	"crypto/cipher"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/floors"
	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

type protocol struct {
	contract.Options
	sealer
	keys     []cipher.AEAD
	moves    uint32
	move     floors.Move
	datagram []byte
}

func load(o contract.Options) (contract.Report, error) {
	p := &protocol{Options: o, keys: make([]cipher.AEAD, o.Players)}
	result, err := swarm.Run(swarm.Config{Options: o, Protocol: p})
	return result.Report, err
}

func (p *protocol) Join(_ context.Context, player int, _ workload.Position) (*swarm.Conn, error) {
	p.keys[player] = keyOf(player)
	conn := new(swarm.Conn)
	return conn, conn.DialUDP(p.Options)
}

func (p *protocol) Move(b *swarm.Bot, to workload.Position) {
	p.moves++
	p.datagram = p.seal(p.datagram[:0], p.keys[b.Player], b.Player, p.moves, p.move.Set(to))
	b.SendDatagram(p.datagram)
}

func (p *protocol) Receive(b *swarm.Bot, _ swarm.Carrier, datagram []byte) {
	if len(datagram) == floors.UpdateSize && p.open(p.keys[b.Player], datagram) {
		b.CountUpdate()
	}
}
