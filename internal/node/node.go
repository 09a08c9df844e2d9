// Package node is one process's part of a realm. It builds that from a config and features, and starts, reloads, drains and stops it.
package node

import (
	"io/fs"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/account"
	"github.com/tickhold/tickhold/internal/cluster"
	"github.com/tickhold/tickhold/internal/core"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/ops/admin"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/protocol"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/site"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/save"
)

// Options are those of package tickhold, with the features as a function.
type Options struct {
	// Install adds the core and then the features to a realm, at the start and at each reload.
	Install func(r *realm.Realm, core func(*realm.Realm))
	// OwnFeatures names those that are not built in.
	OwnFeatures []string
	// Commands are the game's own, for the admin API.
	Commands []admin.Own

	Placement       realm.Placement
	Servers         []string
	Log             *slog.Logger
	Web             fs.FS
	Load            func() (*configs.Config, error)
	Level           *slog.LevelVar
	Adopt, RollBack bool
}

// Node is one process's part of a realm.
type Node struct {
	// Warnings are about config and content that work, but perhaps not as meant.
	Warnings []string

	options  Options
	log      *slog.Logger
	realm    *realm.Realm // bare: see Realm and Config
	cluster  *cluster.Cluster
	evicted  chan error
	core     *core.Core
	accounts *account.Accounts
	admin    *admin.API
	gateway  *sessions.Gateway
	web      site.Overlay
	pages    http.Handler // in place of the usual client, or nil
	saves    *save.Queue
	live     live
	drainer  drainer

	attached, reloading atomic.Bool
	editing             atomic.Bool
	basis               basis // of the last reload
	incidents           owner.Incidents
}

// New installs the features and returns every fault of the config, the content and the rules.
func New(config *configs.Config, options Options) (*Node, error) {
	if options.Log == nil {
		options.Log = slog.Default()
	}
	n := &Node{options: options, log: options.Log, evicted: make(chan error, 1)}
	n.log = n.incidents.Tap(n.log)
	overlay, err := site.ReadOverlay(options.Web)
	config.Fault(err)
	n.web = overlay
	rules := ecs.NewRules(config)
	rules.OnCheck(func() { protocol.CheckOpcodes(rules) })
	first, err := n.build(realm.New(rules, options.Placement), nil)
	if err != nil {
		return nil, err
	}
	n.realm, n.basis, n.Warnings = engine.Of(first).Bare(), first.basis, first.warnings
	n.setLogLevel(config)
	n.gateway, err = n.newGateway(first)
	return n, err
}

func (n *Node) newGateway(first *edition) (*sessions.Gateway, error) {
	var parts []wire.PartInfo
	for _, part := range engine.Of(first.Rules).Parts() {
		parts = append(parts, part.PartInfo)
	}
	return sessions.New(sessions.Options{
		Settings: first.Config.Gateway, Log: n.log, Table: engine.Of(first.Rules).Table(), Inlets: engine.Of(first).Inlets(), Parts: parts,
		Welcome: first.welcome(), Serves: n.cluster.Serves, PublicUDP: n.publicUDP, Shapes: protocol.GameShapes(engine.Of(first.Rules).Table()),
		Detached: func(s *sessions.Session) { n.realm.Post(account.Detached{Session: s}) },
	}, first.Assets)
}

// Realm returns the node's modules, and through them its rules, as of the last reload.
func (n *Node) Realm() *realm.Realm { return engine.Of(n.realm).Latest() }

// Config returns the config as of the last reload. Do not change it.
func (n *Node) Config() *configs.Config { return n.Realm().Config }

// Gateway returns what a transport opens connections on.
func (n *Node) Gateway() *sessions.Gateway { return n.gateway }

// Assets returns the files that clients may fetch, by name. Do not change them.
func (n *Node) Assets() map[string][]byte { return n.gateway.Assets().Files }
