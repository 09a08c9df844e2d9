//go:build linux

package swarm

import (
	"cmp"
	"time"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/stats"
)

// tally counts what the bots have received since start. Its times are Clock's.
type tally struct {
	start  time.Duration
	bytes  int
	frames int
	gapsMS []float64
}

func (t *tally) update(b *Bot, now time.Duration) {
	t.frames++
	t.gap(b, now)
	b.lastUpdate = now
}

func (t *tally) gap(b *Bot, now time.Duration) {
	since := cmp.Or(b.lastUpdate, t.start)
	t.gapsMS = append(t.gapsMS, (now-since).Seconds()*1000)
}

func (t *tally) report(bots []Bot, end time.Duration) contract.Report {
	report := contract.Report{Players: len(bots)}
	clientSeconds := 0.0
	for player := range bots {
		b := &bots[player]
		if b.swarm == nil {
			continue
		}
		clientSeconds += (end - t.start).Seconds()
		t.gap(b, end) // a stall that is still going on counts too
		if b.dropped {
			report.Dropped++
		}
	}
	report.FramesPerClientS = float64(t.frames) / clientSeconds
	report.BytesPerClientS = new(float64(t.bytes) / clientSeconds)
	report.GapP99MS = *stats.Quantile(t.gapsMS, 0.99)
	return report
}
