package vendoring

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
	"ah/merge"
	"ah/specgraph/layout"
)

// An AddRequest names a new copy, as the user typed it.
type AddRequest struct {
	// Source is URL[@REF][#SUBDIR]. With Ref set, it has no @REF.
	Source, Ref string
	Destination string
	// Name defaults to the last part of the destination.
	Name string
}

// Added is a copy that has been committed.
type Added struct {
	manifest.Copy
	// Base is its pristine commit.
	Base  git.OID `json:"base"`
	Files int     `json:"files"`
	// Findings are the errors that the copy introduced, such as a duplicate id. They do
	// not stop the command, because the fix is an edit on top of the pristine commit.
	Findings []merge.Finding `json:"findings"`

	Warnings []string `json:"-"`
	// FromHere converts a repository path to one relative to the user's working directory.
	FromHere func(string) string `json:"-"`
}

// Add copies a folder of another repository, pins it and commits both. After an
// error nothing has changed.
func Add(ctx context.Context, checker *check.Checker, req AddRequest) (*Added, error) {
	added, err := add(ctx, checker, req)
	return added, asRefusal(err)
}

func add(ctx context.Context, checker *check.Checker, req AddRequest) (*Added, error) {
	b, err := openBranch(ctx, checker.Repo)
	if err != nil {
		return nil, err
	}
	from, dest := parseSource(req.Source, req.Ref), pathFromRoot(b.repo, req.Destination)
	url := urlFromRoot(b.repo, from.url)
	c := manifest.Copy{
		Name: cmp.Or(req.Name, path.Base(dest)), Destination: dest, Notes: []string{},
		URL: manifest.WithoutCredentials(url), Ref: from.ref, Subfolder: from.subfolder,
	}
	if err := b.checkAvailable(ctx, c); err != nil {
		return nil, err
	}
	v, err := fetch(ctx, b.repo, url, c)
	if err != nil {
		return nil, err
	}
	added := &Added{Copy: v.Copy, Warnings: v.warnings}
	if c.URL != url {
		added.Warnings = append(added.Warnings, "the credentials in the URL were not recorded; updates will ask git's credential helper")
	}
	if added.Base, err = b.pristine(ctx, b.head.Commit, v.Copy, fmt.Sprintf("Vendor %s at %s", c.Name, git.Short(v.Commit))); err != nil {
		return nil, err
	}
	if err := added.inspect(ctx, checker); err != nil {
		return nil, err
	}
	return added, b.land(ctx, added.Base)
}

// checkAvailable returns an error if the copy's name or destination is not available.
func (b *branch) checkAvailable(ctx context.Context, c manifest.Copy) error {
	if err := b.manifest.Admit(c); err != nil {
		return err
	}
	for dir := c.Destination; dir != "."; dir = path.Dir(dir) {
		e, err := b.repo.Entry(ctx, b.head.Commit, dir)
		if err != nil {
			return err
		}
		if e.Exists() && (dir == c.Destination || e.Mode != git.ModeTree) {
			return refuse("the destination %s is taken: %s is in the way", c.Destination, dir).
				Hint(aherr.Command("git", "ls-files", "--", ":/"+dir), "see what is there, and choose a new folder")
		}
	}
	return b.needClean(ctx, c)
}

// inspect reports how the pristine commit affects the repository's specs.
func (a *Added) inspect(ctx context.Context, checker *check.Checker) error {
	res, err := checker.Check(check.Request{Commit: a.Base})
	if err != nil {
		return err
	}
	a.FromHere = res.FromHere
	a.Findings = append([]merge.Finding{}, slices.DeleteFunc(res.Errors(), func(f merge.Finding) bool { return f.Inherited })...)
	whole, err := checker.Store.Whole(res.Config.Layout(), res.Merge.Result.Tree)
	if err != nil {
		return err
	}
	files, err := checker.Repo.Walk(ctx, a.Base, a.Destination, nil)
	a.Files = len(files)
	if a.Files > 0 && !slices.ContainsFunc(files, func(f git.File) bool { return whole.Layout.Class(f.Path) == layout.Spec }) {
		a.Warnings = append(a.Warnings, fmt.Sprintf(
			"nothing in %s is read as a spec, so its updates are merged as plain text: ah looks in %s; `specs:` in .ah/config.yaml adds a folder",
			a.Destination, whole.Layout.Describe()))
	}
	return err
}
