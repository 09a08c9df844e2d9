package tickhold

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickhold/tickhold/realm/core"
)

const (
	drainPoll = 50 * time.Millisecond
	// lonelyWait lets a drain sit out a gap in the other nodes' heartbeats.
	lonelyWait = 2 * time.Second
)

var errDraining = errors.New("the node is draining")

// drainer lets one drain run at a time.
type drainer struct {
	running sync.Mutex
	once    sync.Once
	drained chan struct{}
}

// Drained is closed once a drain has emptied the node. The caller then stops it.
func (n *Node) Drained() <-chan struct{} { return n.drainer.signal() }

func (d *drainer) signal() chan struct{} {
	d.once.Do(func() { d.drained = make(chan struct{}) })
	return d.drained
}

// Drain refuses logins and moves the node's players to other nodes, telling progress as it goes. It then closes [Node.Drained].
//
// If they cannot all be placed before ctx ends, it returns why, and the node goes back to taking players.
// With force it closes Drained even so, unless ctx was cancelled: those left are saved and disconnected when the node stops.
func (n *Node) Drain(ctx context.Context, force bool, progress func(core.DrainState)) (state core.DrainState, err error) {
	if !n.drainer.running.TryLock() {
		return state, errors.New("the node is already draining")
	}
	if state, err = n.askDrain(false); err == nil && !force {
		err = checkRoom(state)
	}
	if err != nil {
		n.drainer.running.Unlock()
		return state, err
	}
	n.log.Info("draining", "players", state.Players, "queued", state.Queued)
	if state, err = n.moveEveryone(ctx, progress); err != nil && (!force || errors.Is(err, context.Canceled)) {
		n.log.Warn("called off the drain", "cause", err, "players", state.Players)
		_, undo := n.askDrain(false)
		n.drainer.running.Unlock()
		return state, errors.Join(fmt.Errorf("the drain is called off, and the node takes players again: %w", err), undo)
	}
	n.log.Info("drained", "moved", state.Moved, "left", state.Players+state.Queued)
	close(n.drainer.signal())
	return state, nil
}

func checkRoom(state core.DrainState) error {
	const advice = "; a forced drain saves and disconnects those who cannot be moved"
	switch {
	case state.Servers == 0:
		return errors.New("no other node takes players, so the realm would be down" + advice)
	case state.Room < state.Players:
		return fmt.Errorf("the node has %d players, and the other nodes have room for %d%s", state.Players, state.Room, advice)
	}
	return nil
}

func (n *Node) moveEveryone(ctx context.Context, progress func(core.DrainState)) (core.DrainState, error) {
	for began, accompanied := time.Now(), (time.Time{}); ; time.Sleep(drainPoll) {
		state, err := n.askDrain(true)
		if progress(state); state.Servers > 0 {
			accompanied = time.Now()
		}
		switch left := state.Players + state.Queued; {
		case err != nil:
			return state, err
		case time.Since(accompanied) > lonelyWait:
			return state, errors.New("no other node takes players any more")
		// By then a node that began to drain at the same moment has said so, and logins that were under way have landed.
		case left == 0 && state.Servers > 0 && time.Since(began) > 5*drainPoll:
			return state, nil
		case errors.Is(ctx.Err(), context.DeadlineExceeded) && left > 0:
			return state, fmt.Errorf("%d players were still here at the deadline. %s", left, state.Obstacle)
		case errors.Is(ctx.Err(), context.Canceled):
			return state, ctx.Err()
		}
	}
}

func (n *Node) askDrain(on bool) (core.DrainState, error) {
	if !n.live.serving.Load() {
		return core.DrainState{}, errors.New("the node is starting or stopping")
	}
	states := make(chan core.DrainState, 1)
	n.core.Drain(core.Drain{On: on}, func(state core.DrainState, _ error) { states <- state })
	select {
	case state := <-states:
		return state, nil
	case <-time.After(n.config.Maps.GiveUpAfter.Duration):
		return core.DrainState{}, errors.New("the node's core does not answer")
	}
}
