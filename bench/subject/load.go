//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/bench/peers/workload"
	"github.com/tickhold/tickhold/gateway/wire"
)

const (
	// decodeBudget is how many entities, over all views, the load's core can keep up to date
	// beside the sockets of budgetPlayers. More players leave less for decoding.
	decodeBudget  = 60_000
	budgetPlayers = 1000
	probeCount    = 4 // clients whose updates are matched to their sends, for the ages
)

// entityKey names an entity, whose id means something only on its map.
type entityKey struct {
	onMap int
	id    uint32
}

// protocol is the swarm's. After Join, one goroutine makes all its calls.
type protocol struct {
	contract.Options
	players   []player
	move      wire.Move // scratch space
	frame     []byte
	byEntity  sync.Map // entityKey to the player's number
	sightings []swarm.Sighting
	fault     error
}

func load(o contract.Options) (contract.Report, error) {
	p := &protocol{Options: o, players: make([]player, o.Players)}
	decoders := p.chooseDecoders()
	sends := swarm.NewSends(o)
	result, err := swarm.Run(swarm.Config{Options: o, Protocol: p, OnMove: sends.Note})
	if p.fault != nil {
		return contract.Report{}, p.fault
	}
	return result.Complete(sends, p.sightings, decoders), err
}

// chooseDecoders has everyone decode if that fits the budget, and else the most typical players.
func (p *protocol) chooseDecoders() (count int) {
	inView := 0.0
	for _, seen := range p.Seen(p.Seconds) {
		inView += seen
	}
	count = p.Players
	budget := decodeBudget * min(1, budgetPlayers/float64(p.Players))
	if inView > budget {
		count = max(min(probeCount, p.Players), int(float64(p.Players)*budget/inView))
	}
	for rank, number := range p.Typical(count, p.Seconds) {
		p.players[number].decodes, p.players[number].probes = true, rank < probeCount
	}
	p.sightings = slices.Grow(p.sightings, count*workload.Rate*(p.Seconds+10))
	return count
}

func (p *protocol) Join(ctx context.Context, number int, start workload.Position) (*swarm.Conn, error) {
	conn, err := swarm.Dial(ctx, p.Options, "/ws")
	if err != nil {
		return nil, err
	}
	pl := &p.players[number]
	pl.start(number)
	if err := pl.enter(conn); err != nil {
		return nil, err
	}
	want := swarm.Place(number, start)
	if got := pl.state.Place; pl.state.World.World != worldName(p.MapOf(number)) || max(got.X-want.X, want.X-got.X, got.Y-want.Y, want.Y-got.Y) > 1 {
		return nil, fmt.Errorf("it arrived in %s at %+v, not at %+v", pl.state.World.World, got, want)
	}
	p.byEntity.Store(entityKey{p.MapOf(number), pl.state.Self().ID}, number)
	p.observe(pl)
	return conn, nil
}

// observe has a player that has joined record what it decodes.
func (p *protocol) observe(pl *player) {
	var sighting swarm.Sighting
	view := &pl.state.View
	view.OnUpdate = func(e *wire.Entity) {
		if e == view.Entities[0] {
			return
		}
		sighting.Updates++
		if !pl.probes {
			return
		}
		if mover, known := p.byEntity.Load(entityKey{p.MapOf(pl.number), e.ID}); known {
			sighting.Sample = append(sighting.Sample, swarm.Placement{ID: mover.(int), X: e.X, Y: e.Y})
		}
	}
	pl.state.OnSnapshot = func() {
		sighting.AtMicros, sighting.Seen = time.Now().UnixMicro(), len(view.Entities)-1
		p.sightings, sighting = append(p.sightings, sighting), swarm.Sighting{}
	}
}

func (p *protocol) Move(b *swarm.Bot, to workload.Position) {
	at := swarm.Place(b.Player, to)
	p.move = wire.Move{Epoch: p.players[b.Player].epoch, X: at.X, Y: at.Y}
	p.frame, _ = wire.Append(p.frame[:0], &p.move) // a Move always encodes
	b.Send(p.frame)
}

func (p *protocol) Receive(b *swarm.Bot, _ swarm.Carrier, message []byte) {
	pl := &p.players[b.Player]
	hasSnapshot, err := pl.receive(message)
	if err != nil && p.fault == nil {
		p.fault = fmt.Errorf("player %d: %w", b.Player, err)
	}
	if hasSnapshot {
		b.CountUpdate()
	}
	if len(pl.out) > 0 {
		b.Send(pl.takeOutput())
	}
}
