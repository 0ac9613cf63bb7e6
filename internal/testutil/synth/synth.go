// Package synth builds large repositories of valid specs, for benchmarks.
package synth

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Options say what [Build] makes.
type Options struct {
	// Specs is the number of specs, at least 100.
	Specs int
	// Records generates decision records instead of specodelic specs.
	Records bool
	// History is the number of commits before the fork point, and Others the number of
	// non-spec files.
	History, Others int
	// Branches is the number of further branches, topic0 and so on, each of which
	// edits one spec that no other touches. It must be under Specs/20 - 4.
	Branches int
}

// A Repo is a repository that [Build] made. It has no files checked out.
//
// Both main and feature edit five specs. In addition, main renames a rule that
// feature starts citing, or both add a record with the next number. The branch
// named code changes no spec.
type Repo struct {
	Dir   string
	opts  Options
	step  int
	clock int64
}

// Build makes the repository in dir.
func Build(ctx context.Context, dir string, opts Options) (*Repo, error) {
	r, err := create(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	return r, r.feed(ctx, func(s *stream) {
		s.commit("main", "")
		for n := range opts.Specs {
			s.file(r.spec(n, 0))
		}
		for n := range opts.Others {
			s.file(fmt.Sprintf("src/part%d/unit%d.c", n/100, n), fmt.Sprintf("int unit%d(void);\n", n))
		}
		for n := range opts.History {
			s.commit("main", "")
			s.file("VERSION", fmt.Sprintln(n))
		}
		s.commit("code", "refs/heads/main")
		s.file("main.c", "int main(void) { return 0; }\n")
		for n := range opts.Branches {
			s.commit(fmt.Sprint("topic", n), "refs/heads/main")
			s.file(r.spec(groupSize*(n+4)+1, 1))
		}
		s.commit("feature", "refs/heads/main")
		r.diverge(s, 2)
		s.commit("main", "")
		r.diverge(s, 1)
	})
}

// create makes an empty repository.
func create(ctx context.Context, dir string, opts Options) (*Repo, error) {
	if out, err := exec.CommandContext(ctx, "git", "init", "-q", "-b", "main", "--", dir).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git init: %w: %s", err, out)
	}
	return &Repo{Dir: dir, opts: opts, clock: 1_600_000_000}, nil
}

// diverge writes a side's changes: 1 is main, and 2 is feature.
func (r *Repo) diverge(s *stream, side int) {
	for n := range 5 {
		s.file(r.spec(groupSize*side+1+n, 1))
	}
	switch {
	case r.opts.Records:
		s.file(record(r.opts.Specs, side, 0))
	case side == 1:
		path, text := r.spec(1, 0)
		s.file(path, strings.ReplaceAll(text, "limit7", "bound7"))
	default:
		path, text := r.spec(3*groupSize+1, 0)
		s.file(path, strings.Replace(text, "limit2]] |", "limit2]] and [["+specID(1)+".limit7]] |", 1))
	}
}

// Advance adds a commit to main and one to feature, each of which edits a spec.
func (r *Repo) Advance(ctx context.Context) error {
	r.step++
	return r.feed(ctx, func(s *stream) {
		for side, branch := range []string{"main", "feature"} {
			s.commit(branch, "refs/heads/"+branch+"^0")
			s.file(r.spec(groupSize*(side+1)+10, r.step))
		}
	})
}

func (r *Repo) spec(n, edition int) (path, text string) {
	if r.opts.Records {
		return record(n, 0, edition)
	}
	return spec(n, edition)
}

// A stream is the input of git fast-import. Its writer keeps the first error.
type stream struct {
	w     *bufio.Writer
	clock *int64
}

func (s *stream) commit(branch, from string) {
	*s.clock += 60
	_, _ = fmt.Fprintf(s.w, "commit refs/heads/%s\ncommitter Maintainer <maintainer@example.com> %d +0000\ndata %d\n%s\n", branch, *s.clock, len(branch), branch)
	if from != "" {
		_, _ = fmt.Fprintf(s.w, "from %s\n", from)
	}
}

func (s *stream) file(path, text string) {
	_, _ = fmt.Fprintf(s.w, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

func (r *Repo) feed(ctx context.Context, write func(*stream)) error {
	cmd := exec.CommandContext(ctx, "git", "-C", r.Dir, "fast-import", "--quiet")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	s := &stream{bufio.NewWriterSize(stdin, 1<<20), &r.clock}
	write(s)
	if err := errors.Join(s.w.Flush(), stdin.Close(), cmd.Wait()); err != nil {
		return fmt.Errorf("git fast-import: %w: %s", err, &stderr)
	}
	return nil
}
