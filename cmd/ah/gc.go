package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferCollection delays the first garbage collection until the heap is large.
// Most runs end before that, and reading specs produces little garbage.
func deferCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(128<<20)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
