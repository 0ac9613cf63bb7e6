package git_test

import (
	"flag"
	"testing"

	"ah/internal/infra/git"
)

var benchRepo = flag.String("repo", ".", "the repository whose HEAD the benchmarks read")

// BenchmarkRead compares the readers on a few blobs and on all, each from a cold start.
func BenchmarkRead(b *testing.B) {
	ctx, r := b.Context(), open(b, *benchRepo)
	head := must(r.Resolve(ctx, "HEAD"))
	var all []git.OID
	for _, f := range must(r.Walk(ctx, head, "", nil)) {
		all = append(all, f.ID)
	}
	for size, ids := range map[string][]git.OID{"few": all[:min(len(all), 20)], "all": all} {
		for name := range r.Readers() {
			b.Run(size+"/"+name, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					r := open(b, *benchRepo)
					must(r.Resolve(ctx, "HEAD")) // every command has cat-file running for this
					b.StartTimer()
					read := r.Readers()[name]
					for _, id := range ids {
						_, _, err := read(ctx, id, git.NoLimit)
						check(err)
					}
				}
			})
		}
		b.Run(size+"/ReadBlobs", func(b *testing.B) {
			for b.Loop() {
				check(r.ReadBlobs(ctx, ids, 1<<30, func(int, string, error) {}))
			}
		})
	}
}

// BenchmarkOpen is the cost that every command pays.
func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		r := must(git.Open(b.Context(), *benchRepo))
		must(r.Head(b.Context()))
		check(r.Close())
	}
}
