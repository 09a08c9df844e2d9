package trim

import (
	"runtime"
	"testing"
)

func TestMemoryIsGivenBackOnceABurstIsOverAndThenLeftAlone(t *testing.T) {
	const burst = 64 << 20
	var trimmer Trimmer
	collections := func() uint32 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		trimmer.Step(0)
		runtime.ReadMemStats(&after)
		return after.NumForcedGC - before.NumForcedGC
	}
	garbage := make([]byte, burst)
	runtime.KeepAlive(garbage)
	runtime.GC()
	if _, held, live := heapFigures(); collections() != 0 {
		t.Fatalf("trimmed during the burst, with %d bytes held and %d live", held, live)
	}
	collections()
	if _, held, live := heapFigures(); held > live+burst/2 {
		t.Fatalf("%d bytes are held for %d live", held, live)
	}
	if collections() != 0 {
		t.Fatal("trimmed again with nothing to gain")
	}
}
