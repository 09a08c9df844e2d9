package ecs

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSmallMapsShareTurnsAndManyMapsFillThemEvenly(t *testing.T) {
	for _, c := range []struct{ maps, players, turns, most int }{{250, 4, 1, 1000}, {8, 250, 2, 1000}, {10_000, 1, 40, 1024}, {200, 5000, 100, 2048}} {
		var r rota
		random := rand.New(rand.NewPCG(1, 2))
		open := make([]turn, c.maps)
		// The later rounds replace maps one by one, which must not pile them up.
		for i := range 3 * c.maps {
			r.leave(&open[i%c.maps])
			open[i%c.maps] = r.take(c.players, random)
		}
		used := slices.DeleteFunc(r.seats[:], func(seats int) bool { return seats == 0 })
		if len(used) != c.turns || slices.Max(used) != c.most {
			t.Errorf("%+v: the turns hold %v", c, used)
		}
	}
}
