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
	cpu  time.Duration // user and system time, with that of its children
	peak int64         // the largest resident size of it or of any one child, in bytes
}

// minDuration is the minimum time spent on a pair, so that fast commands get many runs.
const minDuration = 3 * time.Second

const readEveryBlob = "git ls-tree -r --object-only main | git cat-file --batch >/dev/null"

// alternate takes samples of a yardstick and of ah in turn, so that both run under the
// same load, and returns their medians.
func (b *bench) alternate(yardstick, ah func() (sample, error)) (sample, sample, error) {
	var samples [2][]sample
	for start := time.Now(); len(samples[1]) < b.runs || time.Since(start) < minDuration; {
		for i, take := range []func() (sample, error){yardstick, ah} {
			s, err := take()
			if err != nil {
				return s, s, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	return median(samples[0]), median(samples[1]), nil
}

// pair times the floor and the check of the branch feature. It calls prepare before each check.
func (b *bench) pair(ctx context.Context, dir string, prepare func() error) (floor, check sample, err error) {
	return b.alternate(func() (sample, error) {
		floor, _, err := run(ctx, dir, "sh", "-c", readEveryBlob)
		return floor, err
	}, func() (sample, error) {
		if err := prepare(); err != nil {
			return sample{}, err
		}
		// The check must run in full: timing an early failure would measure nothing.
		check, out, _ := run(ctx, dir, b.binary, "merge", "check", "feature", "--json")
		verdict := answerIn(out).Verdict
		if lacksRepair := b.given == "" && !strings.HasPrefix(verdict, "needs_"); lacksRepair || verdict == "" {
			return check, fmt.Errorf("the check did not reach the expected verdict: %.500s", out)
		}
		return check, nil
	})
}

func run(ctx context.Context, dir, name string, args ...string) (sample, string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	start := time.Now()
	out, err := cmd.Output()
	s := sample{took: time.Since(start), peak: peakMemory(cmd.ProcessState)}
	if state := cmd.ProcessState; state != nil {
		s.cpu = state.UserTime() + state.SystemTime()
	}
	return s, string(out), err
}

// median returns the median of each time, with the highest peak.
func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.took, b.took) })
	mid := samples[len(samples)/2]
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.cpu, b.cpu) })
	mid.cpu = samples[len(samples)/2].cpu
	for _, s := range samples {
		mid.peak = max(mid.peak, s.peak)
	}
	return mid
}
