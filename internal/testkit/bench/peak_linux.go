package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// resetPeak forgets this process's peak of memory, which Linux hands on to a child.
// If it fails, small figures come out too high.
func resetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakBytes(s *os.ProcessState) int64 { return s.SysUsage().(*syscall.Rusage).Maxrss << 10 }
