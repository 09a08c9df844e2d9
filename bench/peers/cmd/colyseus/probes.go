//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// probes drives probes.js, the real SDK clients, with a line of JSON each way.
type probes struct {
	players []int
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	done    chan struct{}
	sends   *swarm.Sends
	patches []swarm.Sighting // these two may be read once stop has returned
	dropped int
}

type probeEvent struct {
	Ready   bool            `json:"ready"`
	Dropped bool            `json:"dropped"`
	Patch   *swarm.Sighting `json:"patch"`
}

// startProbes returns once players have all joined.
func startProbes(o contract.Options, players []int) (*probes, error) {
	var joins []joinOptions
	for _, player := range players {
		start := swarm.Place(player, workload.NewWalker(player, o.Side).At)
		joins = append(joins, joinOptions{start, o.MapOf(player)})
	}
	joinsJSON, _ := json.Marshal(joins) // plain numbers cannot fail
	cmd := exec.Command("node", "probes.js", fmt.Sprint(o.Port), string(joinsJSON))
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	p := &probes{players: players, cmd: cmd, stdin: stdin, done: make(chan struct{}), sends: swarm.NewSends(o)}
	ready := make(chan struct{})
	go p.listen(stdout, ready)
	select {
	case <-ready:
		return p, nil
	case <-p.done:
	case <-time.After(30 * time.Second):
	}
	p.stop()
	return nil, errors.New("the probes could not join")
}

func (p *probes) listen(stdout io.Reader, ready chan<- struct{}) {
	defer close(p.done)
	for decoder := json.NewDecoder(stdout); ; {
		var event probeEvent
		switch err := decoder.Decode(&event); {
		case err != nil:
			return
		case event.Ready:
			close(ready)
		case event.Dropped:
			p.dropped++
		case event.Patch != nil:
			p.patches = append(p.patches, *event.Patch)
		}
	}
}

// move notes the time of anyone's move, and has a probe send its own.
func (p *probes) move(player int, to workload.Position) {
	p.sends.Note(player, to)
	if slices.Contains(p.players, player) {
		_ = json.NewEncoder(p.stdin).Encode(swarm.Place(player, to)) // stop notices a dead process
	}
}

func (p *probes) stop() {
	p.stdin.Close()
	defer time.AfterFunc(5*time.Second, func() { _ = p.cmd.Process.Kill() }).Stop()
	<-p.done
	if p.cmd.Wait() != nil {
		p.dropped = len(p.players)
	}
}
