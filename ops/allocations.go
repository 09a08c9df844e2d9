package ops

import (
	"math"
	"reflect"
	"runtime"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tickhold/tickhold/ecs"
)

// The profile keeps only a stack's 32 innermost frames, so the call of a rule marks a tick as well as its root does.
var (
	mapMethods = reflect.TypeFor[ecs.Map]().PkgPath() + ".(*Map)."
	tickFrames = map[string]bool{mapMethods + "Step": true, mapMethods + "run": true}
)

// TickAllocations reads the heap profile, and returns how many objects the
// process's ticks have allocated, by the function that did it. The figures are
// estimates as of the last collection, unless runtime.MemProfileRate is 1 and exact is set.
func TickAllocations(exact bool) map[string]float64 {
	if exact {
		runtime.GC() // publishes the profile
	}
	var records []runtime.MemProfileRecord
	count, complete := runtime.MemProfile(nil, true)
	for ; !complete; count, complete = runtime.MemProfile(records, true) {
		records = make([]runtime.MemProfileRecord, count+64)
	}
	sites := map[string]float64{}
	for _, record := range records[:count] {
		if site := tickSite(record.Stack()); site != "" && record.AllocObjects > 0 {
			sites[site] += unsample(record)
		}
	}
	return sites
}

func tickSite(stack []uintptr) (site string) {
	frames := runtime.CallersFrames(stack)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if site == "" && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			site = frame.Function
		}
		if tickFrames[frame.Function] {
			return site
		}
	}
	return ""
}

// unsample undoes the profile's sampling, which is by bytes.
func unsample(record runtime.MemProfileRecord) float64 {
	objects, rate := float64(record.AllocObjects), float64(runtime.MemProfileRate)
	if rate <= 1 {
		return objects
	}
	return objects / (1 - math.Exp(-float64(record.AllocBytes)/objects/rate))
}

type allocationCollector struct{ exact bool }

var allocationsDesc = prometheus.NewDesc(namespace+"_tick_allocations_total",
	"Objects allocated inside ticks, from the heap profile, by function.", []string{"function"}, nil)

func (allocationCollector) Describe(to chan<- *prometheus.Desc) { to <- allocationsDesc }

func (c allocationCollector) Collect(to chan<- prometheus.Metric) {
	for function, count := range TickAllocations(c.exact) {
		to <- prometheus.MustNewConstMetric(allocationsDesc, prometheus.CounterValue, count, function)
	}
}
