package bots

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tickhold/tickhold/gateway/client"
)

// Cmd is the command "tickhold bots".
type Cmd struct {
	Addr     string        `default:"127.0.0.1:7480" help:"The server: HOST:PORT, or a ws://, wss://, tcp:// or tls:// URL (default ${default})." placeholder:"HOST:PORT"`
	CA       string        `name:"ca" help:"Trust only the certificates in this PEM file." placeholder:"FILE"`
	Players  int           `default:"100" help:"How many bots."`
	Duration time.Duration `default:"30s" help:"How long they play once all have entered. 0 means until interrupted."`
	Ramp     time.Duration `default:"0s" help:"Spread the logins over this time."`
	Seed     uint64        `default:"1" help:"The same seed gives the same accounts and characters."`
	Play     string        `default:"walk" help:"What the bots do: walk, travel, fight, economy or mixed.${game_plays=}"`
	UDP      bool          `name:"udp" default:"true" help:"Use datagrams if the server offers them. --udp=false keeps to the connection."`
	JSON     bool          `help:"Print the report as JSON, with no progress bar."`
}

// Run prints the report, and fails if any bot did.
func (c *Cmd) Run(ctx context.Context, k *kong.Context, own Plays) error {
	options := Options{Addr: c.Addr, Players: c.Players, Duration: c.Duration, Ramp: c.Ramp, Seed: c.Seed, Play: c.Play, Plays: own, NoDatagrams: !c.UDP}
	if c.CA != "" {
		var err error
		options.TLS, err = client.Trust(c.CA)
		if err != nil {
			return fmt.Errorf("--ca: %w", err)
		}
	}
	if !c.JSON {
		options.Progress = k.Stderr
	}
	report, err := Run(ctx, options)
	if err != nil {
		return err
	}
	if c.JSON {
		err = json.NewEncoder(k.Stdout).Encode(report)
	} else {
		err = report.WriteTable(k.Stdout)
	}
	return cmp.Or(report.Err(), err)
}
