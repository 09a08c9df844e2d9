package ecs

// Hook lets other rules change a value that a seam is about to use, such as an amount of damage.
type Hook[T any] struct {
	scratch State[[]*T]
	changes []func(*Map, *T)
}

// NewHook declares a hook, or returns the one that T already has. So a rule can
// add to a seam's hook whether or not that seam is installed.
func NewHook[T any](r *Rules) *Hook[T] {
	return Once(r, func() *Hook[T] { return &Hook[T]{scratch: NewState[[]*T](r, nil)} })
}

// Add adds a change. Changes run in the order that they were added.
func (h *Hook[T]) Add(change func(*Map, *T)) { h.changes = append(h.changes, change) }

// Run returns the value as the changes leave it.
func (h *Hook[T]) Run(m *Map, value T) T {
	if len(h.changes) == 0 {
		return value
	}
	// The changes get a reused copy: a pointer to value would move it to the heap.
	spare := h.scratch.Of(m)
	if len(*spare) == 0 {
		*spare = append(*spare, new(T))
	}
	last := len(*spare) - 1
	shared := (*spare)[last]
	*spare, *shared = (*spare)[:last], value
	for _, change := range h.changes {
		change(m, shared)
	}
	*spare = append(*spare, shared)
	return *shared
}
