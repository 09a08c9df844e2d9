//go:build linux

// Command subject is Tickhold as bench/peers measures it: the real server, and a load that speaks its protocol.
package main

import (
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/bench/peers/contract"
)

const (
	faction    = "walkers"
	namePrefix = "Walker"
)

func main() { contract.Main(serve, load) }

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
