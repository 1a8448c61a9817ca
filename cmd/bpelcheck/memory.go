package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastGarbage is how much may always gather before a garbage collection.
	// Most checks end before that, and so never pay for one.
	leastGarbage = 64 << 20
	// maxGarbage is how much may gather between two collections, unless that is
	// less than leastPercent of what is in use.
	maxGarbage   = 200 << 20
	leastPercent = 25
)

// ballast counts as in use, and is never touched, so it takes up no memory.
var ballast []byte

// tuneMemory collects late while the heap is small and early once it is large,
// unless the user has tuned the collector.
func tuneMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const usualFirst = 4 << 20 // the runtime's, at 100 percent
	debug.SetGCPercent(100 * 2 * leastGarbage / usualFirst)
	ballast = make([]byte, leastGarbage)
	retuneAfterCollection()
}

func retuneAfterCollection() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		runtime.KeepAlive(ballast)
		debug.SetGCPercent(int(max(leastPercent, 100*maxGarbage/max(live[0].Value.Uint64(), maxGarbage))))
		retuneAfterCollection()
	}, struct{}{})
}
