//go:build linux

// Command floor is the subject that does the workload's socket work and nothing else.
package main

import (
	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/internal/floors"
)

func main() { contract.Main(serve, floors.Load) }
