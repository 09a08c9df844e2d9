package node

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/internal/cluster"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/holder"
	"github.com/tickhold/tickhold/internal/maphost"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/realmhost"
	"github.com/tickhold/tickhold/internal/storage"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/names"
	"github.com/tickhold/tickhold/save"
)

const joinRetry = 100 * time.Millisecond

// Edge is everything that a node takes from the world outside. [Node.Start]
// supplies the real one, and package testkit one that is stepped by hand.
type Edge struct {
	Clock  owner.Clock
	Sleep  func(time.Duration)
	Random io.Reader
	Store  save.Store
	// Maps runs the maps, and Schedule each owner of modules.
	Maps     *owner.Scheduler
	Schedule func(name string, o owner.Owner) *owner.Task
	// Saving runs the write-behind queue and Linking the cluster: the two owners that block on the store.
	Saving, Linking *owner.Scheduler
	GatherCommits   bool // see [storage.QueueOptions]
	// Background, if set, runs each of the queue's calls to the store, so that they overlap. OverlapPosts does so for the cluster's.
	Background   func(call func())
	OverlapPosts bool
	// Inline runs slow work on the owner that asks for it.
	Inline bool
	// EncodeAll encodes every message that could cross nodes.
	EncodeAll bool
	Observe   func(world string) func(*ecs.TickReport)
}

// Attach joins the realm, waiting out a dead predecessor's leases, and starts the node's owners. It opens no port.
func (n *Node) Attach(edge Edge) error {
	boot := storage.NewBootID(edge.Random)
	if err := n.admitStore(edge.Store, boot); err != nil {
		return err
	}
	index := &names.Index{Store: edge.Store, Node: boot, Log: n.log, Kinds: engine.Of(n.Realm()).NameKinds()}
	if err := index.Update(context.Background()); err != nil { // before the leases, which a long update would outlast
		return err
	}
	if err := n.join(edge, boot); err != nil {
		return err
	}
	var saving *owner.Task
	n.saves = save.NewQueue(storage.QueueOptions{
		Store: edge.Store, Clock: edge.Clock, Boot: boot, Log: n.log, Wake: func() { saving.Wake() },
		Background: edge.Background, Gather: edge.GatherCommits, Lease: cluster.LeaseTTL, Resting: []save.Key{realm.CharacterKey(""), storage.AsidePrefix},
	})
	saving = edge.Saving.Add("saves", engine.Of(n.saves))
	saving.Wake()
	host := &maphost.Host{
		Node: boot, Random: edge.Random, Saves: n.saves, Triage: &holder.Triage{Log: n.log},
		Inline: edge.Inline, Clock: edge.Clock, Stopwatch: owner.SystemClock(), Scheduler: edge.Maps, Log: n.log,
		Post: n.realm.Post, Pass: n.realm.Pass, Reply: engine.Of(n.realm).Reply, StoreAway: n.saves.Away, Observe: edge.Observe,
	}
	engine.Of(n.Realm().Rules).Prepare(host)
	n.gateway.Clock = edge.Clock
	engine.Of(n.edition()).Start(
		realm.Env{Node: boot, Names: index, Clock: edge.Clock, Log: n.log, Saves: n.saves, Random: edge.Random, Inline: edge.Inline},
		realmhost.Host{Maps: host, Gateway: n.gateway, Network: n.cluster, EncodeAll: edge.EncodeAll, Schedule: edge.Schedule},
	)
	n.cluster.Begin()
	n.attached.Store(true)
	return nil
}

func (n *Node) join(edge Edge, boot save.BootID) error {
	n.cluster.Prepare(cluster.Options{
		Node: boot, Store: edge.Store, Clock: edge.Clock, Log: n.log, Scheduler: edge.Linking, Overlap: edge.OverlapPosts,
		Load: n.core.Load, Content: n.basis.hash, Evicted: n.evict,
	})
	deadline := edge.Clock.Now().Add(cluster.JoinWait)
	for tries := 0; ; tries++ {
		err := n.cluster.Join()
		if _, refused := errors.AsType[cluster.RefusedError](err); !refused || edge.Clock.Now() > deadline {
			return err
		}
		if tries == 0 {
			n.log.Info("waiting to see whether a lease runs out", "cause", err)
		}
		edge.Sleep(joinRetry)
	}
}

func (n *Node) evict(why error) {
	select {
	case n.evicted <- why:
	default:
	}
}

// Evicted yields an error if another node has taken over this one's servers, after a long pause. The caller then stops it.
func (n *Node) Evicted() <-chan error { return n.evicted }

// Cluster returns the node's view of the realm's other nodes.
func (n *Node) Cluster() *cluster.Cluster { return n.cluster }
