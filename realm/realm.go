// Package realm runs the owners outside maps. A [Module] owns its data and
// talks to others only by message, so the [Placement] table alone decides which
// modules share a goroutine.
//
// A module takes clients' messages with [Handle], other owners' with [Receive]
// and [Answer], and sends with [Module.Send] and [Ask].
package realm

import (
	"cmp"
	"io"
	"log/slog"
	"reflect"
	"slices"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/save"
)

// Placement maps modules to owners. A module that it leaves out goes on the owner "realm".
type Placement map[string]string

// DefaultPlacement gives account and core an owner each.
func DefaultPlacement() Placement { return Placement{"account": "account", "core": "core"} }

// Env is what a running node lends its modules.
type Env struct {
	Clock owner.Clock
	Log   *slog.Logger
	Saves *save.Queue
	Maps  *ecs.Host
	// Random is the source of secrets and seeds. It is safe on any owner.
	Random io.Reader
	// Inline says that the realm is stepped by hand, so slow work must not leave the goroutine.
	Inline bool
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
	receivers map[reflect.Type][]receiver
	inlets    map[wire.Opcode]gateway.Inlet
}

// New returns a realm with no modules.
func New(rules *ecs.Rules, placement Placement) *Realm {
	return &Realm{
		Rules: rules, Config: rules.Config, placement: placement,
		receivers: map[reflect.Type][]receiver{}, inlets: map[wire.Opcode]gateway.Inlet{},
	}
}

// Module declares a module.
func (r *Realm) Module(name string) *Module {
	if slices.ContainsFunc(r.modules, func(m *Module) bool { return m.name == name }) {
		r.Rules.Fail("there are two modules called %q", name)
	}
	ownerName := cmp.Or(r.placement[name], "realm")
	i := slices.IndexFunc(r.owners, func(o *moduleOwner) bool { return o.name == ownerName })
	if i < 0 {
		i, r.owners = len(r.owners), append(r.owners, newOwner(ownerName))
	}
	settings := &r.Config.Maps
	m := &Module{Realm: r, name: name, owner: r.owners[i]}
	m.faults = owner.FaultLimit{Max: settings.MaxFaults, Window: settings.FaultWindow.Duration}
	r.modules = append(r.modules, m)
	return m
}

// Inlets says where each client message of the modules goes.
func (r *Realm) Inlets() map[wire.Opcode]gateway.Inlet { return r.inlets }

// Start runs the owners.
func (r *Realm) Start(env Env) {
	r.Env = env
	for _, o := range r.owners {
		o.start(env)
	}
	for _, m := range r.modules {
		m.Log = env.Log.With("module", m.name)
	}
	for _, m := range r.modules {
		for _, start := range m.onStart {
			m.Do(start)
		}
	}
}

// Stop stops the modules one by one, in the order that they were declared, and then calls done on an owner.
func (r *Realm) Stop(done func()) {
	for _, m := range slices.Backward(r.modules) {
		for _, stop := range slices.Backward(m.onStop) {
			next := done
			done = func() { m.Do(func() { m.stop(stop, next) }) }
		}
	}
	done()
}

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
