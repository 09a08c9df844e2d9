// Command tickhold runs, checks and load-tests a realm with the built-in rules.
package main

import "github.com/tickhold/tickhold/cmd/cli"

func main() { cli.Main(cli.Game{}) }
