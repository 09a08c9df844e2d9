//go:build linux

package main

import (
	"cmp"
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
	datagrams bool
	moves     moveEncoder
	out       []byte   // scratch space
	byEntity  sync.Map // entityKey to the player's number
	sightings []swarm.Sighting
	fault     error
}

func load(o contract.Options) (contract.Report, error) {
	datagrams, err := usesDatagrams()
	if err != nil {
		return contract.Report{}, err
	}
	p := &protocol{Options: o, players: make([]player, o.Players), datagrams: datagrams}
	decoders := p.chooseDecoders()
	sends := swarm.NewSends(o)
	config := swarm.Config{Options: o, Protocol: p, OnMove: sends.Note}
	if datagrams {
		config.OnWindow = p.forgetCarriers
		config.OnWake = func(b *swarm.Bot) { p.send(b, nil) }
	}
	result, err := swarm.Run(config)
	err = cmp.Or(p.fault, err)
	if err == nil && datagrams {
		err = checkCarriers(p.players)
	}
	if err != nil {
		return contract.Report{}, err
	}
	return result.Complete(sends, p.sightings, decoders), nil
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
	if p.datagrams {
		pl.link = newLink(pl, p.Port)
		if err := conn.DialUDP(p.Options); err != nil {
			return nil, err
		}
	}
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
	pl, at := &p.players[b.Player], swarm.Place(b.Player, to)
	p.send(b, p.moves.encode(wire.Move{Epoch: pl.epoch, X: at.X, Y: at.Y}))
	if pl.link != nil {
		pl.link.countMove()
	}
}

func (p *protocol) Receive(b *swarm.Bot, by swarm.Carrier, message []byte) {
	pl := &p.players[b.Player]
	pl.take(by, message)
	for ; pl.snapshots > 0; pl.snapshots-- {
		b.CountUpdate()
	}
	if pl.fault != nil && p.fault == nil {
		p.fault = fmt.Errorf("player %d: %w", b.Player, pl.fault)
	}
	p.send(b, nil)
}

// send sends what a player has waiting, and then frames.
func (p *protocol) send(b *swarm.Bot, frames []byte) {
	pl := &p.players[b.Player]
	if pl.link != nil {
		pl.link.bot = b
	}
	p.out = pl.flush(p.out[:0], frames)
	if len(p.out) > 0 {
		b.Send(p.out)
	}
}

func (p *protocol) forgetCarriers() {
	for i := range p.players {
		l := p.players[i].link
		l.movesBy, l.snapshotsBy = [2]int{}, [2]int{}
	}
}
