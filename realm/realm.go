// Package realm runs the owners outside maps. A [Module] owns its data and
// talks to others only by message, so the [Placement] table alone decides which
// modules share a goroutine, and a module need not know on which node another runs.
//
// To
//   - take a client's message: [Handle]; to answer: [Module.Tell] and [Module.Refuse]
//   - hear from maps and modules: [Receive] and [Answer]
//   - send to them: [Module.Send], [Module.ToMap] and [Ask]
//   - keep stored data, and send and receive parcels: [NewRecords]
//   - know who is online: package presence
//
// A module runs once in the realm, and starts afresh when it moves to another
// node or keeps faulting. So it makes all its state in [Module.OnStart], and its messages are plain data that survives JSON.
package realm

import (
	"cmp"
	"io"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/save"
)

// Placement maps modules to owners. The key "*" is for the modules that it
// does not name, and the owner "*" means one of the module's own. By default all share the owner "realm".
type Placement map[string]string

func (p Placement) ownerOf(module string) string {
	if name := cmp.Or(p[module], p["*"], "realm"); name != "*" {
		return name
	}
	return module
}

// Env is what a running node lends its modules.
type Env struct {
	Node    save.BootID
	Clock   owner.Clock
	Log     *slog.Logger
	Saves   *save.Queue
	Maps    *ecs.Host
	Gateway *gateway.Gateway
	// Network reaches the realm's other nodes.
	Network Network
	// Random is the source of secrets and seeds. It is safe on any owner.
	Random io.Reader
	// Inline says that the realm is stepped by hand, so slow work must not leave the goroutine.
	Inline bool
	// EncodeAll encodes every message that could cross nodes, even when it does not, to test that it can.
	EncodeAll bool
	// Schedule gives an owner a goroutine, or a place in the stepping.
	Schedule func(name string, o owner.Owner) *owner.Task
}

// Realm is a node's modules. Features fill it in at start-up, when Env is still empty.
type Realm struct {
	Env
	Rules  *ecs.Rules
	Config *configs.Config

	placement Placement
	owners    []*moduleOwner
	modules   []*Module
	byName    map[string]*Module
	receivers map[reflect.Type][]receiver
	types     map[string]reflect.Type // of every message, by the name that it has in a packet
	inlets    map[wire.Opcode]gateway.Inlet
	prefixes  map[string]bool
	atRest    []func(save.Key) // one for each kind of record
	stopping  atomic.Bool
}

// New returns a realm with no modules.
func New(rules *ecs.Rules, placement Placement) *Realm {
	return &Realm{
		Rules: rules, Config: rules.Config, placement: placement, byName: map[string]*Module{},
		receivers: map[reflect.Type][]receiver{}, types: map[string]reflect.Type{}, inlets: map[wire.Opcode]gateway.Inlet{},
		prefixes: map[string]bool{"account": true, "character": true, "aside": true, "instance": true},
	}
}

// Module declares a module that runs once in the realm.
func (r *Realm) Module(name string) *Module { return r.add(name, r.placement.ownerOf(name), false) }

// NodeModule declares a module that runs on every node, on an owner of its own, and never starts afresh.
func (r *Realm) NodeModule(name string) *Module { return r.add(name, name, true) }

func (r *Realm) add(name, ownerName string, perNode bool) *Module {
	i := slices.IndexFunc(r.owners, func(o *moduleOwner) bool { return o.name == ownerName })
	if i < 0 {
		i, r.owners = len(r.owners), append(r.owners, newOwner(ownerName, perNode))
	}
	if r.byName[name] != nil {
		r.Rules.Fail("there are two modules called %q", name)
	} else if r.owners[i].perNode != perNode {
		r.Rules.Fail("the module %q cannot share the owner %q: only one of them runs on every node", name, ownerName)
	}
	m := &Module{Realm: r, name: name, owner: r.owners[i]}
	r.modules, r.byName[name], m.owner.modules = append(r.modules, m), m, append(m.owner.modules, m)
	return m
}

// Inlets says where each client message of the modules goes.
func (r *Realm) Inlets() map[wire.Opcode]gateway.Inlet { return r.inlets }

// Start runs the owners. Those that run once in the realm wait for [Realm.Lead].
func (r *Realm) Start(env Env) {
	r.Env = env
	for typ := range r.Rules.Received() {
		r.types[typeName(typ)] = typ
	}
	for _, m := range r.modules {
		m.Log = env.Log.With("module", m.name)
	}
	for _, o := range r.owners {
		o.prepare(env)
	}
	for _, o := range r.owners {
		if o.perNode {
			o.lead(true)
		}
	}
	for _, tell := range r.atRest {
		env.Saves.OnParcelsAtRest(tell)
	}
}

// Stop stops the modules one by one, in the order that they were declared, and then calls done on an owner.
func (r *Realm) Stop(done func()) {
	r.stopping.Store(true)
	for _, m := range slices.Backward(r.modules) {
		for _, stop := range slices.Backward(m.onStop) {
			next := done
			done = func() { m.owner.control(func() { m.stop(stop, next) }) }
		}
	}
	done()
}

// Stopping says whether [Realm.Stop] has been called. It is safe on any goroutine.
func (r *Realm) Stopping() bool { return r.stopping.Load() }

// OwnerStats describes one owner.
type OwnerStats struct {
	Name            string
	Waiting         int
	Faults, Dropped uint64
}

// Stats describes every owner. It is safe on any goroutine.
func (r *Realm) Stats() (stats []OwnerStats) {
	for _, o := range r.owners {
		stats = append(stats, OwnerStats{o.name, o.inbox.Len(), o.faults.Load(), o.dropped.Load()})
	}
	return stats
}

// CharacterKey returns the key of a character's record.
func CharacterKey(id string) save.Key { return save.Key("character/" + id) }

// AccountKey returns the key of an account's record.
func AccountKey(id string) save.Key { return save.Key("account/" + id) }

// IDOf returns the part of a record's key that follows its prefix.
func IDOf(key save.Key) string {
	_, id, _ := strings.Cut(string(key), "/")
	return id
}
