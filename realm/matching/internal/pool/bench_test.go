package pool

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// BenchmarkMatch is one party of five queueing and being matched, while many of 60 levels wait for a tank.
func BenchmarkMatch(b *testing.B) {
	for _, waiting := range []int{1000, 10000, 100000} {
		b.Run(fmt.Sprint(waiting), func(b *testing.B) {
			p, random := New[int](Shape{1, 1, 3}, 5), rand.New(rand.NewPCG(1, 2))
			for i := range waiting {
				p.Add(&Ticket[int]{Level: random.IntN(60), Shape: []Shape{{0, 1, 0}, {0, 0, 1}, {0, 0, 1}, {0, 0, 2}}[i%4]})
			}
			for b.Loop() {
				tank := &Ticket[int]{Level: 5 + random.IntN(50), Shape: Shape{1, 0, 0}}
				p.Add(tank)
				party := p.Match(tank)
				if party == nil {
					b.Fatal("a tank found no party")
				}
				for _, t := range party[:len(party)-1] {
					p.Add(t)
					p.Match(t)
				}
			}
		})
	}
}
