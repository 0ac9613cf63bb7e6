package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// IndexTree returns the index as a tree, without changing it. Unmerged paths are
// returned as conflicts; the tree has our side of each, or else theirs.
func (r *Repo) IndexTree(ctx context.Context) (MergeResult, error) {
	if err := r.NeedWorkTree(); err != nil {
		return MergeResult{}, err
	}
	head, err := r.find(ctx, "HEAD", "tree")
	if err != nil {
		return MergeResult{}, err
	}
	return r.indexTree(ctx, r.indexFile, cmp.Or(head, r.EmptyTree()))
}

// indexTree builds an index file's tree from its differences to a similar one.
func (r *Repo) indexTree(ctx context.Context, index string, similar OID) (MergeResult, error) {
	records, err := r.git("diff-index", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames",
		"--ita-invisible-in-index", "--ignore-submodules=none", similar, "--").index(index).records(ctx)
	if err != nil {
		return MergeResult{}, err
	}
	var changes []Change
	unmerged := false
	for pair := range slices.Chunk(records, 2) {
		f := strings.Fields(pair[0]) // :OLDMODE NEWMODE OLDID NEWID STATUS
		if len(pair) != 2 || len(f) != 5 {
			return MergeResult{}, unreadable("diff-index", pair[0])
		}
		if f[4] == "U" {
			unmerged = true
			continue
		}
		mode, _ := parseMode(f[1])
		changes = append(changes, Change{Path: pair[1], Mode: mode, ID: f[3], Delete: f[4] == "D"})
	}
	var result MergeResult
	if unmerged {
		if result.Conflicts, err = r.unmerged(ctx, index); err != nil {
			return MergeResult{}, err
		}
	}
	for _, c := range result.Conflicts {
		changes = append(changes, changeTo(c.Path, cmp.Or(c.Ours, c.Theirs)))
	}
	result.Tree, err = r.WriteTree(ctx, similar, changes)
	return result, err
}

func (r *Repo) unmerged(ctx context.Context, index string) ([]Conflict, error) {
	records, err := r.git("ls-files", "--unmerged", "-z").index(index).records(ctx)
	if err != nil {
		return nil, err
	}
	return parseUnmerged(records)
}
