package groups

import (
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/groups/groupsapi"
)

// readingsPerMessage keeps each of the module's jobs short. It is also the board's first size.
const readingsPerMessage = 256

// board is where a node's maps leave vitals, because a tick that posted them
// would allocate. A module on the same node collects them.
type board struct {
	mu     sync.Mutex
	vitals []groupsapi.MemberVitals
}

// readings carries vitals to the groups module.
type readings struct{ Vitals []groupsapi.MemberVitals }

// pin returns false if the board is full. It will have more room after the next collection.
func (b *board) pin(vitals groupsapi.MemberVitals) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.vitals) == cap(b.vitals) {
		return false
	}
	b.vitals = append(b.vitals, vitals)
	return true
}

func (b *board) collect() []groupsapi.MemberVitals {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := slices.Clone(b.vitals)
	b.vitals = slices.Grow(b.vitals[:0], max(2*len(taken), readingsPerMessage))
	return taken
}

func (b *board) installCourier(r *realm.Realm, every time.Duration) {
	courier := r.NodeModule("group-vitals")
	var round func()
	round = func() {
		courier.After(every, round)
		for vitals := range slices.Chunk(b.collect(), readingsPerMessage) {
			courier.Send(readings{vitals})
		}
	}
	courier.OnStart(round)
}
