package ecs

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/holder"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/overlay"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/stackmark"
)

const (
	// A small start keeps an empty map small; storage grows on demand.
	initialCapacity = 3
	// Sessions have their own limits, so this one bounds only what the realm sends.
	inboxLimit = 1 << 16
)

// Time is a moment on the node's clock. It holds no pointer, so a component can keep it.
type Time = owner.Time

// Never is later than any other time.
const Never = owner.Never

// worldTools is what the maps of one world share.
type worldTools struct {
	labels  func() []profileLabel // made as its first map opens
	mark    stackmark.Mark
	observe func(*TickReport)
}

// OnPrepare runs once the rules are complete, before any map opens on them.
func (r rulesEngine) OnPrepare(run func(*maphost.Host)) { r.preparations = append(r.preparations, run) }

// Prepare ends the registration of rules, so that maps can open on them.
func (r rulesEngine) Prepare(h *maphost.Host) {
	r.worlds = map[string]*worldTools{}
	for _, world := range r.Config.Worlds {
		engine.Of(world.Layout).Prepare()
		tools := &worldTools{mark: stackmark.Of(world.Name), observe: func(*TickReport) {}}
		if h.Observe != nil {
			tools.observe = h.Observe(world.Name)
		}
		tools.labels = sync.OnceValue(func() []profileLabel { return profileLabels(world.Name, r.sites) })
		r.worlds[world.Name] = tools
	}
	for _, start := range r.preparations {
		start(h)
	}
	for _, pool := range r.pools {
		pool.Inline = h.Inline
	}
}

// MapInfo says which map this is.
type MapInfo struct {
	ID       maphost.MapID
	World    *configs.World
	Server   string
	Copy     int    // from 1, among an open world's maps
	Key      string // of a private map: whose it is
	Instance string // the id of a private map
}

type mapState uint8

const (
	unopened mapState = iota
	running
	stopping
	failed
)

// Map is one running copy of a world. Rules call it from inside its tick.
type Map struct {
	MapInfo
	// Rand is the map's seeded source of randomness.
	Rand *rand.Rand

	host   *maphost.Host
	tools  *worldTools
	labels []profileLabel // by site
	log    *slog.Logger
	// The gateway reads these for each message, so they are kept together.
	rules *Rules
	task  *owner.Task
	inbox owner.Inbox[envelope]

	state            mapState
	pinned, vacating bool
	opening          maphost.Opening

	latest *configs.Config
	assets *sessions.Assets
	// overlay is nil until the map's ground differs from its world's.
	overlay *overlay.Terrain

	arche      arche.World
	slots      []entitySlot // index 0 stands for the map itself
	population int
	doomed     []Entity
	oneID      [1]arche.ID
	states     []any
	queries    queries

	wheel      *owner.Wheel[timerPayload]
	timerLinks []timerLink
	events     owner.Ring[uint32]

	signals     []maphost.SignalRecord
	signalBytes []byte

	players       []*Player
	byCharacter   map[string]*Player
	turns         owner.Ring[Entity] // players whose normal messages wait
	normalWaiting int
	current       envelope // the normal message being handled
	dirty         []Entity
	leaving       []Entity
	entries       bool

	site      site
	changes   holder.Changes[*Player] // whose value the running rules have changed
	fetches   fetches
	holdings  holdings
	faults    owner.PanicLimit
	offenders map[string]owner.Time
	givenUp   atomic.Bool

	offset                      maphost.Offset
	grid                        owner.Time // one of the deadlines
	now, lastTick               owner.Time
	nextTick                    atomic.Int64
	ticks                       uint64
	parked, awake, unreplicated bool
	report                      TickReport
	gauges                      gauges
	watch                       *watch
}

// Open starts a map, which keeps these rules for life. Latest and assets are those of the last reload.
func (r rulesEngine) Open(h *maphost.Host, latest *configs.Config, assets *sessions.Assets, info MapInfo, seed uint64) *Map {
	now, settings := h.Clock.Now(), &latest.Maps
	info.World = r.Config.World(info.World.Name) // the one that the rules know
	m := &Map{
		MapInfo: info, Rand: rand.New(rand.NewPCG(seed, uint64(info.ID))),
		host: h, rules: r.Rules, tools: r.worlds[info.World.Name], latest: latest, assets: assets,
		log:         h.Log.With("", owner.Where{World: info.World.Name, Map: uint64(info.ID)}),
		inbox:       owner.Inbox[envelope]{Limit: inboxLimit},
		slots:       make([]entitySlot, 1),
		states:      make([]any, len(r.states)),
		wheel:       owner.NewWheel[timerPayload](now),
		byCharacter: map[string]*Player{},
		faults:      owner.PanicLimit{Max: settings.MaxFaults, Window: settings.FaultWindow.Duration},
		now:         now,
		parked:      true,
	}
	m.labels = m.tools.labels()
	interval := info.World.ReplicationInterval.Duration
	m.offset = h.Stagger.Take(info.World.MaxPlayers, m.Rand)
	m.grid = (now - now%owner.Time(interval)).Add(m.offset.Within(interval) - 2*interval)
	m.lastTick = m.grid
	m.task = h.Scheduler.Add(fmt.Sprintf("map %d of %s", info.ID, info.World.Name), mapEngine{m})
	m.opening.Task = m.task
	h.Openings.Add(&m.opening)
	return m
}

func (m *Map) open() {
	m.state, m.arche = running, arche.NewWorld(initialCapacity)
	*m.arche.Resources() = arche.Resources{} // 9 KB that nothing here uses
	for _, typ := range m.rules.types {
		arche.TypeID(&m.arche, typ)
	}
	for _, hook := range m.rules.opened {
		if !m.run(hook.site, nil, func() { hook.run(m) }) {
			m.fail()
			return
		}
	}
}

// Now returns the time of this tick.
func (m *Map) Now() owner.Time { return m.now }

// Ticks returns how many whole ticks have begun.
func (m *Map) Ticks() uint64 { return m.ticks }

// Config returns the config that the map's rules were installed with; see also [Map.Latest].
func (m *Map) Config() *configs.Config { return m.rules.Config }

// Log returns a logger that names the map.
func (m *Map) Log() *slog.Logger { return m.log }

// StoreAway says whether saves are failing. Rules refuse to send value while they are.
func (m *Map) StoreAway() bool { return m.host.StoreAway() }

// KeepAwake asks for another tick, and for a replication phase after this call.
func (m *Map) KeepAwake() { m.awake, m.unreplicated = true, true }

// Post sends a message to the realm module that receives its type. It may be lost, so it never
// carries value. It allocates.
func (m *Map) Post(message any) {
	if !m.givenUp.Load() {
		m.host.Post(message)
	}
}

// mapEngine has the calls that only a node makes on a map.
type mapEngine struct{ *Map }

// Engine returns the calls that only a node makes.
func (m *Map) Engine(engine.Key) mapEngine { return mapEngine{m} }
