// Package tickhold builds a node from a config and a game's features. It is the library's front door.
//
// [New] checks everything and opens nothing. [Node.Start] opens the store and
// the ports, [Node.Reload] follows a changed config, and [Node.Stop] saves everyone. A game's main function usually
// leaves all that to package cmd/cli, and its tests use package testkit.
package tickhold

import (
	"context"
	"io/fs"
	"log/slog"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/node"
	"github.com/tickhold/tickhold/realm"
)

// Options are what a game adds to a config. The zero value is the built-in game.
type Options struct {
	Features  Features        // nil means BuiltIn()
	Placement realm.Placement // nil puts all modules on one owner
	Servers   []string        // those that this node hosts; nil means all
	Log       *slog.Logger    // nil means slog.Default()
	// Web holds files that are laid over the browser client's. Its extension.js is called with the HUD.
	Web fs.FS
	// Load reads the config again for [Node.Reload], with the same variables, flags and edits as the first.
	Load func() (*configs.Config, error)
	// Level, if set, follows ops.log_level.
	Level *slog.LevelVar
	// Adopt takes over a store that seems to be another game's.
	Adopt bool
	// RollBack lets an earlier build start even though it drops the data of fields that were added since.
	RollBack bool
}

// Node is one process's part of a realm. Its field Warnings is about config and content that work, but perhaps not as meant.
type Node node.Node

// Reloaded says what a reload did: what has Changed, which keys wait for a Restart, its Effects, and any Warnings.
type Reloaded = node.Reloaded

// New installs the features and returns every fault of the config, the content and the rules.
func New(config *configs.Config, options Options) (*Node, error) {
	features := options.Features
	if features == nil {
		features = BuiltIn()
	}
	n, err := node.New(config, node.Options{
		Install: features.install, OwnFeatures: features.own(), Commands: features.commands(),
		Placement: options.Placement, Servers: options.Servers, Log: options.Log, Web: options.Web,
		Load: options.Load, Level: options.Level, Adopt: options.Adopt, RollBack: options.RollBack,
	})
	return (*Node)(n), err
}

// Engine returns the calls that only Tickhold's own commands and test kit make.
func (n *Node) Engine(engine.Key) *node.Node { return (*node.Node)(n) }

// Start opens the store, replays what the last run could not save, and starts listening.
// From then on, a closed standard output or error does not end the process.
func (n *Node) Start() error { return engine.Of(n).Start() }

// Reload reads the config again with [Options].Load, installs the features on it, and has the running
// node follow it. If there is any fault it returns them all, and nothing has changed. It logs the
// outcome either way. The context bounds only the wait: a reload that has begun goes on.
func (n *Node) Reload(ctx context.Context) (Reloaded, error) { return engine.Of(n).Reload(ctx) }

// Stop stops accepting, has every map hand its characters back, stops the
// modules and waits for every save. If the store stays away, the unsent commits
// go to a file that the next start replays, and Stop returns an error.
// Later calls return what the first did.
func (n *Node) Stop() error { return engine.Of(n).Stop() }

// Drained is closed once a drain has emptied the node. Call [Node.Stop] then, to wait for the end.
func (n *Node) Drained() <-chan struct{} { return engine.Of(n).Drained() }

// Evicted yields an error if another node has taken over this one's servers, after a long pause. Call [Node.Stop] then.
func (n *Node) Evicted() <-chan error { return engine.Of(n).Evicted() }

// Addr returns the address of the WebSocket port, which also serves the browser client.
func (n *Node) Addr() string { return engine.Of(n).Addr() }

// TCPAddr returns the address of the plain TCP port, or "".
func (n *Node) TCPAddr() string { return engine.Of(n).TCPAddr() }

// UDPAddr returns the address of the port for datagrams, or "".
func (n *Node) UDPAddr() string { return engine.Of(n).UDPAddr() }

// OpsAddr returns the address of the operator's port, or "".
func (n *Node) OpsAddr() string { return engine.Of(n).OpsAddr() }

// Realm returns the node's modules, and through them its rules and config, as of the last reload.
func (n *Node) Realm() *realm.Realm { return engine.Of(n).Realm() }

// Assets returns the files that clients may fetch, by name. Do not change them.
func (n *Node) Assets() map[string][]byte { return engine.Of(n).Assets() }
