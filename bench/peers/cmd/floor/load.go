//go:build linux

package main

import (
	"context"
	"encoding/binary"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

func load(o contract.Options) (contract.Report, error) {
	result, err := swarm.Run(swarm.Config{Options: o, Protocol: protocol{o}})
	return result.Report, err
}

type protocol struct{ contract.Options }

func (p protocol) Join(ctx context.Context, _ int, _ workload.Position) (*swarm.Conn, error) {
	return swarm.Dial(ctx, p.Options, "/")
}

func (protocol) AppendMove(dst []byte, _ int, to workload.Position) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(to.X*workload.Precision))
	return binary.LittleEndian.AppendUint32(dst, uint32(to.Y*workload.Precision))
}

func (protocol) IsUpdate(int, []byte) bool { return true }
