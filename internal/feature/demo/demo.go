// Package demo takes a merge through ah in a throwaway repository.
package demo

import (
	"context"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/format/registry"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/linter"
)

// Dialects are the kinds of specs that have a demo. The first is the default.
var Dialects = registry.Names()

// The branches of the repository.
const (
	Main    = "main"
	Feature = "feature"
	// Landed keeps the repaired merge, once Main is put back.
	Landed = "landed"
)

// Reason is what the demo's maintainer gives for an approval.
const Reason = "Only the name changed"

// A Tour is what happened in a demo.
type Tour struct {
	Dialect string `json:"dialect"`
	// Path is the repository's absolute path.
	Path     string   `json:"path"`
	Branches []Branch `json:"branches"`
	// GitFindings are the faults of the merge that git alone makes.
	GitFindings []linter.Finding `json:"git_findings"`
	Check       *check.Result    `json:"check"`
	// Records are the approvals that were needed.
	Records []string       `json:"records"`
	Apply   *apply.Landing `json:"apply"`
	// Diff leads from git's merge to the repaired one, less the approvals.
	Diff string `json:"diff"`

	// Dir is Path as the user named it, and Setup what their shell needs there.
	Dir   string       `json:"-"`
	Setup []aherr.Step `json:"-"`
}

// Run builds a dialect's repository in dir, or in a temporary folder if that is
// "", and lands its merge on the branch [Landed]. A run that fails leaves nothing.
func Run(ctx context.Context, dialect, dir string) (_ *Tour, err error) {
	if !slices.Contains(Dialects, dialect) {
		return nil, aherr.New(aherr.Usage, "--dialect takes one of %s, not %q", strings.Join(Dialects, ", "), dialect).
			Hint("ah demo --help", "see how the command is called")
	}
	dir, undo, err := claim(dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			undo()
		}
	}()
	repo, err := git.Init(ctx, dir, Main, git.Signature{Name: "Maintainer", Email: "maintainer@example.com"})
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }() // it only removes scratch files

	t := &Tour{Dialect: dialect, Path: repo.Root(), Dir: dir, Records: []string{}}
	if t.Branches, err = build(ctx, repo, dialect); err != nil {
		return nil, err
	}
	if err := t.merge(ctx, repo); err != nil {
		return nil, err
	}
	if err := t.putBack(ctx, repo); err != nil {
		return nil, err
	}
	t.Setup, err = setup(dir, repo.GitDir())
	return t, err
}

// merge does what a maintainer would: check, approve if that is asked for, apply.
func (t *Tour) merge(ctx context.Context, repo *git.Repo) (err error) {
	checker, req := check.New(ctx, repo, load.Options{NoCache: true}), check.Request{Theirs: Feature}
	if t.Check, err = checker.Check(req); err != nil {
		return err
	}
	merged := t.Check.Merge.Result
	if len(merged.Conflicts) > 0 {
		return aherr.New(aherr.Unexpected, "git should merge the demo cleanly, and finds a conflict in %s", merged.Conflicts[0].Path)
	}
	if t.GitFindings, err = lint(checker.Store, merged.Tree); err != nil {
		return err
	}
	records, err := apply.Approve(ctx, repo, t.Check, Reason)
	if err != nil {
		return err
	}
	t.Records = append(t.Records, records...)
	if t.Apply, err = apply.Run(ctx, checker, req, apply.Options{}); err != nil {
		return err
	}
	if t.Apply.Failure != nil {
		return t.Apply.Failure
	}
	return nil
}

func lint(store *load.Store, tree git.OID) ([]linter.Finding, error) {
	set, err := store.Whole(config.Default().Layout(), tree)
	if err != nil {
		return nil, err
	}
	g, err := set.Graph(tree)
	if err != nil {
		return nil, err
	}
	return append([]linter.Finding{}, linter.Lint(g, linter.Options{})...), nil
}

// putBack takes the diff of the repairs, and moves the merge from Main to Landed.
func (t *Tour) putBack(ctx context.Context, repo *git.Repo) error {
	head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	var records []git.Change
	for _, path := range t.Records {
		records = append(records, git.Change{Path: path, Delete: true})
	}
	repaired, err := repo.WriteTree(ctx, head.Commit, records)
	if err != nil {
		return err
	}
	if t.Diff, err = repo.Patch(ctx, t.Check.Merge.Result.Tree, repaired); err != nil {
		return err
	}
	if err := repo.Checkout(ctx, Landed, head.Commit); err != nil {
		return err
	}
	return repo.Checkout(ctx, Main, t.Check.Merge.Head.Commit)
}
