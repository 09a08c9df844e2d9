//go:build amd64 || arm64

package prefetch

// span loads the lines that hold size bytes from start.
func span(start, size uintptr)

// each loads the lines at count addresses.
//
//go:noescape
func each(addresses *uintptr, count int)
