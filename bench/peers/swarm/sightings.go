//go:build linux

package swarm

import (
	"fmt"
	"math"
	"os"
	"time"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/stats"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// Placement is a player at a position, in steps of 1/workload.Precision.
type Placement struct {
	ID int   `json:"id"`
	X  int32 `json:"x"`
	Y  int32 `json:"y"`
}

// Place rounds a player's position to the workload's precision.
func Place(player int, p workload.Position) Placement {
	return Placement{player, int32(math.Round(p.X * workload.Precision)), int32(math.Round(p.Y * workload.Precision))}
}

// Sighting is one update frame as a client decoded it.
type Sighting struct {
	AtMicros int64       `json:"at"`
	Seen     int         `json:"seen"`
	Updates  int         `json:"updates"`
	Sample   []Placement `json:"sample"` // some of the updates
}

// Sends remembers when each player sent each position, so that no timestamp need travel.
type Sends struct {
	players int
	all     []send // as they were sent: a move of each player in turn, then the next
}

type send struct {
	x, y     int32
	atMicros int64
}

// NewSends has room for a whole run.
func NewSends(o contract.Options) *Sends {
	seconds := int(workload.WarmUp/time.Second) + o.Seconds + 1
	return &Sends{players: o.Players, all: make([]send, 0, o.Players*seconds*workload.Rate)}
}

// Note must be told of every call of Config.OnMove.
func (s *Sends) Note(player int, to workload.Position) {
	at := Place(player, to)
	s.all = append(s.all, send{at.X, at.Y, time.Now().UnixMicro()})
}

// find returns when an update was last sent before it was decoded.
func (s *Sends) find(update Placement, decodedMicros int64) (micros int64, ok bool) {
	for i := update.ID; i < len(s.all) && s.all[i].atMicros <= decodedMicros; i += s.players {
		if send := s.all[i]; send.x == update.X && send.y == update.Y {
			micros, ok = send.atMicros, true
		}
	}
	return micros, ok
}

// Complete adds to the bots' report what only decoding can tell, from the sightings of that many clients.
func (r Result) Complete(sends *Sends, sightings []Sighting, clients int) contract.Report {
	var frames, seen, updates, neverSent float64
	var agesMS []float64
	for _, sighting := range sightings {
		if sighting.AtMicros < r.Start.UnixMicro() || sighting.AtMicros > r.End.UnixMicro() {
			continue
		}
		frames++
		seen += float64(sighting.Seen)
		updates += float64(sighting.Updates)
		for _, update := range sighting.Sample {
			if sent, ok := sends.find(update, sighting.AtMicros); ok {
				agesMS = append(agesMS, float64(sighting.AtMicros-sent)/1000)
			} else {
				neverSent++
			}
		}
	}
	if neverSent > 0 {
		fmt.Fprintf(os.Stderr, "warning: the clients decoded %v positions that were never sent\n", neverSent)
	}
	report := r.Report
	if frames > 0 {
		report.SeenMean = new(seen / frames)
		report.UpdatesPerClientS = new(updates / float64(clients) / r.End.Sub(r.Start).Seconds())
		report.AgeP50MS, report.AgeP99MS = stats.Quantile(agesMS, 0.5), stats.Quantile(agesMS, 0.99)
	}
	return report
}
