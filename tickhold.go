// Package tickhold builds a node from a config and a game's features. It is the library's front door.
//
// [New] checks everything and opens nothing. [Node.Start] opens the store and
// the ports, and [Node.Stop] saves everyone. A game's main function usually
// leaves all three to package cmd/cli, and its tests use package testkit.
package tickhold

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway"
	"github.com/tickhold/tickhold/gateway/web"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/ops/admin"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/account"
	"github.com/tickhold/tickhold/realm/cluster"
	"github.com/tickhold/tickhold/realm/core"
	"github.com/tickhold/tickhold/save"
)

// Options are what a game adds to a config. The zero value is the built-in game.
type Options struct {
	Features  Features        // nil means BuiltIn()
	Placement realm.Placement // nil puts all modules on one owner
	Servers   []string        // those that this node hosts; nil means all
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
	cluster  *cluster.Cluster
	evicted  chan error
	core     *core.Core
	accounts *account.Accounts
	admin    *admin.API
	gateway  *gateway.Gateway
	web      web.Overlay
	saves    *save.Queue
	live     live
	drainer  drainer
}

// New installs the features and returns every fault of the config, the content and the rules.
func New(config *configs.Config, options Options) (*Node, error) {
	if options.Features == nil {
		options.Features = BuiltIn()
	}
	if options.Log == nil {
		options.Log = slog.Default()
	}
	hosted, err := config.Hosted(options.Servers)
	if err != nil {
		return nil, err
	}
	rules := ecs.NewRules(config)
	rules.Sends(gateway.Messages()...)
	rules.Sends(wire.Snapshot{})
	n := &Node{config: config, log: options.Log, realm: realm.New(rules, options.Placement)}
	n.cluster, n.evicted = cluster.New(n.realm, hosted), make(chan error, 1)
	// Modules stop in this order, and maps must stop first.
	always := Feature{Name: "core", Realm: func(r *realm.Realm) { n.core, n.accounts = core.New(r, n.cluster), account.Install(r) }}
	append(Features{always}, options.Features...).installAll(n.realm)
	n.installAdmin()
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
	var servers []string
	for _, server := range n.cluster.Hosted {
		servers = append(servers, server.Name)
	}
	return gateway.New(gateway.Options{
		Settings: n.config.Gateway, Log: n.log, Table: rules.Table(), Inlets: n.realm.Inlets(), Parts: parts, Assets: assets,
		Welcome: wire.Welcome{
			Realm: n.config.Realm.Name, Servers: servers,
			Guests: n.config.Accounts.Guests, Passwords: n.config.Accounts.Passwords, Tokens: n.config.Accounts.TakesTokens(),
		},
		Serves:   n.cluster.Serves,
		Detached: func(s *gateway.Session) { n.realm.Post(account.Detached{Session: s}) },
	})
}

// Realm returns the node's modules, and through them its rules.
func (n *Node) Realm() *realm.Realm { return n.realm }

// Gateway returns what a transport opens connections on.
func (n *Node) Gateway() *gateway.Gateway { return n.gateway }

// Assets returns the files that clients may fetch, by name. Do not change them.
func (n *Node) Assets() map[string][]byte { return n.gateway.Assets }
