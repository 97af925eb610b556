package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// forgetPeak lowers this process's peak memory to what it needs now, since a child starts with its parent's peak.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it, peaks are only overstated
}

func peakMegabytes(p *os.ProcessState) float64 {
	return float64(p.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
