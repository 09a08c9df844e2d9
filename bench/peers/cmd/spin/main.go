//go:build linux

// Command spin measures how much of its core goes to anything else.
//
// It runs at idle priority and reads the clock in a tight loop. Each jump of the
// clock is time that it was kept off the core, by a process or by an interrupt.
// Its argument is the window in seconds. It prints the share of the core that was taken.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// leastJump is far above one turn of the loop, and below any interrupt.
const leastJump = 400 * time.Nanosecond

func main() {
	seconds, err := strconv.ParseFloat(os.Args[len(os.Args)-1], 64)
	if err != nil {
		log.Fatal("usage: spin SECONDS")
	}
	runtime.LockOSThread()
	if err := unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_IDLE}, 0); err != nil {
		log.Fatal(err)
	}
	var last, taken time.Duration
	for began, window := time.Now(), time.Duration(seconds*float64(time.Second)); last < window; {
		now := time.Since(began)
		if now-last >= leastJump {
			taken += now - last
		}
		last = now
	}
	fmt.Println(taken.Seconds() / last.Seconds())
}
