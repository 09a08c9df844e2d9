package save

import (
	"time"

	"github.com/tickhold/tickhold/internal/owner"
)

// A batch costs a store far more than one more commit in it does. So a queue that
// keeps sending small batches spaces them out, for as long as that makes them larger.
const (
	batchGap = 15 * time.Millisecond
	// fewCommits can all come from one player's request, so such a batch is no sign that others would join it.
	fewCommits = 3
	// enoughCommits share a batch's cost so well that they wait for no more.
	enoughCommits = 96
	// freeBatches may follow each other at once, so that the steps of a few requests never wait.
	freeBatches = 16
	// When so many waits in a row have gathered nothing in their second half, all who write are waiting
	// for their last commit. More waits would only slow them, so there is a break. These outlast
	// the time between two ticks, which is when maps save.
	mostVainWaits = 6
	gatherBreak   = 3 * time.Second
)

// gathering paces the batches of commits. The zero value lets each go at once.
type gathering struct {
	paidAt     owner.Time // when the batches so far will have had their gaps
	lastSent   owner.Time
	vainWaits  int
	breakUntil owner.Time
}

// readyAt is when a batch should go, with so many commits waiting.
func (g *gathering) readyAt(commits int) owner.Time {
	if commits >= enoughCommits {
		return 0
	}
	return g.paidAt.Add(-freeBatches * batchGap)
}

// sent notes a batch of so many commits, the newest of which was made at a time.
func (g *gathering) sent(now owner.Time, commits int, newest owner.Time) {
	halfWay := g.lastSent.Add(batchGap / 2)
	g.lastSent = now
	if newest > halfWay || commits >= enoughCommits {
		g.vainWaits = 0
	} else if g.readyAt(commits) > halfWay {
		g.vainWaits++
	}
	switch {
	case g.vainWaits == mostVainWaits:
		*g = gathering{breakUntil: now.Add(gatherBreak)}
	case commits > fewCommits && now >= g.breakUntil:
		g.paidAt = min(max(g.paidAt, now), now.Add(freeBatches*batchGap)).Add(batchGap)
	}
}

// commitsReadyAt is when the next batch may go. The lock is held.
func (q *Queue) commitsReadyAt() owner.Time {
	return max(q.lanes.commits.ReadyAt(), q.gathering.readyAt(q.backlog.depth))
}
