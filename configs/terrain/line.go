package terrain

// Walkable says whether every cell that the line crosses is free. A line that
// goes exactly through a corner needs all four cells there.
func (g *Grid) Walkable(from, to Point) bool {
	// Always tracing in one direction makes the answer the same both ways.
	if to.X < from.X {
		from, to = to, from
	}
	at, fromFree := g.freeCell(from)
	end, toFree := g.freeCell(to)
	if !fromFree || !toFree {
		return false
	}
	return at == end || g.trace(from, to, at, end)
}

// Sight is Walkable: whatever blocks the way also blocks the view.
func (g *Grid) Sight(from, to Point) bool { return g.Walkable(from, to) }

// trace visits the cells of a line that does not run leftwards.
func (g *Grid) trace(from, to Point, at, end cell) bool {
	width, height := float64(to.X)-float64(from.X), float64(to.Y)-float64(from.Y)
	// How far each axis has to go from the line's start to its next cell border.
	borderX := float64(g.minX+at.x+1) - float64(from.X)
	borderY := float64(g.minY+at.y+1) - float64(from.Y)
	stepY := 1
	if height < 0 {
		stepY, height, borderY = -1, -height, float64(from.Y)-float64(g.minY+at.y)
	}
	for at != end {
		// Cross-multiplying finds the earlier border with no division to round.
		timeX, timeY := borderX*height, borderY*width
		switch {
		case at.y == end.y || (at.x != end.x && timeX < timeY):
			at.x++
			borderX++
		case at.x == end.x || timeY < timeX:
			at.y += stepY
			borderY++
		default:
			if !g.rows.diagonalOpen(at, 1, stepY) {
				return false
			}
			at = cell{at.x + 1, at.y + stepY}
			borderX++
			borderY++
		}
		if g.rows.blocked(at.x, at.y) {
			return false
		}
	}
	return true
}
