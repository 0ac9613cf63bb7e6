package main

import (
	"os"
	"syscall"
)

func peakMemory(state *os.ProcessState) int64 {
	if state == nil {
		return 0
	}
	return state.SysUsage().(*syscall.Rusage).Maxrss * 1024
}
