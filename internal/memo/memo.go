// Package memo does work once for a slice that many holders share.
package memo

// BySlice keeps results by the memory of a slice, which must not change meanwhile. The zero value is ready.
type BySlice[T, R any] struct{ results map[span[T]]R }

type span[T any] struct {
	first  *T
	length int
}

// Get returns what compute gave for this very slice, and calls it the first time.
func (m *BySlice[T, R]) Get(list []T, compute func([]T) R) R {
	if len(list) == 0 {
		return compute(list)
	}
	key := span[T]{&list[0], len(list)}
	result, known := m.results[key]
	if known {
		return result
	}
	if m.results == nil {
		m.results = map[span[T]]R{}
	}
	m.results[key] = compute(list)
	return m.results[key]
}
