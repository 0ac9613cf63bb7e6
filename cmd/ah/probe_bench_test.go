package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"ah/internal/testutil/gittest"
	"ah/internal/testutil/synth"
)

// BenchmarkProbe times whole processes: a probe of 20 branches (190 pairs) over
// 1,000 specs, against 40 single checks of such a pair. The metric "checks" is how
// many of those take as long as the probe.
func BenchmarkProbe(b *testing.B) {
	const branches, checks = 20, 40
	binary := buildBinary(b)
	gittest.Isolate(b)
	repo, err := synth.Build(b.Context(), b.TempDir(), synth.Options{Specs: 1000, Branches: branches})
	if err != nil {
		b.Fatal(err)
	}
	var names []string
	for i := range branches {
		names = append(names, fmt.Sprint("topic", i))
	}
	for name, flags := range map[string][]string{"cold": {"--no-cache"}, "cached": nil} {
		b.Run(name, func(b *testing.B) {
			run := func(args ...string) time.Duration {
				cmd := exec.CommandContext(b.Context(), binary, append(args, flags...)...)
				cmd.Dir = repo.Dir
				start := time.Now()
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				return time.Since(start)
			}
			run("merge", "check", names[1], "--into", names[0])
			var single, probe time.Duration
			for b.Loop() {
				for i := range checks {
					single += run("merge", "check", names[(i+1)%branches], "--into", names[i%branches])
				}
				probe += run(append([]string{"merge", "probe"}, names...)...)
			}
			b.ReportMetric(float64(probe.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(checks*probe.Seconds()/single.Seconds(), "checks")
		})
	}
}

func buildBinary(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "ah.exe")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}
