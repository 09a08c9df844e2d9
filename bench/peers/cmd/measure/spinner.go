//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// spinner is a running cmd/spin.
type spinner struct {
	cmd    *exec.Cmd
	output bytes.Buffer
}

// startSpinner spins on a core for a little less than the window, so that it ends before the load does.
func startSpinner(ctx context.Context, core, seconds int) (*spinner, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	spin := filepath.Join(filepath.Dir(self), "spin")
	cmd := exec.CommandContext(ctx, "taskset", "-c", strconv.Itoa(core), spin, fmt.Sprint(float64(seconds)-0.2))
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1")
	s := &spinner{cmd: cmd}
	cmd.Stdout, cmd.Stderr = &s.output, os.Stderr
	return s, cmd.Start()
}

// taken waits for the share of the core that everything else took.
func (s *spinner) taken() (float64, error) {
	if err := s.cmd.Wait(); err != nil {
		return 0, fmt.Errorf("spin: %w", err)
	}
	return strconv.ParseFloat(strings.TrimSpace(s.output.String()), 64)
}

// pinThread keeps the calling goroutine on one core until unpin is called.
func pinThread(core int) (unpin func(), err error) {
	runtime.LockOSThread()
	var before, only unix.CPUSet
	if err := unix.SchedGetaffinity(0, &before); err != nil {
		return nil, err
	}
	only.Set(core)
	return func() {
		_ = unix.SchedSetaffinity(0, &before)
		runtime.UnlockOSThread()
	}, unix.SchedSetaffinity(0, &only)
}
