package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"ah/internal/testutil/gittest"
)

// BenchmarkNext times whole processes of `ah next`, among 50 branches and among 500,
// in turn. The metric "ratio" is how many times as long the second takes.
func BenchmarkNext(b *testing.B) {
	const records, few, many, bound = 200, 50, 500, 12
	binary := buildBinary(b)
	dirs := map[int]string{few: repoWithBranches(b, records, few), many: repoWithBranches(b, records, many)}
	took := map[int]time.Duration{}
	for b.Loop() {
		for branches, dir := range dirs {
			cmd := exec.CommandContext(b.Context(), binary, "next")
			cmd.Dir = dir
			start := time.Now()
			out, err := cmd.CombinedOutput()
			took[branches] += time.Since(start)
			if want := fmt.Sprintf("%04d\n", records+branches+1); string(out) != want || err != nil {
				b.Fatalf("got %q, %v, want %q", out, err, want)
			}
		}
	}
	ratio := took[many].Seconds() / took[few].Seconds()
	b.ReportMetric(float64(took[many].Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(ratio, "ratio")
	if ratio > bound {
		b.Errorf("%d branches take %.1f times as long as %d, and the bound is %d", many, ratio, few, bound)
	}
}

// repoWithBranches returns a repository whose main adds one record in each commit. The
// branches fork from all along it, and each adds a record and then edits it.
func repoWithBranches(b *testing.B, records, branches int) string {
	var stream strings.Builder
	commit := func(branch, header string, number int, body string) {
		text := fmt.Sprintf("# %d. Topic %d\n\n%s\n", number, number, body)
		fmt.Fprintf(&stream, "commit refs/heads/%s\n%s", branch, header)
		fmt.Fprintf(&stream, "M 100644 inline doc/adr/%04d-topic%d.md\ndata %d\n%s\n", number, number, len(text), text)
	}
	const signature = "committer A <a@example.com> 1700000000 +0000\ndata 4\nWork\n"
	for n := 1; n <= records; n++ {
		commit("main", fmt.Sprintf("mark :%d\n%s", n, signature), n, "Accepted.")
	}
	for i := range branches {
		name, number := fmt.Sprint("topic", i), records+i+1
		commit(name, fmt.Sprintf("%sfrom :%d\n", signature, 1+i*records/branches), number, "Draft.")
		commit(name, signature, number, "Proposed.")
	}
	r := gittest.New(b)
	cmd := exec.CommandContext(b.Context(), "git", "-C", r.Dir, "fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	r.Git("reset", "-q", "--hard")
	return r.Dir
}
