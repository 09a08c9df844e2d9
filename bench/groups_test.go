package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/lineups"
	"github.com/tickhold/tickhold/realm/groups"
	"github.com/tickhold/tickhold/realm/matching"
	"github.com/tickhold/tickhold/realm/matching/matchingapi"
	"github.com/tickhold/tickhold/testkit"
)

// BenchmarkGroupedTick is BenchmarkTick with every player in a group of five.
func BenchmarkGroupedTick(b *testing.B) {
	s := newScene(b, 1000, 0, "", tickhold.BuiltIn())
	for i := 0; i < len(s.players); i += 5 {
		var merge lineups.Merge
		for _, p := range s.players[i : i+5] {
			merge.Parties = append(merge.Parties, []string{p.Character})
		}
		if _, err := testkit.Ask[lineups.Merged](s.Realm, merge); err != nil {
			b.Fatal(err)
		}
	}
	measure(b, s.step, &s.total, wholeTick)
}

// BenchmarkQueue is one player leaving the queue and joining it again, from its socket to
// its socket and with the map ticks in between, while the others wait for a tank.
func BenchmarkQueue(b *testing.B) {
	const batch = 1000
	for _, waiting := range []int{batch, sized(3, 10) * batch} {
		b.Run(fmt.Sprint("waiting=", waiting), func(b *testing.B) {
			r := testkit.New(b, testkit.Options{
				Config: "[worlds.vale]\nmax_players = 100\nmax_copies = 1000", Edit: testkit.Flat(16),
				Features: testkit.Spine().Without("replication", "creatures").With(
					tickhold.Feature{Name: "groups", Realm: groups.Install}, tickhold.Feature{Name: "matching", Realm: matching.Install}),
			})
			join := matchingapi.QueueJoin{World: "barrow", Role: matchingapi.Damage}
			var players []*testkit.Player
			for i := range waiting {
				p := r.Join(fmt.Sprint("Waiter", i))
				testkit.Must[matchingapi.QueueDone](p, join)
				players = append(players, p)
			}
			for i := 0; b.Loop(); i++ {
				p := players[i%waiting]
				p.Send(matchingapi.QueueLeave{})
				p.Send(join)
				// In batches, so that the upkeep of so many sessions is not most of what is timed.
				if i%batch == batch-1 {
					r.Advance(time.Second)
				}
			}
			r.Advance(time.Second)
			for _, p := range players {
				if refused := testkit.Take[wire.Refused](p); len(refused) > 0 {
					b.Fatal(refused[0])
				}
			}
		})
	}
}
