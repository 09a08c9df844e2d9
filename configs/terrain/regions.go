package terrain

// regions says which free cells are connected. It labels runs and not cells, so
// a large open map costs a few bytes a row.
type regions struct {
	runs     []run
	rowStart []int32 // row y is runs[rowStart[y]:rowStart[y+1]]
}

// run is the free cells of one row from left up to, but not including, right.
type run struct{ left, right, region int32 }

// findRegions joins runs that share an edge. Diagonal steps cut no corners, so
// they connect nothing more.
func findRegions(p *plane, width, height int) regions {
	r := regions{rowStart: make([]int32, height+1)}
	for y := range height {
		for x := 0; x < width; x++ {
			left := x
			for !p.blocked(x, y) {
				x++
			}
			if x > left {
				r.runs = append(r.runs, run{int32(left), int32(x), int32(len(r.runs))})
			}
		}
		r.rowStart[y+1] = int32(len(r.runs))
		if y > 0 {
			r.joinWithRowAbove(y)
		}
	}
	for i := range r.runs {
		r.runs[i].region = r.root(int32(i))
	}
	return r
}

func (r *regions) joinWithRowAbove(y int) {
	upper, lower := r.rowStart[y-1], r.rowStart[y]
	for upper < r.rowStart[y] && lower < r.rowStart[y+1] {
		a, b := r.runs[upper], r.runs[lower]
		if a.left < b.right && b.left < a.right {
			i, j := r.root(upper), r.root(lower)
			r.runs[max(i, j)].region = min(i, j)
		}
		if a.right < b.right {
			upper++
		} else {
			lower++
		}
	}
}

func (r *regions) root(i int32) int32 {
	for r.runs[i].region != i {
		r.runs[i].region = r.runs[r.runs[i].region].region
		i = r.runs[i].region
	}
	return i
}

// find returns the first run of row y that ends after x, or the end of the row.
func (r *regions) find(x, y int) int32 {
	low, high := r.rowStart[y], r.rowStart[y+1]
	for low < high {
		if middle := (low + high) / 2; int(r.runs[middle].right) <= x {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// connected takes two free cells.
func (r *regions) connected(a, b cell) bool {
	return r.runs[r.find(a.x, a.y)].region == r.runs[r.find(b.x, b.y)].region
}

// freeBeside returns the last free column of an earlier run and the first free
// column from x on, in row y. Where there is none it gives -1.
func (r *regions) freeBeside(x, y int) [2]int {
	columns := [2]int{-1, -1}
	i := r.find(x, y)
	if i > r.rowStart[y] {
		columns[0] = int(r.runs[i-1].right) - 1
	}
	if i < r.rowStart[y+1] {
		columns[1] = max(x, int(r.runs[i].left))
	}
	return columns
}
