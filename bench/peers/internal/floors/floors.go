//go:build linux

// Package floors has what the subjects with no game share: their messages, and the load of those on WebSocket.
package floors

import (
	"context"
	"encoding/binary"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// UpdateSize is the bytes of one update, with its header.
const UpdateSize = 200

// UpdateFrame is an update on a WebSocket, where the header takes 4 bytes.
var UpdateFrame = ws.MustCompileFrame(ws.NewBinaryFrame(make([]byte, UpdateSize-4)))

// Move is a position as a player sends it.
type Move [8]byte

// Set encodes a position and returns its bytes.
func (m *Move) Set(to workload.Position) []byte {
	binary.LittleEndian.PutUint32(m[:], uint32(to.X*workload.Precision))
	binary.LittleEndian.PutUint32(m[4:], uint32(to.Y*workload.Precision))
	return m[:]
}

// Load plays the workload over WebSockets, and takes every message for an update.
func Load(o contract.Options) (contract.Report, error) {
	result, err := swarm.Run(swarm.Config{Options: o, Protocol: &protocol{Options: o}})
	return result.Report, err
}

type protocol struct {
	contract.Options
	move Move
}

func (p *protocol) Join(ctx context.Context, _ int, _ workload.Position) (*swarm.Conn, error) {
	return swarm.Dial(ctx, p.Options, "/")
}

func (p *protocol) Move(b *swarm.Bot, to workload.Position) { b.Send(p.move.Set(to)) }

func (*protocol) Receive(b *swarm.Bot, _ swarm.Carrier, _ []byte) { b.CountUpdate() }
