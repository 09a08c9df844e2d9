//go:build linux

// Package swarm plays a workload with bots cheap enough to share one core.
//
// One goroutine serves every socket. About once a millisecond it sends the
// moves that are due and reads what has arrived.
package swarm

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/rawsocket"
	"github.com/tickhold/tickhold/bench/peers/internal/wsframe"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

const (
	pause = time.Millisecond
	batch = 512 // most sends, and most reads, in one turn of the loop
)

// Protocol is what the bots must know about one server.
type Protocol interface {
	// Join connects a player and puts it on its map. It is called concurrently.
	Join(ctx context.Context, player int, start workload.Position) (*Conn, error)
	// Move has a bot send its position.
	Move(b *Bot, to workload.Position)
	// Receive takes a WebSocket message or a datagram, which it must not keep. It calls
	// [Bot.CountUpdate] for an update frame, and may answer.
	Receive(b *Bot, by Carrier, message []byte)
}

// Config describes one run.
type Config struct {
	contract.Options
	Protocol Protocol
	// Probes are players that get no bot: the caller connects them, and moves them from OnMove.
	Probes []int
	// OnMove, if set, is called just before each move of each player.
	OnMove func(player int, to workload.Position)
	// OnWake, if set, is called for a bot soon after it has joined, and then as [Bot.WakeAt] asks.
	OnWake func(*Bot)
	// OnWindow, if set, is called as the measuring window opens.
	OnWindow func()
}

// Result is the part of the report that bots can know, and the window it covers.
type Result struct {
	contract.Report
	Start, End time.Time
}

type swarm struct {
	Config
	epoll   int
	events  []unix.EpollEvent
	walkers []workload.Walker
	bots    []Bot         // by player; zero for probes
	began   time.Duration // to walk
	sent    int
	wakeAt  []time.Duration // by player
	woke    time.Duration
	tally   tally

	in     []byte // scratch space
	frames wsframe.Codec
}

// Run connects everyone, warms up, announces the window and measures it. It
// leaves the sockets open: they close when the process exits.
func Run(config Config) (Result, error) {
	s, err := start(config)
	if err != nil {
		return Result{}, err
	}
	gaps := make([]float64, 0, s.Players*(s.Seconds+1)*workload.Rate)
	runtime.GC() // or the garbage of joining could be collected in the window
	s.began = Clock()
	s.play(workload.WarmUp)

	fmt.Println(contract.Measuring)
	window := time.Duration(s.Seconds) * time.Second
	s.tally = tally{start: Clock(), gapsMS: gaps}
	if s.OnWindow != nil {
		s.OnWindow()
	}
	s.play(window)
	end := Clock()
	if late := end - s.nextSend(); late > window/20 {
		return Result{}, fmt.Errorf("the load fell %v behind: too many players for its core", late.Round(time.Millisecond))
	}
	return Result{s.tally.report(s.bots, end), epoch.Add(s.tally.start), epoch.Add(end)}, nil
}

// start returns once everyone has joined.
func start(config Config) (*swarm, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	s := &swarm{
		Config: config,
		epoll:  epoll,
		events: make([]unix.EpollEvent, batch),
		bots:   make([]Bot, config.Players),
		wakeAt: make([]time.Duration, config.Players),
		in:     make([]byte, 256<<10),
	}
	for player := range s.Players {
		s.walkers = append(s.walkers, *workload.NewWalker(player, s.Side))
	}
	return s, s.joinAll()
}

func (s *swarm) botPlayers() (players []int) {
	for player := range s.Players {
		if !slices.Contains(s.Probes, player) {
			players = append(players, player)
		}
	}
	return players
}

func (s *swarm) play(d time.Duration) {
	for end := Clock() + d; Clock() < end; {
		if sends, reads := s.send(), s.receive(); sends < batch && reads < batch {
			rawsocket.Pause(pause)
		}
	}
}

// nextSend spreads the players' moves evenly over each interval.
func (s *swarm) nextSend() time.Duration {
	return s.began + workload.Interval*time.Duration(s.sent)/time.Duration(s.Players)
}

func (s *swarm) send() (count int) {
	for now := Clock(); count < batch && s.nextSend() < now; count++ {
		player := s.sent % s.Players
		s.sent++
		to := s.walkers[player].Step()
		if s.OnMove != nil {
			s.OnMove(player, to)
		}
		if b := &s.bots[player]; b.swarm != nil {
			s.Protocol.Move(b, to)
		}
	}
	return count
}

// receive reads what has arrived, and then wakes the bots that are due.
func (s *swarm) receive() (count int) {
	count = rawsocket.Ready(s.epoll, s.events)
	for i := range count {
		s.bots[s.events[i].Fd].read(Carrier(s.events[i].Pad))
	}
	if count < batch { // or a bot might repeat something whose acknowledgement waits to be read
		s.wake()
	}
	return count
}
