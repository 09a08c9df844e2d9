//go:build linux

package swarm

import (
	"time"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/stats"
)

// tally counts what the bots have received since start.
type tally struct {
	start  time.Time
	bytes  int
	frames int
	gapsMS []float64
}

func (t *tally) update(b *bot, now time.Time) {
	t.frames++
	t.gap(b, now)
	b.lastUpdate = now
}

func (t *tally) gap(b *bot, now time.Time) {
	since := b.lastUpdate
	if since.IsZero() {
		since = t.start
	}
	t.gapsMS = append(t.gapsMS, now.Sub(since).Seconds()*1000)
}

func (t *tally) report(bots []*bot, end time.Time) contract.Report {
	report := contract.Report{Players: len(bots)}
	clientSeconds := 0.0
	for _, b := range bots {
		if b == nil {
			continue
		}
		clientSeconds += end.Sub(t.start).Seconds()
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
