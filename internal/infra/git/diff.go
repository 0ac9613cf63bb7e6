package git

import (
	"cmp"
	"context"
	"slices"
)

// A Difference is a path whose content or mode differs between two trees. Old
// is zero for an added file, and New for a deleted one. Neither is a folder.
type Difference struct {
	Path     string
	Old, New Entry
}

// Diff returns the differences between two trees, sorted by path. It reads no
// folder that is the same in both. A move is a deletion and an addition.
func (r *Repo) Diff(ctx context.Context, from, to OID) ([]Difference, error) {
	if known, ok := r.diffs.Load([2]OID{from, to}); ok {
		return slices.Clone(known.([]Difference)), nil
	}
	var found []Difference
	if err := r.diff(ctx, ".", from, to, &found); err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	if len(found) <= maxMemoisedDiff {
		r.diffs.Store([2]OID{from, to}, slices.Clone(found))
	}
	return found, nil
}

// maxMemoisedDiff keeps the differences of single commits, which many checks ask for,
// and leaves out those of distant trees, which would fill the memory.
const maxMemoisedDiff = 32

func (r *Repo) diff(ctx context.Context, dir string, from, to OID, found *[]Difference) error {
	if from == to {
		return nil
	}
	before, err := r.Tree(ctx, from)
	if err != nil {
		return err
	}
	after, err := r.Tree(ctx, to)
	if err != nil {
		return err
	}
	for len(before) > 0 || len(after) > 0 {
		var a, b Entry
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			a, before = before[0], before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			b, after = after[0], after[1:]
		default:
			a, b, before, after = before[0], after[0], before[1:], after[1:]
		}
		if a == b {
			continue
		}
		path := child(dir, cmp.Or(a.Name, b.Name))
		if a.leaf() != b.leaf() {
			*found = append(*found, Difference{path, a.leaf(), b.leaf()})
		}
		if err := r.diff(ctx, path, a.subtree(), b.subtree(), found); err != nil {
			return err
		}
	}
	return nil
}

// Patch returns the differences between two trees as text that `git apply`
// takes, with moves detected. It runs no external diff or textconv program.
func (r *Repo) Patch(ctx context.Context, from, to OID) (string, error) {
	return r.patch(ctx, from, to, "--patch")
}

// BinaryPatch is [Repo.Patch] with the content of binary files too.
func (r *Repo) BinaryPatch(ctx context.Context, from, to OID) (string, error) {
	return r.patch(ctx, from, to, "--binary")
}

func (r *Repo) patch(ctx context.Context, from, to OID, format string) (string, error) {
	from, to = cmp.Or(from, r.EmptyTree()), cmp.Or(to, r.EmptyTree())
	if err := checkIDs(from, to); err != nil {
		return "", err
	}
	return r.scratchGit("-c", "core.quotePath=false", "diff-tree", "-r", format, "--find-renames",
		"--no-ext-diff", "--no-textconv", "--no-color", from, to, "--").output(ctx)
}
