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
	found, err := r.DiffWithin(ctx, from, to, func(string) bool { return true })
	if err == nil && len(found) <= maxMemoisedDiff {
		r.diffs.Store([2]OID{from, to}, slices.Clone(found))
	}
	return found, err
}

// DiffWithin is [Repo.Diff] without the folders that enter refuses, and all below them.
func (r *Repo) DiffWithin(ctx context.Context, from, to OID, enter func(dir string) bool) ([]Difference, error) {
	var found []Difference
	// Folders are read one level at a time, to avoid a round trip for each.
	for level := []folderPair{{".", from, to}}; len(level) > 0; {
		var ids []OID
		for _, pair := range level {
			ids = append(ids, pair.from, pair.to)
		}
		if err := r.readAhead(ctx, ids); err != nil {
			return nil, err
		}
		var next []folderPair
		for _, pair := range level {
			err := r.compare(ctx, pair, func(path string, a, b Entry) {
				if a.leaf() != b.leaf() {
					found = append(found, Difference{path, a.leaf(), b.leaf()})
				}
				if a.subtree() != b.subtree() && enter(path) {
					next = append(next, folderPair{path, a.subtree(), b.subtree()})
				}
			})
			if err != nil {
				return nil, err
			}
		}
		level = next
	}
	slices.SortFunc(found, func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	return found, nil
}

// maxMemoisedDiff keeps the differences of single commits, which many checks ask for,
// and leaves out those of distant trees, which would fill the memory.
const maxMemoisedDiff = 32

// A folderPair is two versions of a folder.
type folderPair struct {
	path     string
	from, to OID
}

// compare calls differs for each name whose entries differ between the two versions.
func (r *Repo) compare(ctx context.Context, pair folderPair, differs func(path string, a, b Entry)) error {
	if pair.from == pair.to {
		return nil
	}
	before, err := r.Tree(ctx, pair.from)
	if err != nil {
		return err
	}
	after, err := r.Tree(ctx, pair.to)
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
		if a != b {
			differs(child(pair.path, cmp.Or(a.Name, b.Name)), a, b)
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
