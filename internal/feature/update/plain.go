package update

import (
	"context"

	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/infra/numbers"
	"ah/merge"
	"ah/specgraph"
)

// plainCommit returns a commit that repairs a branch without a merge, or "".
//
// The repairs are planned on the merged tree. A plain commit must make them on the
// branch's own, where a number can mean another record or none, so only a second
// check shows whether it will do.
func (r *repairer) plainCommit(ctx context.Context, branch git.Branch, before *check.Result, draft *apply.Draft) (git.OID, error) {
	plain, err := draft.WithoutMerge(ctx)
	if plain == nil || err != nil {
		return "", err
	}
	tip, after, err := r.try(ctx, branch, plain)
	if err != nil || after.Verdict != merge.Merged {
		return "", err
	}
	diff, err := r.mirror.Diff(ctx, branch.Commit, tip)
	if err != nil {
		return "", err
	}
	gained := 0
	for _, d := range diff {
		now := after.Graphs.Theirs.File(d.Path)
		if now != nil && citesAbsentEntry(now, after.Graphs.Theirs, after.Graphs.Result) {
			return "", nil
		}
		gained += len(numbers.Entries(now)) - len(numbers.Entries(before.Graphs.Theirs.File(d.Path)))
	}
	// The branch's copy of a record that has landed can only give way to the target's.
	if gained < 0 {
		return "", nil
	}
	return tip, nil
}

// citesAbsentEntry reports whether a file of a branch cites a numbered entry that only
// the merge has. A citation means what it meant in the commit that wrote it, so a later
// repair would take it for whichever entry the branch gives that number.
func citesAbsentEntry(f *specgraph.File, branch, merged *specgraph.Graph) bool {
	for i := range f.Doc().Links {
		link := &f.Doc().Links[i]
		meant, own := entryOf(link.Type.Syntax.Resolve(merged, f, link)), entryOf(link.Type.Syntax.Resolve(branch, f, link))
		if meant.Valid() && link.Type.Role != specgraph.Doubtful && (!own.Valid() || !numbers.Same(own, meant)) {
			return true
		}
	}
	return false
}

// entryOf returns the numbered entry that a link leads to or into, or the zero Ref.
func entryOf(target specgraph.Target) specgraph.Ref {
	if !target.Valid() {
		return specgraph.Ref{}
	}
	for _, n := range []specgraph.Ref{target.Major(), target.File.Root()} {
		if n.Valid() && n.Entry() != nil {
			return n
		}
	}
	return specgraph.Ref{}
}
