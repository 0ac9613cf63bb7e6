// Package parallel spreads jobs that cannot fail over the cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Workers returns how many workers [Each] uses for n jobs.
func Workers(n int) int { return min(n, runtime.GOMAXPROCS(0)) }

// Each calls job for each i below n, and waits. A worker does one job at a time. If a
// job panics, so does Each, where its caller can recover.
func Each(n int, job func(worker, i int)) {
	var next atomic.Int64
	var panicked atomic.Value
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(worker, i)
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < Workers(n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(cause)
	}
}
