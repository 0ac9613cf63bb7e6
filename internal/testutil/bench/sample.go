package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A sample is one run of a whole process.
type sample struct {
	took time.Duration
	peak int64 // the largest resident size of it or of any one child, in bytes
}

// minDuration is the minimum time spent on a pair, so that fast commands get many runs.
const minDuration = 3 * time.Second

const readEveryBlob = "git ls-tree -r --object-only main | git cat-file --batch >/dev/null"

// pair times the floor and the check alternately, so that both run under the same
// load, and returns their medians. It calls prepare before each check.
func (b *bench) pair(ctx context.Context, dir string, prepare func() error) (floor, check sample, err error) {
	var floors, checks []sample
	for start := time.Now(); len(checks) < b.runs || time.Since(start) < minDuration; {
		if floor, _, err = run(ctx, dir, "sh", "-c", readEveryBlob); err != nil {
			return floor, check, err
		}
		if err := prepare(); err != nil {
			return floor, check, err
		}
		// The check must run in full: timing an early failure would measure nothing.
		check, out, _ := run(ctx, dir, b.binary, "merge", "check", "feature", "--json")
		if !strings.Contains(out, `"verdict":"needs_`) {
			return floor, check, fmt.Errorf("the check did not ask for its repair: %.500s", out)
		}
		floors, checks = append(floors, floor), append(checks, check)
	}
	return median(floors), median(checks), nil
}

func run(ctx context.Context, dir, name string, args ...string) (sample, string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	start := time.Now()
	out, err := cmd.Output()
	return sample{time.Since(start), peakMemory(cmd.ProcessState)}, string(out), err
}

// median returns the median time, with the highest peak.
func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.took, b.took) })
	mid := samples[len(samples)/2]
	for _, s := range samples {
		mid.peak = max(mid.peak, s.peak)
	}
	return mid
}
