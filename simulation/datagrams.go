package simulation

import (
	"time"

	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/testkit"
)

// line is a user's way to the realm.
type line struct {
	datagrams bool
	network   testkit.Lag
	repeat    float64
}

// chooseLine gives a third of the users datagrams. The link mends what their network does, so that counts as no fault.
func (r *run) chooseLine() (l line) {
	l.datagrams = r.oneIn(3)
	l.network.Loss, l.repeat = pick(r.random, []float64{0, 0.05, 0.3}), pick(r.random, []float64{0, 0.2})
	if r.oneIn(3) {
		l.network.RoundTrip, l.network.Jitter = r.between(0, tick), r.between(0, tick/2)
	}
	return l
}

func (s *session) useLine() {
	if l := s.user.line; l.datagrams {
		engine.Of(s).SetDatagrams(l.network, l.repeat)
	}
}

func (r *run) blockDatagrams(name string, _ *node) {
	if s := r.victim(); s != nil && s.user.line.datagrams {
		r.struck(name, "%s", s.user.name)
		engine.Of(s).SetDatagrams(testkit.Lag{Loss: 1}, 0)
		r.endAfter(r.spell()+time.Second/4, name, s.useLine)
	}
}

func (r *run) changeAddress(name string, _ *node) {
	if s := r.victim(); s != nil && s.user.line.datagrams {
		r.struck(name, "%s", s.user.name)
		engine.Of(s).ChangeAddress()
	}
}
