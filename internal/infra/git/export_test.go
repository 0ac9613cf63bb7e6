package git

import (
	"context"
	"time"
)

func init() { orphanGrace = 50 * time.Millisecond }

// OnStep makes each landing call f after each of its steps, until undo is called.
func OnStep(f func(step string)) (undo func()) {
	afterStep = f
	return func() { afterStep = func(string) {} }
}

// A ReadFunc reads one object through one implementation only.
type ReadFunc func(ctx context.Context, id OID, maxBytes int64) (kind, data string, err error)

// Readers returns both implementations of objectReader, by name.
func (r *Repo) Readers() map[string]ReadFunc {
	adapt := func(reader objectReader) ReadFunc {
		return func(ctx context.Context, id OID, maxBytes int64) (string, string, error) {
			o, err := reader.read(ctx, id, maxBytes)
			return o.kind, o.data, err
		}
	}
	return map[string]ReadFunc{"cat-file": adapt(r.batch), "go-git": adapt(newGoGitReader(r.commonDir))}
}

// AlwaysCopyIndex makes QuickStatus copy even a small index, and name only so many files.
func AlwaysCopyIndex(named int) (undo func()) {
	racy, most := minRacy, maxNamed
	minRacy, maxNamed = 0, named
	return func() { minRacy, maxNamed = racy, most }
}
