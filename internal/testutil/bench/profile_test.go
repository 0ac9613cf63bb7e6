package main

import (
	"fmt"
	"testing"

	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/testutil/synth"
	"ah/merge"
)

// BenchmarkCheck runs the measured checks in process, where they can be profiled.
func BenchmarkCheck(b *testing.B) {
	for _, opts := range []synth.Options{{Specs: 100}, {Specs: 10_000}, {Specs: 100, Records: true}, {Specs: 10_000, Records: true}, {Specs: 100, Records: true, Others: 100_000}} {
		b.Run(fmt.Sprintf("specs=%d,records=%t,others=%d", opts.Specs, opts.Records, opts.Others), func(b *testing.B) {
			built, err := synth.Build(b.Context(), b.TempDir(), opts)
			if err != nil {
				b.Fatal(err)
			}
			for _, cold := range []bool{true, false} {
				b.Run(map[bool]string{true: "cold", false: "warm"}[cold], func(b *testing.B) {
					checkOnce(b, built.Dir, cold)
					b.ReportAllocs()
					for b.Loop() {
						checkOnce(b, built.Dir, cold)
					}
				})
			}
		})
	}
}

func checkOnce(b *testing.B, dir string, cold bool) {
	repo, err := git.Open(b.Context(), dir)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = repo.Close() }()
	res, err := check.New(b.Context(), repo, load.Options{NoCache: cold}).Check(check.Request{Theirs: "feature"})
	if err != nil || res.Verdict != merge.NeedsReview && res.Verdict != merge.NeedsApply {
		b.Fatalf("the check did not ask for its repair: %v", err)
	}
}
