package testkit

import "fmt"

// Standalone is the [T] for code that has no test, such as an Example. A failure panics.
// Nothing checks the log at the end, so read [Realm.Logs] for recovered panics.
type Standalone struct{}

// Helper does nothing.
func (Standalone) Helper() {}

// Cleanup does nothing: a stepped realm holds only memory.
func (Standalone) Cleanup(func()) {}

// Errorf panics.
func (Standalone) Errorf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// Fatalf panics.
func (s Standalone) Fatalf(format string, args ...any) { s.Errorf(format, args...) }
