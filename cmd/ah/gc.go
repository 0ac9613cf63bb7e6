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
	// The first collection is due when the heap reaches this percentage of 4 MiB. The
	// limit matters only if the cleanup is late, as it can be while all cores are busy.
	const firstAt, backstop = 3200, 512 << 20
	percent, limit := debug.SetGCPercent(firstAt), debug.SetMemoryLimit(backstop)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
