package git

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// MergeNamed returns what `git merge-tree --write-tree OURS THEIRS` would give
// with no `merge.ah` driver if each name still pointed at its commit. Unlike
// [Repo.Merge] it overrides no setting, and labels conflicts with the names. An
// expression such as main~1 cannot be pinned that way, so its commit id is used.
func (r *Repo) MergeNamed(ctx context.Context, ours, theirs Branch) (MergeResult, error) {
	if err := checkIDs(ours.Commit, theirs.Commit); err != nil {
		return MergeResult{}, err
	}
	sides := []Branch{ours, theirs}
	moved := func(b Branch) bool {
		id, err := r.Resolve(ctx, b.Name)
		return err != nil || id != b.Commit
	}
	if !slices.ContainsFunc(r.settings(), isOwnDriver) && !slices.ContainsFunc(sides, moved) {
		return r.mergeTree(ctx, nil, nil, "--end-of-options", ours.Name, theirs.Name)
	}
	refs, args := map[string]OID{}, []string{"--end-of-options"}
	// Two folders, since one cannot hold both "a" and "a/b".
	for i, folder := range []string{"refs/heads/", "refs/tags/"} {
		name := sides[i].Name
		if name == "HEAD" {
			folder = ""
		} else if notRefName.MatchString(name) {
			name = sides[i].Commit
		}
		refs[folder+name], args = sides[i].Commit, append(args, name)
	}
	return r.mergeTree(ctx, refs, nil, args...)
}

// notRefName matches what git-check-ref-format(1) forbids.
var notRefName = regexp.MustCompile(strings.Join([]string{
	`^@?$`, `[\x00-\x20\x7f~^:?*\[\\]`, `\.\.`, `@\{`, `(^|/)[./]`, `[./]$`, `\.lock(/|$)`,
}, "|"))
