package configs

import "fmt"

// Index returns the place of each entry of a list by its name, and records a
// fault for a name that is used twice. Path is the list's dotted path in doc.
func Index[T any](doc *Document, path string, list []T, nameOf func(T) string) map[string]int {
	places := make(map[string]int, len(list))
	for i, entry := range list {
		name := nameOf(entry)
		if _, taken := places[name]; taken {
			doc.Faultf(fmt.Sprintf("%s.%d.name", path, i), "the name %q is used twice", name)
			continue
		}
		places[name] = i
	}
	return places
}

// WithDefaults returns a struct as an empty table would fill it.
func WithDefaults[T any]() *T {
	value := new(T)
	setDefaults(target(value))
	return value
}
