package simulation

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/bench/bots"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory/inventoryapi"
	"github.com/tickhold/tickhold/testkit"
)

// impatience is how long a user waits in the lobby for anything but a select, before it connects again.
const impatience = 3 * time.Second

// user is one person with an account, across sessions.
type user struct {
	name    string
	line    line
	session *session
	// character is the name of the one that it last selected.
	character string
	made      int
	// brain, if it has one, plays in place of the actions.
	brain *bots.Brain
}

// session is one client, from a login to its end. It may resume, and follow its character to other nodes.
type session struct {
	*testkit.Player
	user       *user
	rules      *ecs.Rules  // of a node that it has been on
	boot       save.BootID // of the node that it logged in on
	began      int         // the step at which it did
	characters []wire.Character
	listed     bool
	playing    string
	ready      *wire.EnterWorld
	asked      wire.Opcode // the request that it waits for, or 0
	askedAt    owner.Time
	selecting  bool
	moving     bool // it has been sent to another node
	movedAt    int  // the step at which it was
	stalled    bool
	data       map[int]inventoryapi.ItemAmount // by slot of the bag
	replies    []wire.Message
	open       []*request
}

func (r *run) addUsers() {
	r.actions = slices.DeleteFunc(slices.Concat(builtInActions(), r.Actions), func(Action) bool { return r.oneIn(3) })
	for i := range 3 + r.random.IntN(3) {
		u := &user{name: fmt.Sprintf("User%c", 'a'+i), line: r.chooseLine()}
		if i == 0 && r.oneIn(2) {
			u.brain, _ = bots.NewBrain(pick(r.random, []string{"mixed", "economy"}), r.assets, r.seed) // a game without combat has none
		}
		r.users = append(r.users, u)
		r.takeTurns(u)
	}
}

func (r *run) takeTurns(u *user) {
	pause := r.between(tick/2, 3*tick/2)
	engine.Of(r.realm).After(pause, u.name, func() {
		if r.stormy {
			r.takeTurn(u, pause)
			r.takeTurns(u)
		}
	})
}

func (u *user) device() wire.GuestLogin { return wire.GuestLogin{Device: fmt.Sprintf("%32s", u.name)} }

func (r *run) takeTurn(u *user, elapsed time.Duration) {
	if u.session != nil {
		r.collect(u.session)
	}
	switch s := u.session; {
	case s == nil || !s.Connected():
		r.connect(u)
	case s.Process().Paused || s.stalled:
	case s.asked != 0 && r.now().Sub(s.askedAt) > impatience:
		s.Drop()
	case s.Queue != nil && r.oneIn(10):
		r.send(s, wire.LeaveQueue{})
	case s.asked != 0 || s.selecting:
	case s.World == nil:
		r.inLobby(s)
	case s.World != s.ready:
		s.ready = s.World
		s.Send(wire.WorldReady{})
	case s.Self() != nil:
		r.inWorld(s, elapsed)
	}
}

func (r *run) connect(u *user) {
	if s := u.session; s != nil && s.Closed == nil && s.Login.ResumeToken != "" && !s.Process().Paused && !r.oneIn(3) && engine.Of(s).Dial(s.Process()) {
		s.stalled, s.selecting, s.listed = false, false, false
		r.ask(s, wire.Resume{Token: s.Login.ResumeToken})
		return
	}
	s := &session{Player: engine.Of(r.realm).NewPlayer(), user: u}
	s.useLine()
	if n := pick(r.random, r.up()); n != nil && engine.Of(s).Dial(n.Process) {
		r.sessions = append(slices.DeleteFunc(r.sessions, func(old *session) bool { return !old.Connected() && old.user.session != old }), s)
		u.session, s.boot, s.began = s, n.Node.Realm().Node, r.steps
		s.rules = n.Node.Realm().Rules
		follow := s.OnFrame
		s.OnFrame = func(frame wire.Frame) {
			follow(frame)
			s.Forget()
			r.collect(s)
			r.hear(s, frame)
		}
		r.ask(s, u.device())
	}
}

func (r *run) ask(s *session, request wire.Message) {
	s.asked, s.askedAt = request.Spec().Op, r.now()
	r.send(s, request)
}

// send leaves out the messages of features that the game does not have.
func (r *run) send(s *session, message wire.Message) {
	if engine.Of(s.rules).Table().Row(message.Spec().Op) != nil {
		r.note("  sends %T%+v", message, message)
		s.Send(message)
	}
}

func (r *run) inLobby(s *session) {
	u, chosen := s.user, pick(r.random, s.characters)
	switch {
	case !s.listed:
		r.ask(s, wire.ListCharacters{})
	case chosen.ID == "" || r.oneIn(8):
		u.made++
		name := fmt.Sprintf("%s%c%c", u.name, 'a'+u.made/26%26, 'a'+u.made%26)
		r.ask(s, wire.CreateCharacter{Name: name, Faction: r.loaded.Factions[r.random.IntN(8)/7%len(r.loaded.Factions)].Name})
	case u.character != "" && r.oneIn(16):
		r.send(s, wire.Quit{})
	case u.character != "" && r.oneIn(8):
		r.ask(s, wire.DeleteCharacter{ID: chosen.ID})
	default:
		// Most go to one server, so that they meet.
		server := pick(r.random, []string{"", r.loaded.Servers[0].Name, r.loaded.Servers[0].Name, pick(r.random, r.loaded.Servers).Name})
		u.character, s.selecting = chosen.Name, true
		r.send(s, wire.SelectCharacter{ID: chosen.ID, Server: server})
	}
}

func (r *run) inWorld(s *session, elapsed time.Duration) {
	if brain := s.user.brain; brain != nil {
		r.ledger.deeds.unwatched[s.playing], r.ledger.deeds.unwatched[s.Login.Account] = true, true
		switch wish, err := brain.Step(s.State, elapsed); {
		case err != nil:
			r.fail("a bot could not play: %v", err)
		case wish == bots.Relog:
			r.send(s, wire.LogoutRequest{})
		case wish == bots.Reconnect:
			s.Drop()
		}
		return
	}
	for _, reply := range s.replies {
		r.sendRequest(s, reply)
	}
	replied := len(s.replies) > 0
	s.replies = nil
	if len(r.actions) > 0 && (!replied || r.oneIn(4)) {
		pick(r.random, r.actions)(Turn{State: s.State, Rand: r.random, run: r, session: s})
	}
}

func is[M wire.Message](frame wire.Frame) bool {
	var message M
	return frame.Op == message.Spec().Op
}

func (r *run) hear(s *session, frame wire.Frame) {
	switch {
	case is[wire.LoggedIn](frame):
		s.asked, s.listed = 0, false
		if s.moving {
			s.boot, s.began = s.Process().Node.Realm().Node, s.movedAt
		}
	case is[wire.CharacterList](frame):
		list, _ := client.As[wire.CharacterList](frame)
		s.asked, s.listed, s.characters = 0, true, list.Characters
	case is[wire.CharacterCreated](frame):
		created, _ := client.As[wire.CharacterCreated](frame)
		r.ledger.checkCreated(s, created.Character.ID)
		s.asked, s.listed = 0, false
	case is[wire.CharacterDeleted](frame), is[wire.WorldLogout](frame):
		s.asked, s.listed = 0, false
	case is[wire.EnterWorld](frame):
		r.counts[handOff]++
		if s.moving {
			r.counts[transfer]++
		}
		s.selecting, s.moving, s.playing = false, false, s.World.Character
	case is[wire.ServerChange](frame):
		change, _ := client.As[wire.ServerChange](frame)
		r.ledger.checkServerChange(s, change)
		s.selecting, s.moving, s.movedAt = true, true, r.steps
		r.tempt()
	case is[wire.Refused](frame):
		refused, _ := client.As[wire.Refused](frame)
		r.refused(s, refused)
	case is[marked](frame):
		told, _ := client.As[marked](frame)
		r.ledger.checkMarked(s, told)
	default:
		Turn{State: s.State, Rand: r.random, run: r, session: s}.react(frame)
	}
}

func (r *run) refused(s *session, refused wire.Refused) {
	r.note("  %s is refused %v: %s", s.user.name, refused.Request, refused.Code)
	switch refused.Request {
	case wire.SelectCharacter{}.Spec().Op:
		s.selecting, s.moving, s.listed = false, false, false
	case wire.GuestLogin{}.Spec().Op, wire.Resume{}.Spec().Op, wire.ServerChangeAuth{}.Spec().Op:
		s.Login.ResumeToken, s.selecting = "", false
		s.asked, s.askedAt = refused.Request, 0 // so that it hangs up at its next turn
	case s.asked:
		s.asked, s.listed = 0, false
	}
}

// victim returns the session of a user who is connected, or nil.
func (r *run) victim() *session {
	if s := pick(r.random, r.users).session; s != nil && s.Connected() && !s.Process().Paused {
		return s
	}
	return nil
}

func (r *run) disconnect(name string, _ *node) {
	if s := r.victim(); s != nil {
		r.struck(name, "%s", s.user.name)
		s.Drop()
	}
}

// secondLogin has a user log in again while its first client stays connected.
func (r *run) secondLogin(name string, _ *node) {
	if s := r.victim(); s != nil {
		r.struck(name, "%s", s.user.name)
		s.user.session = nil
		r.connect(s.user)
	}
}

func (r *run) stall(name string, _ *node) {
	if s := r.victim(); s != nil {
		r.struck(name, "%s", s.user.name)
		s.stalled = true
		engine.Of(s).Stall(true)
		r.endAfter(r.spell(), name, func() {
			s.stalled = false
			engine.Of(s).Stall(false)
		})
	}
}

func (r *run) panicInHandler(string, *node) {
	if s := r.victim(); s != nil && s.World != nil {
		r.send(s, mark{Toss: r.oneIn(2), Panic: true})
	}
}
