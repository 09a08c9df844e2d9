package simulation

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
)

// Main is the simulate command for a game's options. It returns the exit status: 1 if a seed failed, and 2 for bad options.
func Main(options Options, args []string, stdout, stderr io.Writer) (status int) {
	flags := flag.NewFlagSet("simulate", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Uint64Var(&options.Seed, "seed", 1, "the first seed")
	flags.IntVar(&options.Runs, "runs", 1, "how many consecutive seeds to run")
	flags.IntVar(&options.Steps, "steps", 60, "how many of its last steps a failure lists")
	flags.BoolVar(&options.FailFast, "fail-fast", false, "stop at the first seed that fails")
	asJSON := flags.Bool("json", false, "print the report as JSON")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() > 0 || options.Runs < 1 || options.Steps < 1 {
		fmt.Fprintln(stderr, "simulate takes only flags, and --runs and --steps must be at least 1")
		return 2
	}
	// A run keeps little and throws much away.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	options.OnFailure = func(f Failure) { fmt.Fprintf(stderr, "%v\nrun it again with --seed %d\n\n", f, f.Seed) }
	report, err := Run(options)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 2
	}
	if *asJSON {
		data, _ := json.MarshalIndent(report, "", "  ") // strings and numbers always encode
		fmt.Fprintf(stdout, "%s\n", data)
	} else {
		fmt.Fprintf(stdout, "%d runs from seed %d, %d steps, %d failures\ntrace_hash %s\n", report.Runs, report.Seed, report.Steps, report.Failures, report.TraceHash)
		fmt.Fprintf(stdout, "faults: %s\nprotocols: %s\nchecks: %s\n", list(report.Faults), list(report.Protocols), list(report.Checks))
	}
	return min(report.Failures, 1)
}

func list(counts map[string]int) string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, fmt.Sprint(name, " ", counts[name]))
	}
	return strings.Join(entries, ", ")
}
