//go:build linux

// Command subject is Tickhold as bench/peers measures it: the real server, and a load that speaks its protocol.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/tickhold/tickhold/bench/peers/contract"
)

const (
	faction    = "walkers"
	namePrefix = "Walker"
)

func main() { contract.Main(serve, load) }

// usesDatagrams reads the choice of transport, which serve and load must share.
func usesDatagrams() (bool, error) {
	const name = "TICKHOLD_SUBJECT_TRANSPORT"
	switch transport := os.Getenv(name); transport {
	case "", "ws":
		return false, nil
	case "udp":
		return true, nil
	default:
		return false, fmt.Errorf("%s must be ws or udp, got %q", name, transport)
	}
}

// nameOf spells a player's number in letters, which is how the server learns it.
func nameOf(player int) string {
	return namePrefix + strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(player))
}

func playerOf(name string) (player int) {
	for _, letter := range strings.TrimPrefix(name, namePrefix) {
		player = 10*player + int(letter-'a')
	}
	return player
}
