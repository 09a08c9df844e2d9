package cli_test

import (
	"context"
	"fmt"
	"os"
	"testing/fstest"

	"github.com/tickhold/tickhold/cmd/cli"
)

// A game's main function passes its Game to Main, which calls Run with the process's arguments.
func ExampleRun() {
	game := cli.Game{Name: "mygame", Files: fstest.MapFS{"tickhold.toml": {Data: []byte("[maps]\ntik = '20ms'")}}}
	fmt.Println("exit", cli.Run(context.Background(), game, []string{"check"}, os.Stdout, os.Stdout))
	// Output:
	// tickhold.toml:2: maps.tik: unknown key; did you mean tick?
	// exit 1
}
