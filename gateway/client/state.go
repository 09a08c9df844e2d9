package client

import (
	"fmt"

	"github.com/tickhold/tickhold/gateway/regionapi"
	"github.com/tickhold/tickhold/gateway/requestapi"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/snapshots"
)

// State is what a client knows. It takes the server's bytes and yields the
// bytes to send. It answers [wire.Probe], [wire.RoundTripProbe] and [wire.LogoutReady]; everything
// else, from [wire.Hello] on, is the caller's to send. It is not safe for concurrent use.
type State struct {
	Welcome wire.Welcome
	Schema  wire.Schema      // shared between clients, so only read it
	Login   wire.LoggedIn    // zero before login
	World   *wire.EnterWorld // nil in the lobby and between nodes
	View    wire.View
	// Regions has the objects and changed cells near the character, if Hello asked for them, as a [Client]'s does.
	Regions regionapi.Map
	Closed  *wire.Closed // set once the server has ended the session
	// Place is the latest that the server sent, and Placed says whether one has come since World did.
	Place  wire.Place
	Placed bool
	// Corrections counts the moves that the server refused.
	Corrections int
	// Queue is the place in a login queue, and nil outside one.
	Queue *wire.LoginQueue
	// ServerChanges counts the character's moves from one server to another, on the same node or not.
	// NodeChanges counts every [wire.ServerChange], those at a select too.
	ServerChanges, NodeChanges int
	// SelfOnly makes snapshots nearly free, for a load of thousands of clients. The view then
	// holds only the client's own entity, as it entered, with its owner-only components kept
	// up to date. Set it before entering the world.
	SelfOnly bool
	// Interpolator, if set, is told of each snapshot.
	Interpolator *Interpolator

	// OnFrame is called for every frame but a snapshot, a region's update or a RoundTripProbe, after the state has
	// taken note of it. It must not keep the body; see [As].
	OnFrame func(wire.Frame)
	// OnSnapshot is called after each snapshot has been applied.
	OnSnapshot func()

	send                  func([]byte)
	x, y                  int32
	predictor             *Predictor
	server                string // the one that the character was last on, since its select
	partial, out, skimmed []byte

	pending []*Pending // oldest first
	lastID  uint32
	header  requestapi.AnswerHeader // of the next frame
}

// NewState returns a client that has not yet said hello. Send must not keep its argument.
func NewState(send func([]byte)) *State { return &State{send: send} }

// As decodes a frame if it holds an M.
func As[M wire.Message](frame wire.Frame) (message M, ok bool) {
	if frame.Op != wire.OpOf[M]() {
		return message, false
	}
	message, err := decode[M](frame.Body)
	return message, err == nil
}

func decode[M wire.Message](body []byte) (message M, err error) {
	err = wire.Decode(body, any(&message).(wire.Message))
	if err != nil {
		err = fmt.Errorf("reading %T: %w", message, err)
	}
	return message, err
}

// Send encodes a message and sends it.
func (s *State) Send(message wire.Message) (err error) {
	s.out, err = wire.Append(s.out[:0], message)
	if err == nil {
		s.send(s.out)
	}
	return err
}

// Move tells the server that the character has walked to x, y in a straight line.
func (s *State) Move(x, y float32, facing uint8) {
	s.x, s.y = wire.Quantize(x), wire.Quantize(y)
	_ = s.Send(wire.Move{Epoch: s.Place.Epoch, X: s.x, Y: s.y, Facing: facing}) // a Move always encodes
}

// Position returns where the character is: at its latest move, step or [wire.Place].
func (s *State) Position() (x, y float32) { return wire.Units(s.x), wire.Units(s.y) }

// Self returns the character's own entity, or nil until the first snapshot on a map.
func (s *State) Self() *wire.Entity {
	if len(s.View.Entities) == 0 {
		return nil
	}
	return s.View.Entities[0]
}

// Reconnect starts a new stream. It forgets a frame that the old one cut short, and ends the waits that no resume can take up.
func (s stateEngine) Reconnect() {
	s.partial, s.header = nil, requestapi.AnswerHeader{}
	s.suspend()
}

// Receive takes the next bytes of the server's stream, and does not keep them.
// After an error the stream is of no further use.
func (s stateEngine) Receive(data []byte) error {
	buffered := len(s.partial) > 0
	if buffered {
		s.partial = append(s.partial, data...)
		data = s.partial
	}
	for {
		frame, size, err := wire.CutFrame(data, wire.MaxServerFrame)
		if err != nil {
			return err
		}
		if size == 0 {
			break
		}
		data = data[size:]
		if err := s.receiveFrame(frame); err != nil {
			return err
		}
	}
	if !buffered || len(data) != len(s.partial) {
		s.partial = append([]byte(nil), data...)
	}
	return nil
}

// ReceiveAside takes whole frames from outside the stream, and leaves that where it was.
func (s stateEngine) ReceiveAside(frames []byte) error {
	partial, header := s.partial, s.header
	s.partial, s.header = nil, requestapi.AnswerHeader{}
	err := s.Receive(frames)
	s.partial, s.header = partial, header
	return err
}

func (s *State) receiveFrame(frame wire.Frame) error {
	header := s.header
	s.header = requestapi.AnswerHeader{}
	switch {
	case frame.Op == wire.OpSnapshot:
		return s.applySnapshot(frame.Body)
	case frame.Op == wire.OpOf[regionapi.RegionUpdate]():
		return s.applyRegion(frame.Body)
	case frame.Op == wire.OpOf[requestapi.AnswerHeader]():
		return wire.Decode(frame.Body, &s.header)
	case frame.Op == wire.OpOf[wire.RoundTripProbe]():
		return s.echo(frame.Body)
	case header.Repeated:
		s.answer(header, frame)
		return nil
	}
	if err := s.update(frame); err != nil {
		return err
	}
	s.answer(header, frame)
	s.settle(frame)
	if s.OnFrame != nil {
		s.OnFrame(frame)
	}
	return nil
}

func (s *State) applySnapshot(snapshot []byte) (err error) {
	if s.SelfOnly {
		s.skimmed, err = snapshots.Skim(s.skimmed[:0], snapshot)
		snapshot = s.skimmed
	}
	if err == nil {
		err = s.View.Apply(snapshot)
	}
	if err != nil {
		return fmt.Errorf("reading a snapshot: %w", err)
	}
	if s.Interpolator != nil && s.World != nil {
		s.Interpolator.receive(&s.View, s.World.SnapshotMillis)
	}
	if s.OnSnapshot != nil {
		s.OnSnapshot()
	}
	return nil
}

func (s *State) applyRegion(update []byte) error {
	if err := s.Regions.Apply(update, s.View.Parts); err != nil {
		return fmt.Errorf("reading a region: %w", err)
	}
	return nil
}

func (s *State) update(frame wire.Frame) (err error) {
	switch frame.Op {
	case wire.OpOf[wire.Welcome]():
		s.Welcome, err = decode[wire.Welcome](frame.Body)
	case wire.OpOf[wire.Schema]():
		s.Schema, err = decodeSchema(frame.Body)
		s.View.Parts = s.Schema.Parts
	case wire.OpOf[wire.LoggedIn]():
		s.Login, err = decode[wire.LoggedIn](frame.Body)
		if !s.Login.InWorld {
			s.changeWorld(nil)
		}
	case wire.OpOf[wire.EnterWorld]():
		s.changeWorld(new(wire.EnterWorld))
		err = wire.Decode(frame.Body, s.World)
		if s.server != "" && s.server != s.World.Server {
			s.ServerChanges++
		}
		s.server = s.World.Server
	case wire.OpOf[wire.WorldLogout]():
		s.changeWorld(nil)
		s.server = ""
	case wire.OpOf[wire.ServerChange]():
		s.changeWorld(nil)
		s.Login.ResumeToken = "" // that session is over
		s.NodeChanges++
	case wire.OpOf[wire.LoginQueue]():
		s.Queue = new(wire.LoginQueue)
		err = wire.Decode(frame.Body, s.Queue)
	case wire.OpOf[wire.Refused]():
		if refused, _ := As[wire.Refused](frame); refused.Request == wire.OpOf[wire.SelectCharacter]() {
			s.Queue = nil
		}
	case wire.OpOf[wire.Place]():
		s.Place, err = decode[wire.Place](frame.Body)
		s.Placed, s.x, s.y = true, s.Place.X, s.Place.Y
		if s.Place.Cause == wire.PlaceCorrected {
			s.Corrections++
		}
	case wire.OpOf[wire.Closed]():
		s.Closed = new(wire.Closed)
		err = wire.Decode(frame.Body, s.Closed)
	case wire.OpOf[wire.Probe]():
		err = s.Send(wire.Ping{})
	case wire.OpOf[wire.LogoutReady]():
		err = s.Send(wire.LogoutConfirm{})
	}
	return err
}

func (s *State) changeWorld(world *wire.EnterWorld) {
	s.World, s.Placed, s.Queue = world, false, nil
	s.View.Clear()
	s.Regions.Clear()
	if s.Interpolator != nil {
		s.Interpolator.clear()
	}
}

// stateEngine has the calls that only the test kit makes on a state.
type stateEngine struct{ *State }

// Engine returns the calls that only the test kit makes.
func (s *State) Engine(engine.Key) stateEngine { return stateEngine{s} }
