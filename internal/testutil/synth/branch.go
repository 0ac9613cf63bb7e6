package synth

import (
	"context"
	"fmt"
)

// LongBranch makes a repository of 100 decision records in dir. Its branch feature
// adds a record and files that cite it, and then merges main again and again. Main
// takes that record's number, and adds one more record before each merge.
func LongBranch(ctx context.Context, dir string, citing, merges int) (*Repo, error) {
	const records = 100
	r, err := Build(ctx, dir, Options{Specs: records, Records: true})
	if err != nil {
		return nil, err
	}
	return r, r.feed(ctx, func(s *stream) {
		cite := func(from, to int) {
			for n := from; n < to; n++ {
				s.file(fmt.Sprintf("src/part%d/unit%d.c", n/100, n), fmt.Sprintf("// Unit %d follows ADR-%04d.\nint unit%[1]d(void);\n", n, records+1))
			}
		}
		s.commit("feature", "refs/heads/feature^0")
		cite(0, citing/2)
		from := "refs/heads/main^0"
		for n := range merges {
			path, text := record(records+1+n, 1, 0)
			s.commit("main", from)
			s.file(path, text)
			s.commit("feature", "")
			_, _ = fmt.Fprintln(s.w, "merge refs/heads/main")
			if n == 0 {
				r.diverge(s, 1)
			}
			s.file(path, text)
			s.commit("feature", "")
			cite(citing/2+n*citing/2/merges, citing/2+(n+1)*citing/2/merges)
			from = ""
		}
	})
}
