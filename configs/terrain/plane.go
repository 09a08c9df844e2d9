package terrain

import "math/bits"

// plane holds one bit per cell, set where the cell is blocked. A blocked border
// one cell wide spares its readers every bounds check.
type plane struct {
	words  []uint64
	stride int // words per line
}

func newPlane(length, lines int) plane {
	p := plane{stride: (length + 2 + 63) / 64}
	p.words = make([]uint64, p.stride*(lines+2))
	for i := range p.words {
		p.words[i] = ^uint64(0)
	}
	return p
}

func (p *plane) clear(x, y int) {
	p.words[(y+1)*p.stride+(x+1)>>6] &^= 1 << ((x + 1) & 63)
}

func (p *plane) blocked(x, y int) bool {
	return p.words[(y+1)*p.stride+(x+1)>>6]>>((x+1)&63)&1 != 0
}

// squareFree says whether all the cells are free in a square of under 64 a side, which lies within the plane.
func (p *plane) squareFree(left, top, side int) bool {
	first, shift := (left+1)>>6, (left+1)&63
	for y := top; y < top+side; y++ {
		line := p.words[(y+1)*p.stride+first:]
		if (line[0]>>shift|line[1]<<(64-shift))&(1<<side-1) != 0 {
			return false
		}
	}
	return true
}

// diagonalOpen says whether a diagonal step from c lands on a free cell and cuts no corner.
func (p *plane) diagonalOpen(c cell, dx, dy int) bool {
	return !p.blocked(c.x+dx, c.y) && !p.blocked(c.x, c.y+dy) && !p.blocked(c.x+dx, c.y+dy)
}

// scan runs along line y from x in direction step, 64 cells at a time. It stops
// at the first cell that is blocked, or that is a turn: one where a wall beside
// the line has just ended.
func (p *plane) scan(x, y, step int) (stop int, turn bool) {
	line := (y + 1) * p.stride
	word, bit := (x+1)>>6, (x+1)&63
	var carryAbove, carryBelow uint64
	if step > 0 {
		for ahead := ^uint64(1) << bit; ; word, ahead = word+1, ^uint64(0) {
			above, here, below := p.words[line+word-p.stride], p.words[line+word], p.words[line+word+p.stride]
			stops := (here | (above<<1|carryAbove)&^above | (below<<1|carryBelow)&^below) & ahead
			if stops != 0 {
				bit = bits.TrailingZeros64(stops)
				return word<<6 + bit - 1, here>>bit&1 == 0
			}
			carryAbove, carryBelow = above>>63, below>>63
		}
	}
	for ahead := uint64(1)<<bit - 1; ; word, ahead = word-1, ^uint64(0) {
		above, here, below := p.words[line+word-p.stride], p.words[line+word], p.words[line+word+p.stride]
		stops := (here | (above>>1|carryAbove)&^above | (below>>1|carryBelow)&^below) & ahead
		if stops != 0 {
			bit = bits.Len64(stops) - 1
			return word<<6 + bit - 1, here>>bit&1 == 0
		}
		carryAbove, carryBelow = above<<63, below<<63
	}
}
