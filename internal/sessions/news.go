package sessions

import (
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/owner"
)

// A write costs the same however little it carries. So on a busy transport, news
// waits for the connection's next snapshot or answer. Nothing overtakes it.

// So many bytes or messages may wait in that way. More are worth a write of their own.
const mostNewsBytes, mostNewsMessages = 4 << 10, 32

// urgency says whether output needs a write of its own.
type urgency bool

const (
	atOnce urgency = true
	asNews urgency = false
)

// NewsLink is a [Link] that can let news wait.
type NewsLink interface {
	// HoldNews returns false if the transport is not busy. Otherwise it calls [Conn.ReleaseNews]
	// from time to time, until that returns true. It must neither block nor allocate.
	HoldNews() bool
}

// heldNews is an outbox's record of the news in it.
type heldNews struct {
	since   owner.Time // of the oldest, if any waits
	waits   bool
	watched bool // the link has yet to hear true from ReleaseNews
}

// urgencyOf is for a message that answers no request. Only a client on a map has a snapshot
// coming, and one that has been put back walks in vain until it knows. The lock is held.
func (s *Session) urgencyOf(op wire.Opcode) urgency {
	return s.world == nil || op == wire.OpOf[wire.Place]() || op == wire.OpOf[wire.EnterWorld]()
}

// holdsNews says whether the flush can wait, with so many more bytes in the outbox. The lock is held.
func (c *Conn) holdsNews(size int) bool {
	out, news := &c.out, &c.out.news
	if c.newsLink == nil || out.woken || out.unsent()+size > mostNewsBytes || len(out.messages) >= mostNewsMessages {
		return false
	}
	news.watched = news.watched || c.newsLink.HoldNews()
	if news.watched && !news.waits {
		news.waits, news.since = true, c.gateway.Clock.Now()
	}
	return news.watched
}

// ReleaseNews wakes the link for news that has waited since a time or longer.
// It returns false if newer news still waits. Any goroutine may call it.
func (c *Conn) ReleaseNews(since owner.Time) (done bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	news := &c.out.news
	if news.waits && news.since > since {
		return false
	}
	if news.waits {
		c.wake()
	}
	*news = heldNews{}
	return true
}
