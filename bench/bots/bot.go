package bots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

const (
	patience = time.Minute // to enter, and to leave
	// hurry is the time left for logging out once the caller has ended the run.
	hurry        = 5 * time.Second
	pingInterval = 5 * time.Second
	busyPause    = 500 * time.Millisecond
)

var errSlow = errors.New("the server did not answer in time")

type bot struct {
	*run
	number    int
	rng       *rand.Rand // the behaviour's
	client    *client.Client
	world     *wire.EnterWorld // the arrival that ground was loaded for
	readyIn   *wire.EnterWorld // the arrival that it last took control on
	ground    *ground
	movement  movement
	servers   []string // those that bots start on
	elsewhere string   // where a draining node has told it to log in

	// The client's lock guards these.
	lastSnapshot  time.Time
	departure     departure
	serverChanges int
	earned        earned
}

func newBot(r *run, number int) *bot {
	return &bot{run: r, number: number, rng: rand.New(rand.NewPCG(r.Seed, uint64(number)))}
}

// live is a bot's whole life. A failure that comes after ctx has ended does not count.
func (b *bot) live(ctx, playing context.Context, delay time.Duration) {
	entered := b.join(ctx, delay)
	defer func() {
		if b.client != nil {
			b.client.Close()
		}
	}()
	if !entered {
		return
	}
	err := b.playAndLeave(ctx, playing)
	for err != nil && b.sentElsewhere() {
		err = b.enterAnywhere(ctx)
		if err == nil {
			err = b.playAndLeave(ctx, playing)
		}
	}
	if err != nil && ctx.Err() == nil {
		b.tally.fail(&b.tally.Dropped, err)
	}
}

func (b *bot) playAndLeave(ctx, playing context.Context) error {
	if err := b.playAndPing(playing); err != nil {
		return err
	}
	if b.client.OnDatagrams() {
		b.tally.count(&b.tally.OnDatagrams)
	}
	return b.leave(ctx)
}

func (b *bot) join(ctx context.Context, delay time.Duration) (entered bool) {
	defer b.arrived.Done()
	if !sleep(ctx, delay) {
		return false
	}
	err := b.inTurn(ctx, func() error { return b.enterAnywhere(ctx) })
	if err == nil {
		b.tally.count(&b.tally.Entered)
	} else if ctx.Err() == nil {
		b.tally.fail(&b.tally.Refused, err)
	}
	return err == nil
}

func (b *bot) enter(ctx context.Context) (err error) {
	began := time.Now()
	options := client.Options{TLS: b.TLS, NoDatagrams: b.NoDatagrams, SelfOnly: !b.play.looks, OnFrame: b.onFrame, OnSnapshot: b.onSnapshot}
	b.client, err = client.Dial(ctx, cmp.Or(b.elsewhere, b.Addr), options)
	if err != nil {
		return err
	}
	b.client.Read(func(s *client.State) { b.servers = s.Welcome.Servers })
	if len(b.servers) == 0 {
		return errors.New("the node hosts no server")
	}
	if b.OneServer {
		b.servers = b.servers[:1]
	}
	if _, err := whenNotBusy(ctx, b.client.GuestLogin, b.device()); err != nil {
		return fmt.Errorf("logging in: %w", err)
	}
	b.tally.record(login, time.Since(began))
	character, err := b.character(ctx)
	if err != nil {
		return fmt.Errorf("making a character: %w", err)
	}
	began = time.Now()
	enter := func(ctx context.Context, server string) (wire.EnterWorld, error) {
		return b.client.SelectOn(ctx, character.ID, server)
	}
	_, err = whenNotBusy(ctx, enter, b.servers[b.number%len(b.servers)])
	if err == nil {
		err = b.client.Wait(ctx, func(s *client.State) bool { return s.Self() != nil })
	}
	if err != nil {
		return fmt.Errorf("entering the world: %w", err)
	}
	b.tally.record(firstSnapshot, time.Since(began))
	return b.arrive(ctx)
}

// arrive loads the scene of the map that the character is on, and takes control.
func (b *bot) arrive(ctx context.Context) error { return b.despiteMoves(ctx, b.takeControl) }

func (b *bot) takeControl(ctx context.Context) (err error) {
	b.client.Read(func(s *client.State) { b.world = s.World })
	if b.world == nil {
		return client.ErrNotInWorld
	}
	b.ground, err = load(ctx, b, b.world.Scene, newGround)
	if err != nil {
		return err
	}
	err = b.client.Ready(ctx)
	if err == nil {
		b.readyIn = b.world
	}
	return err
}

func whenNotBusy[In, Out any](ctx context.Context, call func(context.Context, In) (Out, error), in In) (Out, error) {
	for {
		if out, err := call(ctx, in); !client.Is(err, wire.ErrBusy) || !sleep(ctx, busyPause+rand.N(busyPause)) {
			return out, err
		}
	}
}

// playAndPing returns nil if the bot lasted until playing ended.
func (b *bot) playAndPing(playing context.Context) error {
	group, ctx := errgroup.WithContext(playing)
	group.Go(func() error { return b.play.act(ctx, b) })
	for pause := rand.N(time.Second); sleep(ctx, pause); pause = pingInterval {
		if took, _, err := b.client.Ping(ctx); err == nil {
			b.tally.record(roundTrip, took)
		}
	}
	err := group.Wait()
	if playing.Err() == nil {
		return err
	}
	return nil
}

func (b *bot) leave(caller context.Context) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(caller))
	defer cancel()
	defer context.AfterFunc(caller, func() { time.AfterFunc(hurry, cancel) })()
	return b.inTurn(ctx, func() error {
		ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
		defer cancel()
		if err := b.land(ctx); err != nil {
			return fmt.Errorf("ending a journey: %w", err)
		}
		if err := b.logout(ctx); err != nil {
			return fmt.Errorf("logging out: %w", err)
		}
		return b.client.Quit(ctx)
	})
}

func (b *bot) logout(ctx context.Context) error {
	logout := func(ctx context.Context, c *client.Client) (any, error) { return nil, b.despiteMoves(ctx, c.Logout) }
	_, err := whenNotBusy(ctx, logout, b.client)
	return err
}

func (b *bot) onFrame(s *client.State, frame wire.Frame) {
	b.noteTravel(s, frame)
	switch frame.Op {
	case wire.Place{}.Spec().Op:
		if s.Place.Cause == wire.PlaceCorrected {
			b.tally.count(&b.tally.Corrections)
		}
	case wire.Moved{}.Spec().Op:
		b.tally.count(&b.tally.Moved)
	case wire.LoggedIn{}.Spec().Op:
		if s.Login.Resumed {
			b.tally.count(&b.tally.Resumes)
		}
	}
}

func (b *bot) onSnapshot(s *client.State) {
	now := time.Now()
	if from := b.departure.from; from != nil && from != s.World {
		b.tally.record(transfer, now.Sub(b.departure.at))
		b.departure = departure{}
	} else if !b.lastSnapshot.IsZero() {
		b.tally.record(snapshotGap, now.Sub(b.lastSnapshot))
	}
	b.lastSnapshot = now
	if b.play.looks {
		b.checkProgress(s)
	}
}
