package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A MergeRequest names the two sides of a merge.
type MergeRequest struct {
	Ours, Theirs OID // commits; trees will do if Base is set

	// Base, a commit or tree, replaces the ancestor that git would find.
	Base OID
}

// A MergeResult is a merged tree and its conflicts.
type MergeResult struct {
	Tree      OID
	Conflicts []Conflict // sorted by path; the merge is clean only if there are none
}

// Merge merges in memory, as git would with no `merge.ah` driver configured. A
// conflicted file is in the tree as git would leave it in the work tree. Its
// markers are labelled with the two commit ids, or with "ours" and "theirs" if
// the request has a Base.
//
// Call [Repo.MergeBases] first: it refuses unrelated and shallow histories.
func (r *Repo) Merge(ctx context.Context, req MergeRequest) (MergeResult, error) {
	if err := checkIDs(req.Ours, req.Theirs); err != nil {
		return MergeResult{}, err
	}
	var options []string
	if value, _ := r.Config("merge.directoryRenames"); value != "conflict" && r.configTrue("merge.directoryRenames") {
		// A file that follows the other side's folder silently may end up in an archive.
		options = []string{"-c", "merge.directoryRenames=conflict"}
	}
	if req.Base == "" {
		return r.mergeTree(ctx, nil, options, req.Ours, req.Theirs)
	}
	// Git 2.38 has no --merge-base, so the two trees get the base as their only parent.
	base, err := r.graft(ctx, req.Base, "base")
	if err != nil {
		return MergeResult{}, err
	}
	ours, oursErr := r.graft(ctx, req.Ours, "ours", base)
	theirs, theirsErr := r.graft(ctx, req.Theirs, "theirs", base)
	if err := cmp.Or(oursErr, theirsErr); err != nil {
		return MergeResult{}, err
	}
	return r.mergeTree(ctx, map[string]OID{"refs/heads/ours": ours, "refs/heads/theirs": theirs}, options, "ours", "theirs")
}

// graft returns a scratch commit with the tree of id and the given parents.
func (r *Repo) graft(ctx context.Context, id OID, message string, parents ...OID) (OID, error) {
	tree, err := r.treeID(ctx, id)
	if err != nil {
		return "", err
	}
	return r.storeCommit(tree, message, parents...)
}

// mergeTree runs `git OPTIONS merge-tree ARGS`, in which the given refs exist.
func (r *Repo) mergeTree(ctx context.Context, refs map[string]OID, options []string, args ...string) (MergeResult, error) {
	git := r.scratchGit(slices.Concat(options, []string{"merge-tree", "--write-tree", "-z"}, args)...)
	if len(refs) > 0 || slices.ContainsFunc(r.settings(), isOwnDriver) {
		env, cleanup, err := r.sandbox(ctx, refs)
		if err != nil {
			return MergeResult{}, err
		}
		defer cleanup()
		git.with(env...)
	}
	records, err := git.records(ctx)
	// Status 1 is a conflict, and also a bad revision, which prints no tree.
	status := exitStatus(err)
	if printedTree := len(records) > 0 && IsID(records[0]); !printedTree || status != 0 && status != 1 {
		return MergeResult{}, cmp.Or(err, unreadable("merge-tree", strings.Join(records, " ")))
	}
	result := MergeResult{Tree: records[0]}
	if status == 0 {
		return result, nil
	}
	result.Conflicts, err = parseConflicts(records[1:])
	return result, err
}

// BaseTree returns the tree of the ancestor, given what [Repo.MergeBases]
// returned. For several bases that is git's virtual ancestor: their merge, in
// which a textual conflict keeps its markers and any other keeps the older file.
func (r *Repo) BaseTree(ctx context.Context, bases []OID) (OID, error) {
	if err := checkIDs(bases...); err != nil || len(bases) == 0 {
		return r.EmptyTree(), err
	}
	merged := bases[len(bases)-1] // git starts with the oldest
	for _, next := range slices.Backward(bases[:len(bases)-1]) {
		result, err := r.mergeTree(ctx, nil, []string{"-c", "merge.directoryRenames=false"}, "--allow-unrelated-histories", merged, next)
		if err != nil {
			return "", err
		}
		var undo []Change
		for _, c := range result.Conflicts {
			if c.Base.Exists() && (c.Kind == ConflictModifyDelete || c.Kind == ConflictBinary) {
				undo = append(undo, changeTo(c.Path, c.Base))
			}
		}
		tree, err := r.WriteTree(ctx, result.Tree, undo)
		if err != nil {
			return "", err
		}
		if merged, err = r.storeCommit(tree, "virtual ancestor", merged, next); err != nil {
			return "", err
		}
	}
	c, err := r.Commit(ctx, merged)
	return c.Tree, err
}
