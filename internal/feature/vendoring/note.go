package vendoring

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
)

// Note records why a copy has a local edit, in a commit of the manifest alone, and
// returns the copy. Other uncommitted work, such as that edit, stays as it is.
func Note(ctx context.Context, repo *git.Repo, name, text string) (*manifest.Copy, error) {
	if text = strings.TrimSpace(text); text == "" || !utf8.ValidString(text) {
		return nil, aherr.New(aherr.Usage, "a note needs some text, in UTF-8").
			Hint(aherr.Command("ah", "vendor", "note", name, "why the edit exists"), "say what whoever updates the copy must know")
	}
	b, err := openBranch(ctx, repo)
	if err != nil {
		return nil, err
	}
	c, err := b.find(name)
	if err != nil || slices.Contains(c.Notes, text) {
		return c, err
	}
	c.Notes = append(c.Notes, text)
	change, err := store(b.manifest)
	if err != nil {
		return nil, err
	}
	commit, err := b.repo.CommitChanges(ctx, b.head.Commit, "Note a local edit of "+c.Name, change)
	if err == nil {
		err = b.land(ctx, commit)
	}
	return c, asRefusal(err)
}
