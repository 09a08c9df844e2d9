//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/workload"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/configs/layout"
	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/systems/positions"
)

func serve(o contract.Options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	folder, err := os.MkdirTemp("", "tickhold-subject-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	node, err := newNode(o, folder)
	if err != nil {
		return err
	}
	if err := node.Start(); err != nil {
		return err
	}
	<-ctx.Done()
	return node.Stop()
}

func worldName(index int) string { return fmt.Sprint("ground", index) }

// settings leaves every check, limit and interval at its default. The operator's
// port is off, unless TICKHOLD_OPS_LISTEN opens it for profiling.
func settings(o contract.Options, datagrams bool) string {
	text := fmt.Sprintf(`
realm.content = "."
store.data = "data"
ops.listen = %q
gateway.listen = %q
maps.view_radius = %v
maps.max_visible = %d
factions.%s.starts = [{ world = %q }]
`, os.Getenv("TICKHOLD_OPS_LISTEN"), o.Address(), workload.ViewRadius, min(o.PerMap, 10_000), faction, worldName(0))
	if datagrams {
		text += fmt.Sprintf("gateway.udp_listen = %q\n", o.Address())
	}
	for index := range o.Maps() {
		text += fmt.Sprintf("worlds.%s.max_players = %d\n", worldName(index), o.PerMap)
	}
	return text
}

func newNode(o contract.Options, folder string) (*tickhold.Node, error) {
	datagrams, err := usesDatagrams()
	if err != nil {
		return nil, err
	}
	config, err := configs.Load(configs.Source{File: filepath.Join(folder, "subject.toml"), Text: settings(o, datagrams)})
	if err != nil {
		return nil, err
	}
	// One cell more, because a position can round up to the side.
	ground := &layout.Layout{
		Terrain: terrain.NewGrid(0, 0, o.Side+1, o.Side+1, func(int, int) bool { return false }),
		Starts:  []layout.Start{{Name: "corner", At: terrain.Centre(0, 0)}},
	}
	for _, world := range config.Worlds {
		world.Layout = ground
	}
	return tickhold.New(config, tickhold.Options{
		Features: tickhold.BuiltIn().With(tickhold.Feature{Name: "starts", Map: func(r *ecs.Rules) { placeAtStarts(r, o.Workload) }}),
		Log:      slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
}

// placeAtStarts is the subject's one rule: a new character begins on its map, where its walk does.
func placeAtStarts(r *ecs.Rules, w workload.Workload) {
	place := positions.Install(r).Place
	r.OnCreate(func(draft *ecs.Draft) error {
		player := playerOf(draft.Name)
		at := workload.NewWalker(player, w.Side).At
		place.Of(draft.Stored).Spot = positions.Spot{World: worldName(w.MapOf(player)), X: float32(at.X), Y: float32(at.Y)}
		return nil
	})
}
