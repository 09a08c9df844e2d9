package save

// Cell saves one typed section from a tick. It only copies; the queue encodes.
// Like staging, it belongs to the handle's holder. The copy is shallow, so T
// must not point to anything that changes.
type Cell[T comparable] struct {
	handle *Handle
	format Format[T]
	value  T
	spare  *frozen[T] // a list, under the queue's lock
}

// NewCell starts from the value that the record has.
func NewCell[T comparable](h *Handle, format Format[T], loaded T) *Cell[T] {
	c := &Cell[T]{handle: h, format: format, value: loaded}
	for range spareWrites {
		(&frozen[T]{cell: c}).recycle()
	}
	h.makeRoomFor(format.Name)
	return c
}

// NewUnsavedCell starts from a value that the record lacks, and stages it.
func NewUnsavedCell[T comparable](h *Handle, format Format[T], initial T) *Cell[T] {
	c := NewCell(h, format, initial)
	c.stage()
	return c
}

// Set stages a copy of the value if it differs from the last one.
func (c *Cell[T]) Set(value *T) (changed bool) {
	if *value == c.value {
		return false
	}
	c.value = *value
	c.stage()
	return true
}

func (c *Cell[T]) stage() {
	c.handle.staged.put(part{Section: Section{Name: c.format.Name}, cell: c})
}

func (c *Cell[T]) freeze() snapshot {
	f := c.spare
	if f == nil {
		return &frozen[T]{cell: c, value: c.value}
	}
	c.spare, f.value = f.next, c.value
	return f
}

// snapshot is a cell's value as it was at a save.
type snapshot interface {
	encode() (Section, error)
	recycle()
}

type frozen[T comparable] struct {
	cell  *Cell[T]
	value T
	next  *frozen[T]
}

func (f *frozen[T]) encode() (Section, error) { return f.cell.format.Encode(f.value) }

func (f *frozen[T]) recycle() { f.next, f.cell.spare = f.cell.spare, f }
