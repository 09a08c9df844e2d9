package save

import (
	"context"
	"slices"

	"github.com/tickhold/tickhold/owner"
)

// receive drops what does not fit: claims ask again, and the sweep finds parcels.
func (q *Queue) receive(signal Signal) {
	defer q.unlockAndWake()
	q.mu.Lock()
	if len(q.signals) < maxSignals {
		q.signals = append(q.signals, signal)
	}
}

// obey acts on another node's signal. The lock is held.
func (q *Queue) obey(now owner.Time, s Signal) {
	h := q.handles[s.Key]
	switch s.Kind {
	case SignalWanted:
		if h == nil {
			q.signal(SignalNotHeld, s.From, s.Key, s.Version)
			return
		}
		h.ask(now)
		if !slices.Contains(h.askers, s.From) {
			h.askers = append(h.askers, s.From)
		}
	case SignalNotHeld:
		if line := q.lines[s.Key]; h == nil && len(line) > 0 && line[0].holder == s.From {
			line[0].disowned, line[0].due = s.Version, 0
		}
	case SignalParcels:
		if !q.Away() {
			q.announceParcels(s.Key, "")
		}
	}
}

func (q *Queue) signal(kind SignalKind, to BootID, key Key, version Version) {
	q.outgoing = append(q.outgoing, Signal{Kind: kind, From: q.boot, To: to, Key: key, Version: version})
}

func (q *Queue) sendSignals(owner.Time) error {
	signals := q.outgoing
	if len(signals) == 0 {
		return nil
	}
	q.outgoing = nil
	_, err := call(q, callTimeout, func(ctx context.Context) (any, error) { return nil, q.store.Signal(ctx, signals) })
	return err
}
