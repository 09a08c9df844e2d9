package node

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/internal/cluster"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/logpipe"
	"github.com/tickhold/tickhold/internal/ops"
	"github.com/tickhold/tickhold/internal/owner"
	"github.com/tickhold/tickhold/internal/site"
	"github.com/tickhold/tickhold/internal/sockets"
	"github.com/tickhold/tickhold/internal/trim"
	"github.com/tickhold/tickhold/save"
)

var errNotServing = errors.New("the node is starting or stopping")

// live is what a node has once it runs on goroutines and sockets.
type live struct {
	store           save.Store
	watchdog        *owner.Watchdog
	watching        *owner.Scheduler
	saving, linking *owner.Scheduler
	storeCalls      sync.WaitGroup // the queue's
	sockets         *sockets.Server
	ops             *ops.Server
	opsTLS          *tls.Config
	serving         atomic.Bool
	stop            func() error
	stopNames       func()
}

// Start opens the store, replays what the last run could not save, and starts listening.
// From then on, a closed standard output or error does not end the process.
func (n *Node) Start() error {
	logpipe.SurviveBrokenPipes()
	if err := n.Check(); err != nil {
		return err
	}
	for _, warning := range n.Warnings {
		n.log.Warn(warning)
	}
	if n.Config().Store.Redis == "" && n.edition().sharesRealm() {
		n.log.Warn("without store.redis no other node can join, so the servers that this one does not host stay offline")
	}
	if n.Config().Ops.ExactAllocations {
		runtime.MemProfileRate = 1
	}
	if err := n.openStore(); err != nil {
		return err
	}
	metrics := ops.NewMetrics(n.Config().Ops.ExactAllocations)
	if err := n.startOwners(metrics); err != nil {
		n.stopWorkers()
		return errors.Join(fmt.Errorf("joining the realm: %w", err), n.live.store.Close())
	}
	n.live.stopNames = n.followOlderNames()
	n.live.stop = sync.OnceValue(n.shutDown)
	if err := n.listen(metrics); err != nil {
		return errors.Join(err, n.Stop())
	}
	if err := engine.Of(n.Config()).LinkData(); err != nil {
		n.log.Warn("a start from another folder may not find the data: move it to its place, or set store.data", "error", err)
	}
	n.cluster.Open(advertised(n.Addr()), advertised(n.TCPAddr()))
	engine.Of(n.realm).Maps().Scheduler.BeforeEachStep(n.live.sockets.CatchUp)
	n.live.serving.Store(true)
	return nil
}

func (n *Node) startOwners(metrics *ops.Metrics) error {
	clock, settings, l := owner.SystemClock(), &n.Config().Maps, &n.live
	start := func(workers int) *owner.Scheduler {
		scheduler := owner.NewScheduler(clock)
		scheduler.Start(workers)
		return scheduler
	}
	maps := start(cmp.Or(settings.Workers, runtime.GOMAXPROCS(0)))
	l.saving, l.linking, l.watching = start(1), owner.NewScheduler(clock), start(2) // a trim must not hold up the watchdog
	l.watchdog = &owner.Watchdog{
		Schedulers: []*owner.Scheduler{maps}, Log: n.log,
		StallAfter: settings.StallAfter.Duration, GiveUpAfter: settings.GiveUpAfter.Duration,
	}
	edge := Edge{
		Linking: l.linking, Sleep: time.Sleep, Clock: clock, Random: rand.Reader, Store: l.store, Maps: maps, Saving: l.saving, Observe: metrics.Observe,
		GatherCommits: true,
		Schedule: func(name string, o owner.Owner) *owner.Task {
			own := start(1)
			l.watchdog.Schedulers = append(l.watchdog.Schedulers, own)
			return own.Add(name, o)
		},
	}
	if n.Config().Store.Redis != "" { // bbolt has one writer, and gains from large batches
		edge.Background, edge.OverlapPosts = l.storeCalls.Go, true
	}
	err := n.Attach(edge)
	if err == nil {
		l.linking.Start(1)
		l.watching.Add("watchdog", l.watchdog).Wake()
		l.watching.Add("trimmer", &trim.Trimmer{}).Wake()
		n.meetOthers()
	}
	return err
}

// meetOthers gives the other nodes a moment to answer, so that the first logins do not take their servers for offline.
func (n *Node) meetOthers() {
	if n.Config().Store.Redis == "" {
		return
	}
	for deadline := time.Now().Add(cluster.JoinWait); !n.cluster.Hears() && time.Now().Before(deadline); {
		time.Sleep(savesPoll)
	}
	time.Sleep(joinRetry)
}

func (n *Node) listen(metrics *ops.Metrics) (err error) {
	if n.pages == nil {
		n.pages = site.Handler(n.gateway.AssetsWith, n.web)
	}
	n.live.sockets, err = sockets.Listen(n.gateway, n.pages)
	if err != nil || n.Config().Ops.Listen == "" {
		return err
	}
	metrics.WatchCertificate(n.gateway.TLS)
	metrics.Watch(ops.Sources{
		Gateway: &n.gateway.Stats, Saves: n.saves, Realm: n.realm, Watchdog: n.live.watchdog,
		Sessions: n.accounts.Sessions, Core: n.core, Servers: n.cluster.Own, Store: n.live.store,
	})
	return n.listenOps(metrics)
}

func (n *Node) ready() error {
	switch {
	case !n.live.serving.Load():
		return errNotServing
	case n.core.Draining():
		return errDraining
	case n.saves.Away():
		return save.ErrAway
	}
	return n.live.watchdog.Health()
}
