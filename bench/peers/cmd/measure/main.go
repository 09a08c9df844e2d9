//go:build linux

// Command measure runs subjects through one workload and compares them.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// builtIn names the launchers in the folder subjects.
var builtIn = []string{"tickhold", "tickhold-udp", "colyseus", "colyseus-bun", "floor", "tcpfloor", "udpfloor"}

// results is what --json prints.
type results struct {
	Name string `json:"workload"`
	workload.Workload
	Seconds   int       `json:"seconds"`
	Repeat    int       `json:"repeat"`
	WholeCore bool      `json:"whole_core"`
	Subjects  []subject `json:"subjects"`
}

func main() {
	if err := measure(); err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

func measure() (err error) {
	var r results
	flag.Func("subject", strings.Join(builtIn, ", ")+" or the `path` of an executable; give one or more", func(name string) error {
		path, err := resolve(name)
		r.Subjects = append(r.Subjects, subject{Name: name, path: path})
		return err
	})
	flag.StringVar(&r.Name, "workload", "field", "field, continent, crowd or rooms")
	flag.IntVar(&r.Players, "players", 1000, "players in all")
	flag.IntVar(&r.Seconds, "seconds", 8, "length of the measuring window")
	flag.IntVar(&r.Repeat, "repeat", 3, "runs of each subject")
	flag.BoolVar(&r.WholeCore, "whole-core", false, "also measure all that runs on the server's core, interrupts included")
	asJSON := flag.Bool("json", false, "print one line of JSON instead of a table")
	flag.Parse()
	if len(r.Subjects) == 0 || flag.NArg() > 0 {
		return errors.New("name each subject with --subject (see --help)")
	}
	if err := errors.Join(
		contract.InRange("players", r.Players, 2, contract.MaxPlayers),
		contract.InRange("seconds", r.Seconds, 1, contract.MaxSeconds),
		contract.InRange("repeat", r.Repeat, 1, 100),
	); err != nil {
		return err
	}
	r.Workload, err = workload.Named(r.Name, r.Players)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	if err := r.collect(ctx); err != nil {
		return err
	}
	summarize(r.Subjects)
	if *asJSON {
		return json.NewEncoder(os.Stdout).Encode(r)
	}
	return printTable(os.Stdout, r)
}

// collect has the subjects take turns, so that a noisy minute hits them all.
func (r *results) collect(ctx context.Context) error {
	for repeat := range r.Repeat {
		for i := range r.Subjects {
			s := &r.Subjects[i]
			run, err := runOnce(ctx, s.path, contract.Options{Workload: r.Workload, Seconds: r.Seconds}, r.WholeCore)
			if err != nil {
				return fmt.Errorf("%s: %w", s.Name, err)
			}
			fmt.Fprintf(os.Stderr, "%s %d/%d: %.3f cores, holds %t\n", s.Name, repeat+1, r.Repeat, run.Cores, run.Holds)
			s.Runs = append(s.Runs, run)
		}
	}
	return nil
}

func resolve(name string) (string, error) {
	if slices.Contains(builtIn, name) {
		name = filepath.Join(os.Getenv("TICKHOLD_PEERS"), "subjects", name)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}
