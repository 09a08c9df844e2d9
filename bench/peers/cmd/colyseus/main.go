//go:build linux

// Command colyseus is the Colyseus subject. Its launcher starts it in the
// directory where the scripts are installed, with the right node on PATH.
// If TICKHOLD_PEERS_BUN names Bun's program, that runs the server.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/swarm"
)

const (
	probeCount = 4
	youngHeap  = "--max-semi-space-size=16" // a quarter less RSS than the default, for the same CPU
)

func main() { contract.Main(serve, load) }

func serve(o contract.Options) error {
	if err := contract.InRange("side", o.Side, 1, maxSide); err != nil {
		return err
	}
	args := []string{"node", youngHeap}
	if bun := os.Getenv("TICKHOLD_PEERS_BUN"); bun != "" {
		args = []string{bun}
	}
	program, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	args = append(args, "server.js", fmt.Sprint(o.Port), fmt.Sprint(o.PerMap), fmt.Sprint(o.Side))
	return syscall.Exec(program, args, os.Environ())
}

func load(o contract.Options) (contract.Report, error) {
	players := o.Typical(min(probeCount, o.Players/2), o.Seconds)
	probes, err := startProbes(o, players)
	if err != nil {
		return contract.Report{}, err
	}
	result, err := swarm.Run(swarm.Config{Options: o, Protocol: protocol{o}, Probes: players, OnMove: probes.move})
	probes.stop()
	if err != nil {
		return contract.Report{}, err
	}
	result.Dropped += probes.dropped
	return result.Complete(probes.sends, probes.patches, len(players)), nil
}
