// Command simulate plays the demo realm from seeds, with faults, and checks its promises. See docs/guarantees.md.
package main

import (
	"os"

	"github.com/tickhold/tickhold/simulation"
)

func main() { os.Exit(simulation.Main(simulation.Options{}, os.Args[1:], os.Stdout, os.Stderr)) }
