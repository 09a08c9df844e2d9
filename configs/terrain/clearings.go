package terrain

const (
	clearingBits = 3 // a square has 8 cells a side
	// clearingMargin is how many cells around a square must be free as well.
	clearingMargin = 4
	// shortStep is the longest step, along each axis, that stays a cell within that margin.
	shortStep = clearingMargin - 1
)

// clearings holds a bit for each square of a grid, set if there is no wall in it or near it.
// Most steps are in the open, and this is small enough to stay in the cache.
type clearings struct {
	words   []uint64
	columns int
}

func findClearings(rows *plane, width, height int) clearings {
	const side, reach = 1 << clearingBits, 1<<clearingBits + 2*clearingMargin
	c := clearings{columns: width>>clearingBits + 1}
	c.words = make([]uint64, c.columns*(height>>clearingBits+1)/64+1)
	for top := side - clearingMargin; top+reach <= height; top += side {
		for left := side - clearingMargin; left+reach <= width; left += side {
			if rows.squareFree(left, top, reach) {
				i := c.squareOf(cell{left + clearingMargin, top + clearingMargin})
				c.words[i>>6] |= 1 << (i & 63)
			}
		}
	}
	return c
}

func (c *clearings) squareOf(at cell) int { return at.y>>clearingBits*c.columns + at.x>>clearingBits }

// inTheOpen says whether a line is a short step from a clearing, and so meets no wall.
func (g *Grid) inTheOpen(from, to Point) bool {
	dx, dy := to.X-from.X, to.Y-from.Y
	x, y := float64(from.X)-float64(g.minX), float64(from.Y)-float64(g.minY)
	// Written so that NaN fails.
	if dx*dx <= shortStep*shortStep && dy*dy <= shortStep*shortStep && x >= 0 && x < float64(g.width) && y >= 0 && y < float64(g.height) {
		i := g.clearings.squareOf(cell{int(x), int(y)})
		return g.clearings.words[i>>6]>>(i&63)&1 != 0
	}
	return false
}
