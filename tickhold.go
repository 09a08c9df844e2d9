// Package tickhold builds a node from a config and a game's features. It is the library's front door.
//
// [New] checks everything and opens nothing. [Node.Start] opens the store and
// the ports, and [Node.Stop] saves everyone. A game's main function usually
// leaves all three to package cmd/cli, and its tests use package testkit.
package tickhold

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/web"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/owner"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/account"
	"github.com/tickhold/tickhold/realm/core"
	"github.com/tickhold/tickhold/save"
)

// Options are what a game adds to a config. The zero value is the built-in game.
type Options struct {
	Features  Features        // nil means BuiltIn()
	Placement realm.Placement // nil puts all modules on one owner
	Log       *slog.Logger    // nil means slog.Default()
	// Web holds files that are laid over the browser client's. Its extension.js is called with the HUD.
	Web fs.FS
}

// Node is one process's part of a realm.
type Node struct {
	// Warnings are about config and content that work, but perhaps not as meant.
	Warnings []string

	config   *configs.Config
	log      *slog.Logger
	realm    *realm.Realm
	core     *core.Core
	accounts *account.Accounts
	gateway  *gateway.Gateway
	web      web.Overlay
	saves    *save.Queue
	live     live
}

// New installs the features and returns every fault of the config, the content and the rules.
func New(config *configs.Config, options Options) (*Node, error) {
	if options.Features == nil {
		options.Features = BuiltIn()
	}
	if options.Log == nil {
		options.Log = slog.Default()
	}
	rules := ecs.NewRules(config)
	rules.Sends(gateway.Messages()...)
	rules.Sends(wire.Snapshot{})
	n := &Node{config: config, log: options.Log, realm: realm.New(rules, options.Placement)}
	// Modules stop in this order, and maps must stop first.
	always := Feature{Name: "core", Realm: func(r *realm.Realm) { n.core, n.accounts = core.Install(r), account.Install(r) }}
	append(Features{always}, options.Features...).installAll(n.realm)
	var err error
	if n.web, err = web.ReadOverlay(options.Web); err != nil {
		config.Fault(err)
	}
	if n.Warnings, err = rules.Check(); err != nil {
		return nil, err
	}
	n.gateway, err = n.newGateway()
	return n, err
}

func (n *Node) newGateway() (*gateway.Gateway, error) {
	rules := n.realm.Rules
	catalog, err := json.Marshal(rules.Catalog())
	if err != nil {
		return nil, fmt.Errorf("the catalog: %w", err)
	}
	assets := map[string][]byte{"catalog.json": catalog}
	for _, world := range n.config.Worlds {
		files, err := world.Layout.Assets(world.Name)
		if err != nil {
			return nil, fmt.Errorf("world %s: %w", world.Name, err)
		}
		maps.Copy(assets, files)
	}
	var parts []wire.PartInfo
	for _, part := range rules.Parts() {
		parts = append(parts, part.PartInfo)
	}
	return gateway.New(gateway.Options{
		Settings: n.config.Gateway, Log: n.log, Table: rules.Table(), Inlets: n.realm.Inlets(), Parts: parts, Assets: assets,
		Welcome: wire.Welcome{
			Realm: n.config.Realm.Name, Server: n.config.Realm.Server,
			Guests: n.config.Accounts.Guests, Passwords: n.config.Accounts.Passwords,
		},
		Detached: func(s *gateway.Session) { n.realm.Post(account.Detached{Session: s}) },
	})
}

// Realm returns the node's modules, and through them its rules.
func (n *Node) Realm() *realm.Realm { return n.realm }

// Gateway returns what a transport opens connections on.
func (n *Node) Gateway() *gateway.Gateway { return n.gateway }

// Edge is everything that a node takes from the world outside. [Node.Start]
// supplies the real one, and package testkit one that is stepped by hand.
type Edge struct {
	Clock  owner.Clock
	Random io.Reader
	Store  save.Store
	// Maps runs the maps, and Schedule every other owner.
	Maps     *owner.Scheduler
	Schedule func(name string, o owner.Owner) *owner.Task
	// Saving runs the write-behind queue, which is the one owner that blocks.
	Saving *owner.Scheduler
	// Inline runs slow work on the owner that asks for it.
	Inline bool
	// EncodeAll encodes every message that could cross nodes.
	EncodeAll bool
	Observe   func(world string) func(*ecs.TickReport)
}

// Attach starts the node's owners on an edge. It opens no port.
func (n *Node) Attach(edge Edge) {
	var saving *owner.Task
	boot := save.NewBootID(edge.Random)
	n.saves = save.NewQueue(save.Options{
		Store: edge.Store, Clock: edge.Clock, Boot: boot, Log: n.log, Wake: func() { saving.Wake() },
	})
	saving = edge.Saving.Add("saves", n.saves)
	saving.Wake()
	host := &ecs.Host{
		Node: boot, Triage: &save.Triage{Log: n.log},
		Rules: n.realm.Rules, Clock: edge.Clock, Stopwatch: owner.SystemClock(), Scheduler: edge.Maps, Log: n.log,
		Post: n.realm.Post, StoreAway: n.saves.Away, Observe: edge.Observe,
	}
	host.Prepare(edge.Inline)
	n.gateway.Clock = edge.Clock
	n.realm.Start(realm.Env{
		Node: boot, Gateway: n.gateway, EncodeAll: edge.EncodeAll,
		Clock: edge.Clock, Log: n.log, Saves: n.saves, Maps: host, Random: edge.Random, Inline: edge.Inline, Schedule: edge.Schedule,
	})
}
