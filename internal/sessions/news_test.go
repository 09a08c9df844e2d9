package sessions_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/test/seeded"
)

// HoldNews implements [sessions.NewsLink].
func (c *caller) HoldNews() bool {
	if c.watched {
		c.rig.t.Fatal("the link was asked to watch twice")
	}
	c.watched = c.busy
	return c.busy
}

func frameOf(r *rig, message wire.Message) []byte {
	frame, err := wire.Append(nil, message)
	r.must(err)
	return frame
}

func TestWhatWaitsOnABusyLink(t *testing.T) {
	for name, test := range map[string]struct {
		send  func(*rig, *caller)
		waits bool
	}{
		"a message": {func(_ *rig, c *caller) { c.session.Send(wire.Pong{}) }, true},
		"a frame":   {func(r *rig, c *caller) { c.session.WriteUnlessBehind(frameOf(r, wire.Pong{})) }, true},
		"a topic":   {func(r *rig, c *caller) { c.session.WriteLatest("t", frameOf(r, wire.Pong{})) }, true},
		"a place":   {func(r *rig, c *caller) { c.session.Write(frameOf(r, wire.Place{})) }, false},
		"a map":     {func(r *rig, c *caller) { c.session.Enter(r, wire.EnterWorld{}) }, false},
		"a logout":  {func(_ *rig, c *caller) { c.session.ReturnToLobby() }, false},
		"an end":    {func(_ *rig, c *caller) { c.session.End(wire.ClosedShutdown, "") }, false},
		"a refusal": {func(_ *rig, c *caller) { c.session.Refuse(wire.OpOf[wire.Warp](), wire.ErrBusy) }, false},
		"an answer": {func(r *rig, c *caller) { r.must(c.Send(wire.Ping{})) }, false},
		"a view":    {func(_ *rig, c *caller) { c.session.WriteSnapshot([]byte{0}, nil, false) }, false},
		"much news": {func(r *rig, c *caller) { c.session.Write(slices.Repeat(frameOf(r, wire.Pong{}), 2000)) }, false},
	} {
		r := newRig(t, nil)
		c := r.inWorld()
		c.busy, c.wakes = true, 0
		test.send(r, c)
		if waits := c.wakes == 0; waits != test.waits {
			t.Errorf("%s: waits is %v", name, waits)
		}
	}
}

func TestNewsIsNeverForgottenOrOvertaken(t *testing.T) {
	const longest = 100 * time.Millisecond
	seeded.Check(t, 100, func(t *rapid.T) {
		r := newRig(t, nil)
		c := r.inWorld()
		c.wakes, c.heard = 0, nil
		var sent []wire.Opcode
		var sentAt []owner.Time
		note := func(op wire.Opcode) { sent, sentAt = append(sent, op), append(sentAt, r.clock.Now()) }
		flushIfWoken := func(*rapid.T) {
			if c.wakes > 0 {
				c.wakes = 0
				c.flush(0)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"load":  func(*rapid.T) { c.busy = !c.busy },
			"flush": flushIfWoken,
			"news": func(*rapid.T) {
				c.session.Send(wire.Pong{})
				note(wire.OpOf[wire.Pong]())
			},
			"answer": func(*rapid.T) {
				c.session.Refuse(wire.OpOf[wire.Warp](), wire.ErrBusy)
				note(wire.OpOf[wire.Refused]())
			},
			"wait": func(t *rapid.T) {
				r.clock.Advance(40 * time.Millisecond)
				since := r.clock.Now().Add(-longest)
				c.watched = c.watched && !c.conn.ReleaseNews(since)
				flushIfWoken(t)
				if late := sentAt[len(c.heard):]; len(late) > 0 && (late[0] <= since || !c.watched) {
					t.Fatalf("news has waited for %v, and watched is %v", r.clock.Now().Sub(late[0]), c.watched)
				}
			},
			"": func(t *rapid.T) {
				if c.wakes > 1 || !slices.Equal(c.heard, sent[:len(c.heard)]) {
					t.Fatalf("with %d wake-ups for one flush, heard %v of %v", c.wakes, c.heard, sent)
				}
			},
		})
	})
}
