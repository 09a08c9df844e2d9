//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// child is a process pinned to one core, leading a process group of its own.
type child struct {
	pid    int
	core   int
	exited chan struct{}
}

// pickCores returns the first and last cores that this process may use.
func pickCores() (load, server int, err error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return 0, 0, err
	}
	var cores []int
	for core := 0; len(cores) < allowed.Count(); core++ {
		if allowed.IsSet(core) {
			cores = append(cores, core)
		}
	}
	if len(cores) < 2 {
		return 0, 0, errors.New("need two cores: one for the server and one for the load")
	}
	return cores[0], cores[len(cores)-1], nil
}

func start(core int, stdout *os.File, path string, args []string) (*child, error) {
	cmd := exec.Command("taskset", append([]string{"-c", strconv.Itoa(core), path}, args...)...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	cmd.Stdout, cmd.Stderr = stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &child{pid: cmd.Process.Pid, core: core, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(c.exited)
	}()
	return c, nil
}

// stop asks the child's group to end, then kills whatever is left of it.
func (c *child) stop() {
	_ = syscall.Kill(-c.pid, syscall.SIGTERM)
	select {
	case <-c.exited:
	case <-time.After(5 * time.Second):
	}
	_ = syscall.Kill(-c.pid, syscall.SIGKILL)
	<-c.exited
}
