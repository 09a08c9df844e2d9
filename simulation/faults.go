package simulation

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/owner"
)

const (
	maxOffset = 20 * time.Second // twice the life of an offer
	maxDrift  = 100
	// burst is how many panics stop a map or start a module afresh.
	burst = 3
)

// weather is a run's faults.
type weather struct {
	stormy, skewed bool
	overlapping    bool // calls to the store take time and overlap, as on Redis
	mishapped      bool
	strikes        []fault
	chances        map[string]int // one in how many, for the faults that befall a post or a commit
	gap            int            // the mean number of steps between two strikes
	fuse           int            // steps until the next
	hangNext       bool
	updatePanics   int
	outageUntil    owner.Time
	quietAt        owner.Time // when the last lasting fault ends
}

// A fault strikes between two steps. It does nothing if there is nothing to strike.
type fault struct {
	name   string
	strike func(r *run, name string, n *node)
}

func strikes() []fault {
	return []fault{
		{"node_crash", (*run).crash}, {"node_pause", (*run).pause}, {"shutdown", (*run).stop},
		{"store_outage", (*run).outage}, {"store_cut_off", (*run).cutOff}, {"store_slow", (*run).slowSaves}, {"store_rollback", (*run).rollBack},
		{"store_far", (*run).moveStoreAway}, {"reload", (*run).reload}, {"drain", (*run).drain},
		{"panic_in_handler", (*run).panicInHandler}, {"panic_in_update", (*run).panicInUpdate}, {"panic_in_module", (*run).panicInModule},
		{"hung_map", func(r *run, _ string, _ *node) { r.hangNext = true }},
		{"disconnect", (*run).disconnect}, {"second_login", (*run).secondLogin}, {"slow_client", (*run).stall},
		{"datagrams_blocked", (*run).blockDatagrams}, {"address_change", (*run).changeAddress},
	}
}

var mishaps = []string{
	"message_lost", "message_late", "message_repeated", "message_reordered", "store_lost_reply", "store_late_commit", "panic_in_parcel",
}

func faultNames() []string {
	names := append([]string{"clock_skew", "spill"}, mishaps...)
	for _, f := range strikes() {
		names = append(names, f.name)
	}
	return names
}

// chooseWeather turns on a random subset of the faults, since one kind can hide the effects of another.
func (r *run) chooseWeather() {
	r.overlapping, r.gap = !r.oneIn(3), 60
	if r.oneIn(6) {
		return // some promises hold only with no fault
	}
	rarity := 2 + r.random.IntN(3)
	r.skewed, r.gap, r.chances = r.oneIn(rarity), 60<<r.random.IntN(3), map[string]int{}
	r.strikes = slices.DeleteFunc(strikes(), func(fault) bool { return !r.oneIn(rarity) })
	for _, name := range mishaps {
		if r.oneIn(rarity) {
			r.chances[name] = 4 << r.random.IntN(4)
		}
	}
}

// calm says whether no fault has struck so far.
func (r *run) calm() bool { return len(r.history.faults) == 0 && !r.mishapped }

func (r *run) beginStorm() {
	r.stormy, r.fuse = true, r.gap+r.random.IntN(r.gap)
	engine.Of(r.realm).After(storm, "the faults stop", func() { r.stormy, r.hangNext, r.updatePanics = false, false, 0 })
}

func (r *run) strikeIfDue() bool {
	r.fuse--
	if !r.stormy || r.fuse > 0 || len(r.strikes) == 0 {
		return false
	}
	r.fuse = r.random.IntN(2 * r.gap)
	if f, n := pick(r.random, r.strikes), pick(r.random, r.up()); n != nil {
		f.strike(r, f.name, n)
	}
	return true
}

// tempt sometimes brings the next fault forward. It is called in the middle of a protocol.
func (r *run) tempt() {
	if r.oneIn(r.gap / 4) {
		r.fuse = min(r.fuse, r.random.IntN(6))
	}
}

// befalls says whether a mishap happens to this post or commit.
func (r *run) befalls(name string) bool {
	happens := r.stormy && r.chances[name] > 0 && r.oneIn(r.chances[name])
	if happens {
		r.mishapped = true
		r.counts[name]++
		r.note("  %s", name)
	}
	return happens
}

func (r *run) struck(name, format string, args ...any) {
	r.counts[name]++
	r.history.faults = append(r.history.faults, event{r.now(), name + ": " + format, args})
	r.note("FAULT "+name+": "+format, args...)
}

// endAfter ends a fault that lasts.
func (r *run) endAfter(delay time.Duration, name string, end func()) {
	r.quietAt = max(r.quietAt, r.now().Add(delay))
	engine.Of(r.realm).After(delay, "the end of "+name, end)
}

// spell is how long a fault lasts: mostly a moment, and sometimes longer than every lease.
func (r *run) spell() time.Duration {
	if r.oneIn(3) {
		return r.between(3*time.Second, 9*time.Second)
	}
	return r.between(0, time.Second)
}

// lasting strikes one start of a node for a spell.
func (r *run) lasting(name string, n *node, set func(on bool)) {
	running, spell := n.Node, r.spell()
	r.struck(name, "%s for %v", n.name, spell)
	set(true)
	r.endAfter(spell, name, func() {
		if n.Node == running {
			set(false)
		}
	})
}

func (r *run) crash(name string, n *node) {
	r.struck(name, "%s", n.name)
	n.Kill()
	r.restart(n)
}

func (r *run) stop(name string, n *node) {
	r.struck(name, "%s", n.name)
	r.shutDown(n)
}

func (r *run) pause(name string, n *node) {
	r.lasting(name, n, func(on bool) {
		n.Paused = on
		if !on {
			n.store.catchUp()
		}
	})
}

func (r *run) cutOff(name string, n *node) { r.lasting(name, n, n.Store.SetAway) }

func (r *run) slowSaves(name string, n *node) { r.lasting(name, n, func(on bool) { n.HoldSaves = on }) }

func (r *run) moveStoreAway(name string, n *node) {
	if r.overlapping {
		r.lasting(name, n, func(on bool) { n.far = on })
	}
}

func (r *run) outage(name string, _ *node) {
	spell := r.spell()
	r.struck(name, "for %v", spell)
	r.outageUntil = max(r.outageUntil, r.now().Add(spell))
	r.quietAt = max(r.quietAt, r.outageUntil)
	for _, p := range r.realm.Processes {
		if running := p.Node; running != nil {
			p.Store.SetAway(true)
			engine.Of(r.realm).After(spell, "the end of "+name, func() {
				if p.Node == running {
					p.Store.SetAway(false)
				}
			})
		}
	}
}

// rollBack loses the writes of the next moments, as a fail-over to a replica that lags does.
func (r *run) rollBack(name string, _ *node) {
	restore, lag := r.ledger.checkpoint(), r.between(0, 2*time.Second)
	r.endAfter(lag, "the replica's lag", func() {
		if restore() {
			r.struck(name, "by %v", lag)
		}
	})
}

func (r *run) panicInUpdate(string, *node) { r.updatePanics = pick(r.random, []int{1, 3 * burst}) }

func (r *run) panicInModule(name string, n *node) {
	module, times := pick(r.random, slices.Collect(engine.Of(n.Node.Realm()).Modules())), pick(r.random, []int{1, burst})
	r.struck(name, "%s of %s, %d times", engine.Of(module).NameOf(module), n.name, times)
	for range times {
		module.Do(func() { panic(plantedPanic) })
	}
}

// hangs stops stepping a map, and gives it up as the watchdog would. Its tick may still go on afterwards.
func (r *run) hangs(task *owner.Task) bool {
	m, isMap := task.Owner().(mapOwner)
	if !isMap || !r.hangNext || len(m.Players()) == 0 {
		return false
	}
	r.hangNext = false
	r.struck("hung_map", "%s", task.Name())
	task.Remove()
	r.endAfter(m.Config().Maps.GiveUpAfter.Duration, "the wait for "+task.Name(), func() {
		m.GiveUp()
		if r.oneIn(2) {
			r.endAfter(r.spell(), "the hang of "+task.Name(), func() { m.Step(m.Now().Add(tick)) })
		}
	})
	return true
}

// mapOwner is a map as its scheduler has it.
type mapOwner interface {
	owner.Owner
	GiveUp()
	Players() []*ecs.Player
	Config() *configs.Config
	Now() owner.Time
}
