package synth

import (
	"context"
	"fmt"
)

// HistoryOptions say what [History] makes.
type HistoryOptions struct {
	// Records is the number of decision records at the start, and PullRequests the
	// number of changes that then land on main.
	Records, PullRequests int
	// Squash lands each as one commit instead of a merge commit.
	Squash bool
	// Careless makes some of them take a number twice, or delete a record that is cited.
	Careless bool
}

// History makes a repository of decision records and code in dir. Every pull request
// changes code, one in four also edits a record, and one in twenty adds one. Each forks
// before the one ahead of it has landed.
func History(ctx context.Context, dir string, opts HistoryOptions) (*Repo, error) {
	const sources = 500
	r, err := create(ctx, dir, Options{Specs: opts.Records, Records: true})
	if err != nil {
		return nil, err
	}
	source := func(n, edition int) (path, text string) {
		return fmt.Sprintf("src/part%d/unit%d.c", n/25, n), fmt.Sprintf("int unit%d = %d;\n", n, edition)
	}
	change := func(s *stream, n int) {
		s.file(source(n*7%sources, n+1))
		switch next := opts.Records + n/20; {
		case n%4 == 0:
			s.file(record(n/4*7%opts.Records, 0, n+1))
		case n%20 == 1:
			s.file(record(next, 0, 0))
		case opts.Careless && n%20 == 2:
			s.file(record(next, 1, 0))
		case opts.Careless && n%20 == 15:
			path, _ := record(0, 0, 0)
			_, _ = fmt.Fprintln(s.w, "D", path)
		}
	}
	return r, r.feed(ctx, func(s *stream) {
		s.commit("main", "")
		for n := range opts.Records {
			s.file(record(n, 0, 0))
		}
		for n := range sources {
			s.file(source(n, 0))
		}
		fork := func(n int) {
			if !opts.Squash && n < opts.PullRequests {
				s.commit(fmt.Sprint("topic", n%2), "refs/heads/main")
				change(s, n)
			}
		}
		fork(0)
		for n := range opts.PullRequests {
			fork(n + 1)
			if s.commit("main", ""); !opts.Squash {
				_, _ = fmt.Fprintf(s.w, "merge refs/heads/topic%d\n", n%2)
			}
			change(s, n)
		}
	})
}
