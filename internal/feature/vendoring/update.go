package vendoring

import (
	"context"
	"fmt"
	"slices"

	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/feature/conflicts"
	"ah/internal/infra/git"
)

// An UpdateRequest names the copy to update.
type UpdateRequest struct {
	Name string
	// RecoverBase fetches the pinned commit, if no pristine commit is left.
	RecoverBase bool
	// Packages says where to write unresolved conflicts.
	Packages conflicts.Options
}

// Updated is what [Update] found and did.
type Updated struct {
	Name string `json:"name"`
	// From and To are upstream's commits.
	From git.OID `json:"from"`
	To   git.OID `json:"to"`
	// Current says that there was nothing to merge.
	Current bool `json:"current"`
	// Recovered says that the pristine copy was committed again.
	Recovered bool `json:"recovered"`
	// Landing is the merge, or nil if none was needed. With a Failure it is left in progress.
	*apply.Landing

	Warnings []string `json:"-"`
}

// Update merges the newest version of a copy, and commits the merge if it needs no
// human decision.
func Update(ctx context.Context, checker *check.Checker, req UpdateRequest) (*Updated, error) {
	u, err := begin(ctx, checker.Repo, req)
	if err != nil || u.Current {
		return u, asRefusal(err)
	}
	if u.Landing, err = apply.Run(ctx, checker, check.Request{}, apply.Options{Packages: req.Packages}); err != nil {
		return nil, fmt.Errorf("the update of %s is left in progress, for `ah merge apply` or `git merge --abort`: %w", u.Name, err)
	}
	return u, nil
}

// begin leaves the update as a merge in progress, unless upstream has not moved.
func begin(ctx context.Context, repo *git.Repo, req UpdateRequest) (*Updated, error) {
	b, err := openBranch(ctx, repo)
	if err != nil {
		return nil, err
	}
	c, err := b.find(req.Name)
	if err != nil {
		return nil, err
	}
	if err := b.needClean(ctx, *c); err != nil {
		return nil, err
	}
	if _, err := check.ConfigAt(ctx, repo, b.head.Commit); err != nil {
		return nil, err
	}
	base, err := b.base(ctx, *c)
	if err != nil {
		return nil, err
	}
	if base == "" && !req.RecoverBase {
		return nil, b.noBase(*c)
	}
	next, err := fetch(ctx, repo, c.URL, *c)
	if err != nil {
		return nil, err
	}
	u := &Updated{Name: c.Name, From: c.Commit, To: next.Commit, Recovered: base == ""}
	u.Current = next.Commit == c.Commit && next.Tree == c.Tree
	ours := b.head.Commit
	if u.Recovered {
		if base, ours, err = b.recoverBase(ctx, *c); err != nil {
			return nil, err
		}
	}
	var merge git.BeginMergeRequest
	if !u.Current {
		u.Warnings = next.warnings
		if merge, err = b.merge(ctx, base, ours, c.Commit, next); err != nil {
			return nil, err
		}
	}
	if u.Recovered {
		err = b.land(ctx, ours)
	}
	if err != nil || u.Current {
		return u, err
	}
	merge.Head = b.head
	return u, repo.BeginMerge(ctx, merge)
}

// merge makes the pristine commit of next, and git's merge of it into ours.
func (b *branch) merge(ctx context.Context, base, ours, pinned git.OID, next version) (req git.BeginMergeRequest, err error) {
	at := next.Name + " at " + git.Short(next.Commit)
	req.Message = "Merge upstream's " + at
	renames := renameTrailers(ctx, b.repo, pinned, next)
	// If this update was made before and reverted, the first subject can reproduce a commit that ours has.
	for _, subject := range []string{"Vendor " + at, "Vendor " + at + " again, for " + git.Short(ours)} {
		if req.Theirs, err = b.pristine(ctx, base, next.Copy, subject, renames...); err != nil {
			return req, err
		}
		// A clone that is too shallow to be checked must fail before the merge begins.
		if bases, err := b.repo.MergeBases(ctx, ours, req.Theirs); err != nil {
			return req, err
		} else if !slices.Contains(bases, req.Theirs) {
			break
		}
	}
	merged, err := b.mergeCopy(ctx, next.Destination, base, ours, req.Theirs)
	if err != nil {
		return req, err
	}
	conflicts, changes, err := keepLocal(ctx, b.repo, merged.Conflicts, base, ours, req.Theirs)
	if err != nil {
		return req, err
	}
	b.manifest.Pin(next.Copy)
	pin, err := store(b.manifest)
	if err != nil {
		return req, err
	}
	req.Result.Conflicts = conflicts
	req.Result.Tree, err = b.repo.WriteTree(ctx, merged.Tree, append(changes, pin))
	return req, err
}

// mergeCopy runs git's merge on one folder, and takes every other file from ours.
// Otherwise git could mistake a similar local file for one that moved out of the
// folder, apply upstream's edits to it, and put upstream's new files beside it.
func (b *branch) mergeCopy(ctx context.Context, folder string, base, ours, theirs git.OID) (git.MergeResult, error) {
	for _, tree := range []*git.OID{&base, &theirs} {
		changes, err := b.restoreFrom(ctx, *tree, folder)
		if err == nil {
			*tree, err = b.repo.WriteTree(ctx, ours, changes)
		}
		if err != nil {
			return git.MergeResult{}, err
		}
	}
	return b.repo.Merge(ctx, git.MergeRequest{Base: base, Ours: ours, Theirs: theirs})
}
