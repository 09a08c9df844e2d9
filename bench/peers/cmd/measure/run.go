//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

const (
	setupTimeout  = 5 * time.Minute // for a first-use install, connecting and warming up
	reportTimeout = 30 * time.Second
)

// run is one measurement of one subject.
type run struct {
	Holds                bool     `json:"holds"`
	Cores                float64  `json:"cores"`
	CPUUSPerClientUpdate float64  `json:"cpu_us_per_client_update"`
	WholeCoreUS          *float64 `json:"whole_core_us_per_client_update"`
	RSSMB                float64  `json:"rss_mb"`
	BytesPerUpdate       *float64 `json:"bytes_per_update"`
	LoadCores            float64  `json:"load_cores"`
	contract.Report
}

func runOnce(ctx context.Context, path string, o contract.Options, wholeCore bool) (r run, err error) {
	loadCore, serverCore, err := pickCores()
	if err != nil {
		return r, err
	}
	o.Port, err = freePort()
	if err != nil {
		return r, err
	}
	setup, cancel := context.WithTimeoutCause(ctx, setupTimeout, errors.New("not measuring after "+setupTimeout.String()))
	defer cancel()
	server, err := start(serverCore, os.Stderr, path, o.Args("serve"))
	if err != nil {
		return r, err
	}
	defer server.stop()
	if err := awaitListener(setup, server, o.Address()); err != nil {
		return r, err
	}

	output, stdout, err := os.Pipe()
	if err != nil {
		return r, err
	}
	defer output.Close()
	load, err := start(loadCore, stdout, path, o.Args("load"))
	stdout.Close()
	if err != nil {
		return r, err
	}
	defer load.stop()
	lines := bufio.NewScanner(output)
	if _, err := awaitLine(setup, lines, contract.Measuring); err != nil {
		return r, err
	}
	var spin *spinner
	if wholeCore {
		spin, err = startSpinner(ctx, serverCore, o.Seconds)
		if err != nil {
			return r, err
		}
	}
	if err := r.watch(ctx, server, load, o.Seconds); err != nil {
		return r, err
	}
	if wholeCore {
		share, err := spin.taken()
		if err != nil {
			return r, err
		}
		r.WholeCoreUS = new(microsPerUpdate(share, o.Players))
	}
	ctx, cancel = context.WithTimeoutCause(ctx, reportTimeout, errors.New("no report "+reportTimeout.String()+" after the window"))
	defer cancel()
	line, err := awaitLine(ctx, lines, "{")
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal([]byte(line), &r.Report); err != nil {
		return r, fmt.Errorf("bad report %s: %w", line, err)
	}
	if r.Players != o.Players {
		return r, fmt.Errorf("the report has %d players, not %d", r.Players, o.Players)
	}
	r.Holds = r.Report.Holds()
	r.CPUUSPerClientUpdate = microsPerUpdate(r.Cores, o.Players)
	r.BytesPerUpdate = divide(r.BytesPerClientS, r.UpdatesPerClientS)
	return r, nil
}

func microsPerUpdate(cores float64, players int) float64 {
	return cores * 1e6 / float64(players*workload.Rate)
}

// watch reads /proc through the window, which has just opened. Only at the
// last reading may the load be gone.
func (r *run) watch(ctx context.Context, server, load *child, seconds int) error {
	const step = 250 * time.Millisecond
	unpin, err := pinThread(load.core) // or its own reading would count against the server
	if err != nil {
		return err
	}
	defer unpin()
	began, first := time.Now(), readProcesses()
	window := time.Duration(seconds) * time.Second
	for due := step; due <= window; due += step {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-server.exited:
			return errors.New("serve exited during the window")
		case <-time.After(time.Until(began.Add(due))):
		}
		elapsed, now := time.Since(began).Seconds(), readProcesses()
		cores := func(c *child) float64 {
			return (now.tree(c.pid).cpuSeconds - first.tree(c.pid).cpuSeconds) / elapsed
		}
		r.Cores = cores(server)
		r.RSSMB = max(r.RSSMB, float64(now.tree(server.pid).rssBytes)/(1<<20))
		if _, alive := now.byPID[load.pid]; alive {
			r.LoadCores = cores(load)
		} else if elapsed < (window - step/2).Seconds() {
			return errors.New("load exited before the end of the window")
		}
	}
	return nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

func awaitListener(ctx context.Context, server *child, address string) error {
	for {
		if conn, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			return conn.Close()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-server.exited:
			return errors.New("serve exited before it listened")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// awaitLine returns the load's next line that starts with prefix, and passes the others on to stderr.
func awaitLine(ctx context.Context, lines *bufio.Scanner, prefix string) (string, error) {
	found := make(chan bool, 1)
	go func() {
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), prefix) {
				found <- true
				return
			}
			fmt.Fprintln(os.Stderr, lines.Text())
		}
		found <- false
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case ok := <-found:
		if !ok {
			return "", fmt.Errorf("load ended without printing a line that starts with %q", prefix)
		}
		return lines.Text(), nil
	}
}
