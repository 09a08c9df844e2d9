package terrain

import (
	"math"
	"sync"
)

// firstNodes is the room that a search starts with: enough for a creature's
// chase, so that a running map does not meet a cold one.
const firstNodes = 2048

// searches holds one search for each goroutine that has ever searched at the
// same moment. A sync.Pool would lose them at a collection and allocate in a tick.
var searches freeList

type freeList struct {
	mu   sync.Mutex
	idle []*search
}

func (l *freeList) take() *search {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.idle) - 1; last >= 0 {
		s := l.idle[last]
		l.idle = l.idle[:last]
		return s
	}
	return &search{
		turns: make([]cell, 0, firstNodes/8),
		frontier: frontier{
			nodes: make([]node, 0, firstNodes),
			open:  make([]entry, 0, firstNodes),
			slots: make([]int32, 2*firstNodes),
		},
	}
}

func (l *freeList) give(s *search) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idle = append(l.idle, s)
}

// frontier is the nodes that a search has reached. They are hashed by cell, so
// its memory follows the size of the search and not of the map.
type frontier struct {
	nodes       []node  // the first is the start
	slots       []int32 // open addressing: an index into nodes plus 1, or 0
	open        []entry // a binary heap
	nearest     int32   // the node closest to the goal
	nearestLeft int64
}

type node struct {
	cost         int64
	x, y         int32
	parent, slot int32
	expanded     bool
}

func (n *node) cell() cell { return cell{int(n.x), int(n.y)} }

type entry struct {
	total int64
	left  int32 // in whole cells; breaks ties towards the goal
	node  int32
}

func (e entry) before(other entry) bool {
	return e.total < other.total || (e.total == other.total && e.left < other.left)
}

func (f *frontier) reset() {
	for i := range f.nodes {
		f.slots[f.nodes[i].slot] = 0
	}
	f.nodes, f.open, f.nearest, f.nearestLeft = f.nodes[:0], f.open[:0], 0, math.MaxInt64
}

// reach queues c, unless a walk to it that is no longer is already known.
func (f *frontier) reach(c cell, parent int32, cost, left int64) {
	if 2*len(f.nodes) >= len(f.slots) {
		f.grow()
	}
	slot := f.slotOf(c)
	i := f.slots[slot] - 1
	switch {
	case i < 0:
		i = int32(len(f.nodes))
		f.slots[slot] = i + 1
		f.nodes = append(f.nodes, node{cost: cost, x: int32(c.x), y: int32(c.y), parent: parent, slot: slot})
	case cost < f.nodes[i].cost:
		n := &f.nodes[i]
		n.cost, n.parent, n.expanded = cost, parent, false
	default:
		return
	}
	if left < f.nearestLeft {
		f.nearest, f.nearestLeft = i, left
	}
	e := entry{cost + left, int32(left / straightCost), i}
	f.open = append(f.open, e)
	f.siftUp(len(f.open)-1, e)
}

func (f *frontier) slotOf(c cell) int32 {
	mask := int32(len(f.slots) - 1)
	slot := int32((uint64(c.x)<<20^uint64(c.y))*0x9E3779B97F4A7C15>>36) & mask
	for f.slots[slot] != 0 && f.nodes[f.slots[slot]-1].cell() != c {
		slot = (slot + 1) & mask
	}
	return slot
}

func (f *frontier) grow() {
	f.slots = make([]int32, 2*len(f.slots))
	for i := range f.nodes {
		n := &f.nodes[i]
		n.slot = f.slotOf(n.cell())
		f.slots[n.slot] = int32(i) + 1
	}
}

func (f *frontier) siftUp(hole int, e entry) {
	for hole > 0 && e.before(f.open[(hole-1)/2]) {
		f.open[hole] = f.open[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	f.open[hole] = e
}

// pop takes the most promising node. It is not fresh if a shorter walk to it came out earlier.
func (f *frontier) pop() (i int32, fresh bool) {
	i = f.open[0].node
	last := len(f.open) - 1
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		if child+1 < last && f.open[child+1].before(f.open[child]) {
			child++
		}
		f.open[hole], hole = f.open[child], child
	}
	f.siftUp(hole, f.open[last])
	f.open = f.open[:last]
	fresh, f.nodes[i].expanded = !f.nodes[i].expanded, true
	return i, fresh
}
