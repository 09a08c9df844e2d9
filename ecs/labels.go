package ecs

import (
	"context"
	"runtime/pprof"
	"time"
)

// profileLabel is a context that holds nothing but a rule's labels for the profiler. Those of a world lie side by
// side, where contexts of their own would cost a small map's tick two cache misses for each rule.
type profileLabel struct{ set any }

func (l *profileLabel) Value(any) any             { return l.set }
func (*profileLabel) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*profileLabel) Done() <-chan struct{}       { return nil }
func (*profileLabel) Err() error                  { return nil }

// labelReader notes what pprof finds in a context, under a key that only it has.
type labelReader struct {
	context.Context
	found any
}

func (r *labelReader) Value(key any) any {
	r.found = r.Context.Value(key)
	return r.found
}

// profileLabels returns a world's labels, by site.
func profileLabels(world string, sites []string) []profileLabel {
	labels := make([]profileLabel, len(sites))
	for i, site := range sites {
		reader := &labelReader{Context: pprof.WithLabels(context.Background(), pprof.Labels("world", world, "system", site))}
		pprof.Label(reader, "world")
		labels[i].set = reader.found
	}
	return labels
}
