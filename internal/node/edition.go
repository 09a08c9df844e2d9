package node

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/account"
	"github.com/tickhold/tickhold/internal/cluster"
	"github.com/tickhold/tickhold/internal/core"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/erasure"
	"github.com/tickhold/tickhold/internal/memo"
	"github.com/tickhold/tickhold/internal/ops/admin"
	"github.com/tickhold/tickhold/internal/plainjson"
	"github.com/tickhold/tickhold/internal/scenes"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/settings"
	"github.com/tickhold/tickhold/realm"
)

// edition is a config with the features installed on it, and checked: that of the start, or of a reload.
type edition struct {
	*realm.Realm
	hosted   []*configs.Server
	basis    basis
	warnings []string
}

type digest = [sha256.Size]byte

// basis is what maps run on that no comparison of configs shows.
type basis struct {
	layouts map[string]digest // by world
	catalog digest            // less the lists of servers and worlds, which no number refers to
	hash    string            // differs between nodes whose content does
}

// build fills in an empty realm. It changes nothing that a running node uses.
func (n *Node) build(r *realm.Realm, earlier *sessions.Assets) (e *edition, err error) {
	e = &edition{Realm: r}
	e.hosted, err = engine.Of(r.Config).Hosted(n.options.Servers)
	if err != nil {
		return nil, err
	}
	r.Rules.Sends(sessions.Messages()...)
	r.Rules.Sends(wire.Snapshot{})
	first := n.cluster == nil
	if first {
		n.cluster = cluster.New(r, e.hosted)
	}
	// Modules stop in this order, and maps must stop first.
	n.options.Install(r, func(r *realm.Realm) {
		maps := core.New(r, n.cluster)
		accounts := account.Install(r)
		if first {
			n.core, n.accounts = maps, accounts
		}
	})
	erasure.Install(r)
	api := admin.New(r, n.cluster, n.log)
	if first {
		n.admin = api
		n.serveAdmin()
		r.Config.Fault(api.Add(n.options.Commands))
	}
	e.warnings, err = engine.Of(r.Rules).Check()
	if err != nil {
		return nil, err
	}
	engine.Of(r.Config).Seal()
	return e, e.publish(earlier)
}

func (e *edition) publish(earlier *sessions.Assets) error {
	catalog, err := plainjson.Marshal(engine.Of(e.Rules).Catalog())
	if err != nil {
		return fmt.Errorf("the catalog: %w", err)
	}
	numbered := maps.Clone(engine.Of(e.Rules).Catalog())
	delete(numbered, "servers")
	delete(numbered, "worlds")
	e.basis = basis{layouts: map[string]digest{}, catalog: digestOf(numbered)}
	files := map[string][]byte{"catalog.json": catalog}
	maps.Copy(files, engine.Of(e.Rules).Files())
	published := scenes.Cache{}
	for _, world := range e.Config.Worlds {
		own, err := engine.Of(world.Layout).Assets(world.Name, published)
		if err != nil {
			return fmt.Errorf("world %s: %w", world.Name, err)
		}
		maps.Copy(files, own)
	}
	e.Assets = sessions.NewAssets(files, earlier)
	var objects memo.BySlice[layout.Object, digest]
	for _, world := range e.Config.Worlds {
		e.basis.layouts[world.Name] = e.layoutDigest(world, objects.Get(world.Layout.Objects, objectsDigest))
	}
	hash := digestOf([]any{engine.Of(e.Config).ContentHash(), e.Assets.Fixed("catalog.json"), e.basis.layouts})
	e.basis.hash = hex.EncodeToString(hash[:])
	return nil
}

// layoutDigest leaves out where in its file each place was written.
func (e *edition) layoutDigest(world *configs.World, objects digest) digest {
	l := world.Layout
	spawns, gates := slices.Clone(l.Spawns), slices.Clone(l.Gates)
	for i := range spawns {
		spawns[i].Source = ""
	}
	for i := range gates {
		gates[i].Source = ""
	}
	places := digestOf([]any{l.Starts, spawns, l.Zones, gates}) // fmt would print the address of an outline
	return sha256.Sum256(fmt.Appendf(nil, "%x %x %x", e.Assets.Fixed("worlds/"+world.Name+".json"), places, objects))
}

func objectsDigest(objects []layout.Object) digest {
	return sha256.Sum256(fmt.Appendf(nil, "%#v", objects))
}

func digestOf(value any) digest {
	data, _ := json.Marshal(value) // it is, or is part of, what has been encoded before
	return sha256.Sum256(data)
}

func (e *edition) changesSince(config *configs.Config, was basis) settings.Changes {
	changes := engine.Of(e.Config).Since(config)
	for _, world := range e.Config.Worlds {
		if before, known := was.layouts[world.Name]; known && before != e.basis.layouts[world.Name] {
			changes.Worlds[world.Name] = true
			changes.Lines = append(changes.Lines, "the layout of "+world.Name+": changed")
		}
	}
	if !changes.Content && was.catalog != e.basis.catalog {
		changes.Content = true
		changes.Lines = append(changes.Lines, "the catalog: changed")
	}
	return changes
}

// keepRules drops the edition's rules and layouts for the running ones, which are the same.
func (e *edition) keepRules(running *realm.Realm) {
	e.Rules = running.Rules
	for _, world := range e.Config.Worlds {
		world.Layout = running.Config.World(world.Name).Layout
	}
}

func (e *edition) welcome() wire.Welcome {
	accounts := &e.Config.Accounts
	welcome := wire.Welcome{Realm: e.Config.Realm.Name, Guests: accounts.Guests, Passwords: accounts.Passwords, Tokens: accounts.TakesTokens()}
	welcome.NoSignup = !accounts.TakesSignups()
	welcome.RequestIDs = true
	for _, server := range e.hosted {
		welcome.Servers = append(welcome.Servers, server.Name)
	}
	return welcome
}

func (n *Node) edition() *edition {
	return &edition{Realm: n.Realm(), hosted: n.cluster.Hosted()}
}
