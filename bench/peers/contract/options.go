// Package contract is the command line and the output that every subject shares.
package contract

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"

	"github.com/tickhold/tickhold/bench/peers/workload"
)

// Bounds on a run.
const (
	MaxPlayers = 100_000
	MaxSeconds = 120
)

// Options are the flags of serve and load.
type Options struct {
	workload.Workload
	Port    int
	Seconds int // load only
}

// Address is where the server listens: always loopback.
func (o Options) Address() string { return "127.0.0.1:" + strconv.Itoa(o.Port) }

// Args is the command line of a verb.
func (o Options) Args(verb string) []string {
	args := []string{verb,
		"--port", strconv.Itoa(o.Port),
		"--players", strconv.Itoa(o.Players),
		"--per-map", strconv.Itoa(o.PerMap),
		"--side", strconv.Itoa(o.Side),
	}
	if verb == "load" {
		args = append(args, "--seconds", strconv.Itoa(o.Seconds))
	}
	return args
}

// Main is the main function of a subject.
func Main(serve func(Options) error, load func(Options) (Report, error)) {
	if err := dispatch(os.Args[1:], serve, load); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func dispatch(args []string, serve func(Options) error, load func(Options) (Report, error)) error {
	if len(args) == 0 || args[0] != "serve" && args[0] != "load" {
		return errors.New("usage: serve|load --port P --players N --per-map M --side S [--seconds T]")
	}
	var o Options
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	flags.IntVar(&o.Port, "port", 0, "loopback port")
	flags.IntVar(&o.Players, "players", 0, "players in all")
	flags.IntVar(&o.PerMap, "per-map", 0, "players on one map")
	flags.IntVar(&o.Side, "side", 0, "side of a map, in units")
	flags.IntVar(&o.Seconds, "seconds", 8, "length of the measuring window")
	_ = flags.Parse(args[1:]) // exits on error
	if err := errors.Join(
		InRange("port", o.Port, 1, 65535),
		InRange("players", o.Players, 2, MaxPlayers),
		InRange("per-map", o.PerMap, 2, MaxPlayers),
		InRange("side", o.Side, 1, 1<<20),
		InRange("seconds", o.Seconds, 1, MaxSeconds),
	); err != nil {
		return err
	}
	if args[0] == "serve" {
		return serve(o)
	}
	report, err := load(o)
	if err != nil {
		return err
	}
	return report.print()
}

// InRange checks the value of a flag.
func InRange(name string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("--%s must be from %d to %d, got %d", name, low, high, value)
	}
	return nil
}
