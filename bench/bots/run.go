// Package bots logs real clients in to a server and plays them, to load it or to fill a world.
//
// A bot's account and character follow from the seed and its number alone. So
// anyone can log in as a bot: keep them out of a realm where that matters.
package bots

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/gateway/client"
)

const (
	// maxPlayers is the most bots in one run.
	maxPlayers = 100_000
	// atOnce bounds the bots that are entering or leaving, so that latencies measure the server and not a queue of our own making.
	atOnce = 512
)

// play is a behaviour.
type play struct {
	// act is what a bot does in the world, until ctx ends.
	act func(ctx context.Context, b *bot) error
	// looks says that it needs to see other entities, which is most of a bot's cost.
	looks bool
}

// plays holds the behaviours by name.
var plays = map[string]play{
	"walk":    {act: walk},
	"travel":  {act: travel},
	"fight":   {act: routine(fight).follow, looks: true},
	"economy": {act: routine(economy).follow, looks: true},
	"mixed":   {act: routine(mixed).follow, looks: true},
}

// Options describe a run.
type Options struct {
	Addr string      // as [client.Dial] takes it
	TLS  *tls.Config // nil trusts the system's authorities
	// NoDatagrams keeps the bots to their connections, even if the server offers UDP.
	NoDatagrams bool
	Players     int
	// Duration counts from when every bot has entered or failed. 0 means until the context ends.
	Duration time.Duration
	Ramp     time.Duration // the logins are spread over this time
	Seed     uint64
	Play     string // the behaviour; "walk" by default
	Plays    Plays  // a game's own
	// OneServer puts them all on the node's first server, where a new player lands. Otherwise they spread over its servers.
	OneServer bool
	Progress  io.Writer // for a progress bar; may be nil
}

func (o Options) plays() map[string]play {
	all := maps.Clone(plays)
	for name, act := range o.Plays {
		if act != nil {
			all[name] = gamePlay(act)
		}
	}
	return all
}

// run is what the bots share.
type run struct {
	Options
	play    play
	turns   chan struct{}
	assets  assets
	tally   *tally
	arrived sync.WaitGroup
}

// Run plays the bots and logs them out. When ctx ends they leave early. The
// error is for bad options; [Report.Err] says whether any bot failed.
func Run(ctx context.Context, options Options) (Report, error) {
	r := &run{Options: options, play: options.plays()[cmp.Or(options.Play, "walk")], turns: make(chan struct{}, atOnce), tally: newTally()}
	if err := r.check(); err != nil {
		return Report{}, err
	}
	began := time.Now()
	playing, stop := context.WithCancel(ctx)
	defer stop()
	var all sync.WaitGroup
	r.arrived.Add(r.Players)
	for number := range r.Players {
		delay := time.Duration(float64(r.Ramp) * float64(number) / float64(r.Players))
		all.Go(func() { newBot(r, number).live(ctx, playing, delay) })
	}
	r.watch(ctx, "entering", r.Players, done(&r.arrived), r.tally.settled)
	gone := done(&all)
	if r.Duration > 0 {
		defer time.AfterFunc(r.Duration, stop).Stop()
		start := time.Now()
		r.watch(playing, "playing ", int(r.Duration/time.Second), gone, func() int { return int(time.Since(start) / time.Second) })
	}
	<-gone
	return r.tally.report(options, time.Since(began)), nil
}

func (r *run) check() error {
	switch {
	case r.Players < 1 || r.Players > maxPlayers:
		return fmt.Errorf("players must be from 1 to %d, not %d", maxPlayers, r.Players)
	case r.Duration < 0 || r.Ramp < 0:
		return fmt.Errorf("duration %v and ramp %v may not be negative", r.Duration, r.Ramp)
	case r.play.act == nil:
		return fmt.Errorf("bots cannot play %q; they can play: %s", r.Play, strings.Join(slices.Sorted(maps.Keys(r.plays())), ", "))
	}
	_, err := client.ParseAddress(r.Addr)
	return err
}

func done(group *sync.WaitGroup) <-chan struct{} {
	finished := make(chan struct{})
	go func() {
		group.Wait()
		close(finished)
	}()
	return finished
}

// inTurn runs work once fewer than atOnce others are running.
func (r *run) inTurn(ctx context.Context, work func() error) error {
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// queueing says whether bots await their turn to enter. Those in the world then stand
// still, so that a machine too small for them all at play still gets them all in.
func (r *run) queueing() bool { return len(r.turns) == cap(r.turns) }

// sleep returns false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
