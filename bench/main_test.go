package bench

import (
	"flag"
	"runtime"
	"testing"
)

var large = flag.Bool("large", false, "use the largest sizes, whose setting up takes minutes")

// sized chooses by the flag -large.
func sized[T any](usual, largest T) T {
	if *large {
		return largest
	}
	return usual
}

// onlyIfLarge is for a benchmark that has no quick size.
func onlyIfLarge(b *testing.B) {
	if !*large {
		b.Skip("it needs -large")
	}
}

// TestMain shortens the default -benchtime, to keep the whole suite quick. The flag still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "200ms"); err != nil {
		panic(err)
	}
	m.Run()
}

// countAllocations is for a benchmark that reports its own ns/op, so that B/op and allocs/op are about the same operation.
func countAllocations(b *testing.B) (report func(operations float64)) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	return func(operations float64) {
		runtime.ReadMemStats(&after)
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/operations, "B/op")
		b.ReportMetric(float64(after.Mallocs-before.Mallocs)/operations, "allocs/op")
	}
}
