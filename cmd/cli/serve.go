package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/bench/bots"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/watch"
)

type serveCmd struct {
	configFlag
	Listen    *string  `placeholder:"HOST:PORT" help:"Address for WebSocket clients and the browser client."`
	TCPListen *string  `name:"tcp-listen" placeholder:"HOST:PORT" help:"Address for TCP clients."`
	UDPListen *string  `name:"udp-listen" placeholder:"HOST:PORT" help:"Address for the datagrams of clients that can use UDP."`
	OpsListen *string  `placeholder:"HOST:PORT" help:"Address for metrics, health checks and profiles."`
	Data      *string  `placeholder:"DIR" help:"Folder for the embedded store."`
	Redis     *string  `placeholder:"URL" help:"Save to this Redis instead."`
	Server    []string `placeholder:"NAME" help:"Host only this server; may be repeated. With none, host all."`
	Watch     bool     `help:"Apply each saved edit to the config, the content and web/ at once, for making a game."`
	Bots      int      `placeholder:"N" help:"Also run this many walking bots."`
	Lag       *string  `placeholder:"TIME" help:"Add this round trip, such as 150ms, to every game connection, to try a game on a bad network."`
	Jitter    *string  `placeholder:"TIME" help:"Add up to this much more each way."`
	Loss      *string  `placeholder:"SHARE" help:"Have this share of writes, such as 0.02, wait as if they were lost and sent again."`
	Adopt     bool     `help:"Take over a store that seems to be another game's."`
	RollBack  bool     `help:"Start an earlier build even though it drops saved fields that were added since."`
}

func (c *serveCmd) Run(ctx context.Context, k *kong.Context, game *Game) error {
	withOutput(k, func(out *output) error { return c.serve(ctx, out, game) })
	return nil
}

func (c *serveCmd) serve(ctx context.Context, out *output, game *Game) error {
	if c.Bots < 0 {
		return fmt.Errorf("--bots must be 0 or more, not %d", c.Bots)
	}
	flags := map[string]string{}
	for key, value := range map[string]*string{
		"gateway.listen": c.Listen, "gateway.tcp_listen": c.TCPListen, "gateway.udp_listen": c.UDPListen, "ops.listen": c.OpsListen,
		"store.data": c.Data, "store.redis": c.Redis, "gateway.lag": c.Lag, "gateway.jitter": c.Jitter, "gateway.loss": c.Loss,
	} {
		if value != nil {
			flags[key] = *value
		}
	}
	// Caught from here on, since a SIGHUP that came during the start would end the process.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	source := c.source(game, flags)
	var watcher *watch.Watcher
	if c.Watch {
		watcher = watch.New(source, out.stdout)
		defer watcher.Close()
		source.Opening = watcher.Opening
	}
	load := func() (*configs.Config, error) { return configs.Load(source) }
	config, err := load()
	if err != nil {
		return err
	}
	level := new(slog.LevelVar)
	log := out.newLog(config.Ops.LogFormat, level)
	node, err := tickhold.New(config, tickhold.Options{
		Features: game.Features, Web: game.Web, Servers: c.Server, Log: log, Level: level, Load: load, Adopt: c.Adopt, RollBack: c.RollBack,
	})
	if err != nil {
		return err
	}
	if c.Watch {
		if err := watcher.Attach(engine.Of(node)); err != nil {
			return fmt.Errorf("--watch: %w", err)
		}
	}
	if err := node.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	evicted := make(chan error, 1)
	go func() {
		defer close(evicted)
		select {
		case err := <-node.Evicted():
			evicted <- err
			cancel()
		case <-node.Drained():
			cancel()
		case <-ctx.Done():
		}
	}()
	go reloadOn(ctx, hangups, node)
	announce(out.stdout, config.Realm.Name, node)
	if c.Watch {
		watcher.Start(ctx)
	}
	if c.Bots > 0 {
		if !config.Accounts.TakesSignups() {
			log.Warn("bots are guests, and with a studio's login only those of an earlier run can log in; set accounts.open_signup for new ones")
		}
		// They log out when ctx ends, before the node stops.
		addr, trust := engine.Of(node).SelfDial()
		report, err := bots.Run(ctx, bots.Options{Addr: addr, TLS: trust, Players: c.Bots, Seed: 1, OneServer: true})
		err = cmp.Or(err, report.Err())
		if err != nil {
			log.Warn("the bots failed", "error", err)
		}
	}
	<-ctx.Done()
	log.Info("shutting down")
	return errors.Join(<-evicted, node.Stop())
}

func reloadOn(ctx context.Context, signals <-chan os.Signal, node *tickhold.Node) {
	for {
		select {
		case <-signals:
			_, _ = node.Reload(ctx) // it logs its outcome
		case <-ctx.Done():
			return
		}
	}
}

func announce(to io.Writer, realm string, node *tickhold.Node) {
	_, _ = fmt.Fprintf(to, "%s is open. Play at %s\n", realm, engine.Of(node).PageURL())
	if addr := engine.Of(node).TCPURL(); addr != "" {
		_, _ = fmt.Fprintf(to, "TCP clients at %s\n", addr)
	}
	if addr := node.UDPAddr(); addr != "" {
		_, _ = fmt.Fprintf(to, "Datagrams at %s\n", addr)
	}
	if url := engine.Of(node).OpsURL(); url != "" {
		_, _ = fmt.Fprintf(to, "Metrics at %s/metrics\n", url)
		_, _ = fmt.Fprintf(to, "Console at %s/ with the token in %s\n", url, engine.Of(node).TokenPath())
	}
}
