package leaderboards

import "slices"

// maxBlock balances moving places within a block against counting the blocks before it.
const maxBlock = 512

// table ranks one season's entries: by score, then by who reached it first, then by id.
// An entry must not change while it is in one.
type table struct {
	lowerIsBetter bool
	blocks        []block // in order; none is empty
	lasts         []place // the worst of each block, side by side, which keeps a search in the cache
	count         int
	byAccount     map[string]*entry
}

func newTable(lowerIsBetter bool) *table {
	return &table{lowerIsBetter: lowerIsBetter, byAccount: map[string]*entry{}}
}

func (t *table) placeOf(e *entry) place {
	if t.lowerIsBetter {
		return place{e.Score, e.At, e}
	}
	return place{-e.Score, e.At, e}
}

// blockOf returns where a place is, or belongs. The table has a block.
func (t *table) blockOf(p place) int { return min(firstNotBefore(t.lasts, p), len(t.blocks)-1) }

// locate finds a place that is in the table, and leaves its block in order.
func (t *table) locate(p place) (b, i int) {
	b = t.blockOf(p)
	return b, firstNotBefore(t.blocks[b].inOrder(), p)
}

func (t *table) add(e *entry) {
	e.sibling, t.byAccount[e.Account] = t.byAccount[e.Account], e
	t.insert(t.placeOf(e))
}

func (t *table) insert(p place) {
	t.count++
	if len(t.blocks) == 0 {
		t.blocks, t.lasts = []block{{}}, []place{p}
	}
	b := t.blockOf(p)
	t.blocks[b].places = append(t.blocks[b].places, p)
	if t.lasts[b].compare(p) < 0 {
		t.lasts[b] = p
	}
	if len(t.blocks[b].places) == maxBlock {
		t.split(b)
	}
}

func (t *table) split(b int) {
	places := t.blocks[b].inOrder()
	t.blocks[b] = sortedBlock(slices.Clone(places[maxBlock/2:]))
	t.blocks = slices.Insert(t.blocks, b, sortedBlock(slices.Clone(places[:maxBlock/2])))
	t.lasts = slices.Insert(t.lasts, b, places[maxBlock/2-1])
}

func (t *table) remove(e *entry) {
	t.unlink(e)
	t.count--
	b, i := t.locate(t.placeOf(e))
	places := slices.Delete(t.blocks[b].places, i, i+1)
	// Sums rise together, and would leave a trail of nearly empty blocks.
	if b+1 < len(t.blocks) && len(places)+len(t.blocks[b+1].places) < maxBlock/2 {
		places = append(places, t.blocks[b+1].inOrder()...)
		t.dropBlock(b + 1)
	}
	if len(places) > 0 {
		t.blocks[b], t.lasts[b] = sortedBlock(places), places[len(places)-1]
	} else {
		t.dropBlock(b)
	}
}

func (t *table) dropBlock(b int) {
	t.blocks, t.lasts = slices.Delete(t.blocks, b, b+1), slices.Delete(t.lasts, b, b+1)
}

func (t *table) unlink(e *entry) {
	first := t.byAccount[e.Account]
	switch {
	case first != e:
		for first.sibling != e {
			first = first.sibling
		}
		first.sibling = e.sibling
	case e.sibling != nil:
		t.byAccount[e.Account] = e.sibling
	default:
		delete(t.byAccount, e.Account)
	}
}

// index returns how many entries are ahead of one that is in the table.
func (t *table) index(e *entry) int {
	b, ahead := t.locate(t.placeOf(e))
	for _, block := range t.blocks[:b] {
		ahead += len(block.places)
	}
	return ahead
}

// between returns the entries from the index start up to end.
func (t *table) between(start, end int) []*entry {
	entries := make([]*entry, 0, end-start)
	for b := 0; b < len(t.blocks) && end > 0; b++ {
		size := len(t.blocks[b].places)
		for i := max(start, 0); i < min(end, size); i++ {
			entries = append(entries, t.blocks[b].inOrder()[i].entry)
		}
		start, end = start-size, end-size
	}
	return entries
}

// ofAccounts returns the entries of the accounts' characters.
func (t *table) ofAccounts(accounts []string) (entries []*entry) {
	for _, account := range accounts {
		for e := t.byAccount[account]; e != nil; e = e.sibling {
			entries = append(entries, e)
		}
	}
	return entries
}

// inOrder sorts some of the table's entries, and leaves out repeats.
func (t *table) inOrder(entries []*entry) []*entry {
	slices.SortFunc(entries, func(a, b *entry) int { return t.placeOf(a).compare(t.placeOf(b)) })
	return slices.Compact(entries)
}
