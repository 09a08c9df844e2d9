package bench

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/housing/housingapi"
	"github.com/tickhold/tickhold/systems/inventory"
	"github.com/tickhold/tickhold/testkit"
)

// BenchmarkMoveDecorOnAFullPlot times the whole realm from the request to the stored change and its showing.
func BenchmarkMoveDecorOnAFullPlot(b *testing.B) {
	const pieces = 100
	r := testkit.New(b, testkit.Options{})
	ada := r.Join("Ada")
	ada.OnMap(func(m *ecs.Map, p *ecs.Player) {
		if err := ecs.Find[inventory.Inventory](r.Rules()).Make(m, p, save.Amount{Of: "stool", Count: pieces}); err != nil {
			b.Error(err)
		}
	})
	ada.Send(housingapi.PlotVisit{})
	r.Until("the arrival", func() bool { return ada.World.World == "homestead" && ada.Placed })
	ada.Ready()
	for range pieces {
		testkit.Must[housingapi.DecorPlaced](ada, housingapi.DecorPlace{Item: "stool", Anywhere: true})
		r.Advance(100 * time.Millisecond)
	}
	for i := 0; b.Loop(); i++ {
		testkit.Must[housingapi.HomeDone](ada, housingapi.DecorMove{Piece: 1, X: 18.5 + float32(i%2), Y: 19.5})
		r.Advance(100 * time.Millisecond)
		ada.Forget()
	}
}
