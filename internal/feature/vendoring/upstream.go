package vendoring

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
	"ah/rename"
)

// A version is a copy pinned to an upstream commit that has been fetched.
type version struct {
	manifest.Copy
	warnings []string
}

// fetch returns the newest version of a copy. The URL is passed separately because
// it may hold credentials.
func fetch(ctx context.Context, repo *git.Repo, url string, c manifest.Copy) (version, error) {
	commit, err := repo.Fetch(ctx, url, c.Ref)
	abbreviatedID := len(c.Ref) >= 4 && !git.IsID(c.Ref) && strings.Trim(c.Ref, "0123456789abcdef") == ""
	if aherr.Has(err, aherr.UnknownRevision) && abbreviatedID {
		err = fmt.Errorf("%w; a commit can be fetched only by its full id", err)
	}
	if err != nil {
		return version{}, err
	}
	return versionAt(ctx, repo, c, commit)
}

// versionAt returns the copy as a commit of upstream has it, less any submodules:
// without the .gitmodules of upstream's root they would break `git submodule`.
func versionAt(ctx context.Context, repo *git.Repo, c manifest.Copy, commit git.OID) (version, error) {
	folder, err := subfolder(ctx, repo, c, commit)
	if err != nil {
		return version{}, err
	}
	files, err := repo.Walk(ctx, folder, "", nil)
	if err != nil {
		return version{}, err
	}
	v := version{Copy: c}
	var submodules []git.Change
	for _, f := range files {
		at := c.Destination + "/" + f.Path
		switch {
		case slices.ContainsFunc(strings.Split(f.Path, "/"), manifest.IsReserved):
			return version{}, refuse("upstream has the path %q, which no work tree can safely hold", f.Path).
				Hint(aherr.Command("git", "ls-remote", "--", c.URL), "choose a ref or a subfolder without that path")
		case f.Mode == git.ModeSubmodule:
			submodules = append(submodules, git.Change{Path: f.Path, Delete: true})
			v.warnings = append(v.warnings, fmt.Sprintf("%s is left out: upstream has a submodule there", at))
		case path.Base(f.Path) == ".gitattributes":
			if had, _ := repo.Entry(ctx, c.Tree, f.Path); had.ID != f.ID { // an error only affects a warning
				v.warnings = append(v.warnings, fmt.Sprintf("%s comes from upstream, and sets how git checks out and merges the files beside it", at))
			}
		}
	}
	v.Commit = commit
	v.Tree, err = repo.WriteTree(ctx, folder, submodules)
	return v, err
}

// subfolder returns the tree that a copy takes from a commit. Git cannot store an empty
// folder, so if the whole commit is empty, an existing copy's folder counts as empty.
func subfolder(ctx context.Context, repo *git.Repo, c manifest.Copy, commit git.OID) (git.OID, error) {
	root, err := repo.Entry(ctx, commit, "")
	if err != nil || root.ID == repo.EmptyTree() && c.Commit != "" {
		return root.ID, err
	}
	e, err := repo.Entry(ctx, commit, c.Subfolder)
	if err != nil || e.Mode == git.ModeTree {
		return e.ID, err
	}
	refusal := refuse("%s has no folder %s at %s (%s)", c.URL, c.Subfolder, cmp.Or(c.Ref, "HEAD"), git.Short(commit))
	if c.Commit == "" {
		return "", refusal.Hint("ah vendor add --help", "after #, give the folder's path from upstream's root")
	}
	return "", refusal.Hint("${EDITOR:-vi} "+manifest.Path, "if upstream moved it, set the copy's subfolder, and commit")
}

// renameTrailers returns the renames that upstream declared between two of its
// commits. If its history no longer leads from one to the other there are none,
// and the check infers what it can.
func renameTrailers(ctx context.Context, repo *git.Repo, from git.OID, to version) []string {
	if linear, _ := repo.IsAncestor(ctx, from, to.Commit); !linear { // it fails if from is gone
		return nil
	}
	req := git.LogRequest{Include: []git.OID{to.Commit}, Exclude: []git.OID{from}, Grep: "Ah-Rename", FullHistory: true}
	if to.Subfolder != "" {
		req.Paths = []string{to.Subfolder}
	}
	commits, _ := repo.Log(ctx, req) // it fails where a shallow upstream ends
	var chain rename.Chain
	for _, commit := range slices.Backward(commits) {
		// The check drops those whose old id the copy never had.
		chain.Add(rename.Trailers(commit.Message), func(string) bool { return true })
	}
	var trailers []string
	for _, hint := range chain.Hints() {
		trailers = append(trailers, hint.Trailer())
	}
	return trailers
}
