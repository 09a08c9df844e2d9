//go:build linux

package main

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

const ticksPerSecond = 100 // USER_HZ, the unit of times in /proc

// usage is what some processes have used so far.
type usage struct {
	cpuSeconds float64
	rssBytes   int
}

// processes is a snapshot of /proc.
type processes struct {
	byPID    map[int]usage
	children map[int][]int
}

func readProcesses() processes {
	all := processes{map[int]usage{}, map[int][]int{}}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue // it has just exited
		}
		// Fields are numbered as in proc_pid_stat(5); the second may hold spaces.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		field := func(number int) int {
			value, _ := strconv.Atoi(fields[number-3])
			return value
		}
		ticks := field(14) + field(15) + field(16) + field(17) // user and system, own and of reaped children
		all.byPID[pid] = usage{float64(ticks) / ticksPerSecond, field(24) * os.Getpagesize()}
		all.children[field(4)] = append(all.children[field(4)], pid)
	}
	return all
}

// tree sums a process and all its descendants.
func (p processes) tree(pid int) usage {
	sum := p.byPID[pid]
	for _, child := range p.children[pid] {
		u := p.tree(child)
		sum.cpuSeconds += u.cpuSeconds
		sum.rssBytes += u.rssBytes
	}
	return sum
}
