package terrain

import "github.com/tickhold/tickhold/internal/gridwalk"

// Walkable says whether every cell that the line crosses is free. A line that
// goes exactly through a corner needs all four cells there.
func (g *Grid) Walkable(from, to Point) bool {
	if g.inTheOpen(from, to) {
		return true
	}
	at, fromFree := g.freeCell(from)
	end, toFree := g.freeCell(to)
	if !fromFree || !toFree {
		return false
	}
	return at == end || g.trace(from, to)
}

// Sight is Walkable: whatever blocks the way also blocks the view.
func (g *Grid) Sight(from, to Point) bool { return g.Walkable(from, to) }

func (g *Grid) trace(from, to Point) bool {
	line := gridwalk.NewLine(from.X, from.Y, to.X, to.Y)
	for !line.Ended() {
		corner := line.Step()
		x, y := line.X-g.minX, line.Y-g.minY
		if g.rows.blocked(x, y) || corner && (g.rows.blocked(x-1, y) || g.rows.blocked(x, y-line.StepY)) {
			return false
		}
	}
	return true
}
