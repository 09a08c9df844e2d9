package sessions

import (
	"sync"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
)

// Session is one client, across the connections that it resumes on. Any owner
// may hold one and call it: nothing blocks, and what is sent to a session that
// has no connection is dropped.
type Session struct {
	id        uint64
	gateway   *Gateway
	roundTrip roundTrip

	mu   sync.Mutex
	conn *Conn // nil while the client is away
	// resumed is set from a resume until the map has caught up with it.
	resumed   bool
	state     wire.States
	ended     bool
	loss      Loss
	account   string
	character string // while it is in the world
	buckets   []routeBucket
	usual     [2]routeBucket // the first room for them
	world     Inlet
	// A client learns of a new state late, so what the old one allowed is refused, not punished, for a while.
	lapsed      wire.States
	lapsedUntil owner.Time
	downloads   sessionDownloads
	requests    requests
}

type verdict uint8

const (
	accepted verdict = iota
	ended
	wrongState
	tooFast
	overtaken
)

// ID is unique on this node.
func (s *Session) ID() uint64 { return s.id }

// Account returns the id of the account, or "" before login.
func (s *Session) Account() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.account
}

// Character returns the id of the character, or "" outside the world.
func (s *Session) Character() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.character
}

// State returns the one state that the session is in.
func (s *Session) State() wire.States {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// Ended says whether the session is over for good.
func (s *Session) Ended() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ended
}

// Connected says whether the session has a connection.
func (s *Session) Connected() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn != nil
}

// Send queues a message. It is encoded later, so it must not change afterwards.
func (s *Session) Send(message wire.Message) {
	s.gateway.WarnIfUndeclared(message)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.send(message)
}

// Write queues a frame that is already encoded. It copies it.
func (s *Session) Write(frames []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.answersByType(frames) && s.conn != nil {
		s.conn.supersede(frames)
		s.conn.write(frames, nil, s.urgencyOf(opcodeOf(frames)))
	}
}

// End closes the session with a reason. It gets no grace and cannot resume.
func (s *Session) End(code, reason string) { s.end(nil, wire.Closed{Code: code, Reason: reason}) }

// end does nothing if only names a connection that the session has left.
func (s *Session) end(only *Conn, why wire.Closed) bool {
	s.mu.Lock()
	if s.ended || only != nil && s.conn != only {
		s.mu.Unlock()
		return false
	}
	s.abandonRequests()
	s.closeAndUnlock(why)
	return true
}

// MoveTo ends the session by sending its client to another node. That is the reply to the request, if any, that led there.
func (s *Session) MoveTo(id RequestID, op wire.Opcode, change wire.ServerChange) {
	s.mu.Lock()
	if s.ended {
		s.mu.Unlock()
		return
	}
	journey, found := s.requests.take(func(open request) bool { return open.id == id || id == 0 && open.row.Op == op })
	if !found {
		journey, _ = s.requests.take(request.awaitsArrival)
	}
	s.abandonRequests()
	s.finish(journey, answer{message: change})
	s.closeAndUnlock(wire.Closed{Code: wire.ClosedMoved, Reason: "Your character is on its way to another server."})
}

func (s *Session) closeAndUnlock(why wire.Closed) {
	if s.conn != nil {
		s.conn.finish(why)
		s.loss.At = s.gateway.Clock.Now()
	}
	s.loss.Code = why.Code
	s.ended, s.conn, s.world = true, nil, nil
	s.gateway.directory.remove(s)
	s.unlockAndReport()
}

// detach returns false if the connection has moved to another session.
func (s *Session) detach(c *Conn) bool {
	s.mu.Lock()
	if s.conn != c {
		s.mu.Unlock()
		return c.session.Load() == s
	}
	s.conn, s.ended, s.loss.At = nil, s.account == "", s.gateway.Clock.Now()
	s.unlockAndReport()
	return true
}

func (s *Session) unlockAndReport() {
	loggedIn := s.account != ""
	s.mu.Unlock()
	if loggedIn {
		s.gateway.Detached(s)
	}
}

// routeBucket limits the rate of one message. A session keeps only those that are not full.
type routeBucket struct {
	bucket
	route int
}

func (s *Session) bucketOf(route int, now owner.Time) *bucket {
	if s.buckets == nil {
		s.buckets = s.usual[:0]
	}
	var spare *routeBucket
	for i := range s.buckets {
		if b := &s.buckets[i]; b.route == route {
			return &b.bucket
		} else if spare == nil && owner.Time(b.bucket) <= now {
			spare = b
		}
	}
	if spare == nil {
		s.buckets = append(s.buckets, routeBucket{})
		spare = &s.buckets[len(s.buckets)-1]
	}
	spare.route = route
	return &spare.bucket
}

func (s *Session) admit(c *Conn, routeIndex int, now owner.Time) (Inlet, verdict) {
	r := &s.gateway.routes[routeIndex]
	s.mu.Lock()
	defer s.mu.Unlock()
	inlet := r.inlet
	if r.Tag == wire.World {
		inlet = s.world
	}
	allowed := r.States&s.state != 0
	switch {
	case s.conn != c:
		return nil, ended
	case !allowed && (r.States&s.lapsed == 0 || now >= s.lapsedUntil):
		return nil, wrongState
	case !s.bucketOf(routeIndex, now).take(now, r.cost, r.capacity):
		return nil, tooFast
	case !allowed || r.Tag == wire.World && inlet == nil:
		return nil, overtaken
	}
	return inlet, accepted
}
