package sessions

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
)

// lapse is how long messages of a session's previous state may still be on their way.
const lapse = 10 * time.Second

func (s *Session) greet(c *Conn, hello *wire.Hello) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state, c.takesRegions, c.takesShapes = wire.Greeted, hello.Regions, hello.Shapes
}

func (s *Session) sendSchema() {
	schema := s.gateway.schema
	if s.conn.takesShapes {
		schema = s.gateway.schemaWithShapes
	}
	s.conn.sendShared(schema)
}

func (s *Session) change(state wire.States) {
	s.requests.pausedUntil = 0
	if state != s.state {
		s.lapsed, s.lapsedUntil = s.state, s.gateway.Clock.Now().Add(lapse)
		s.state = state
	}
}

// LogIn binds the session to an account and tells the client. It fails if the client has gone.
func (s *Session) LogIn(id RequestID, reply wire.LoggedIn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == nil || s.state != wire.Greeted {
		return false
	}
	s.account = reply.Account
	s.gateway.directory.add(s)
	s.change(wire.Lobby)
	s.sendSchema()
	s.sendLoggedIn(id, reply)
	return true
}

// sendLoggedIn also tells a client whose request is past its deadline, since its state has changed. The lock is held.
func (s *Session) sendLoggedIn(id RequestID, reply wire.LoggedIn) {
	login, _ := s.requests.take(func(open request) bool { return open.id == id })
	s.finish(login, answer{message: reply})
}

// Resume moves the connection of a session that has not logged in to s, and
// closes the one that s had. It fails if either has ended.
func (s *Session) Resume(newcomer *Session, id RequestID, reply wire.LoggedIn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	newcomer.mu.Lock()
	defer newcomer.mu.Unlock()
	if s.ended || newcomer.conn == nil || newcomer.state != wire.Greeted || newcomer.conn.closing() {
		return false
	}
	if s.conn != nil {
		s.conn.finish(wire.Closed{Code: wire.ClosedReplaced, Reason: "The session went on over another connection."})
	}
	reply.Resumed, reply.InWorld = true, s.state == wire.InWorld
	reply.LastRequest = s.requests.lastClientID
	newcomer.sendSchema()
	newcomer.sendLoggedIn(id, reply)
	s.conn, s.resumed = newcomer.conn, true
	s.roundTrip.takeOver(&newcomer.roundTrip)
	s.conn.session.Store(s)
	newcomer.conn, newcomer.ended = nil, true
	// The client has yet to learn what became of its requests, and of any change of state.
	now := s.gateway.Clock.Now()
	s.keepAnswersFrom(now)
	s.lapsedUntil = now.Add(lapse)
	return true
}

// Enter routes the session's world messages to a map, and tells the client.
func (s *Session) Enter(world Inlet, notice wire.EnterWorld) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return
	}
	s.world, s.resumed, s.character = world, false, notice.Character
	s.change(wire.InWorld)
	if s.conn != nil {
		s.earnDownloads(notice)
		s.send(notice)
	}
}

// LeaveMap stops routing to a map. World messages are refused until the next Enter.
func (s *Session) LeaveMap(world Inlet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.world == world {
		s.world = nil
	}
}

// ReturnToLobby takes a session that is in the world back to character select.
func (s *Session) ReturnToLobby() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != wire.InWorld {
		return
	}
	s.world, s.character = nil, ""
	s.change(wire.Lobby)
	s.send(wire.WorldLogout{})
}

// WantsSnapshot says whether the client is there and keeping up. When it is
// not, the next snapshot that it gets must be a fresh one.
func (s *Session) WantsSnapshot() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == nil || s.resumed {
		return false
	}
	if s.conn.behind() {
		s.gateway.Stats.Skipped.Add(1)
		return false
	}
	return true
}

// WriteSnapshot queues a frame that is in two pieces. It copies them.
func (s *Session) WriteSnapshot(head, tail []byte, fresh bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.conn == nil || s.resumed:
	case fresh:
		s.conn.sendShared(slices.Concat(head, tail))
	default:
		s.conn.write(head, tail, atOnce)
	}
}
