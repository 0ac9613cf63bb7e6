package demo

import (
	"context"
	"io/fs"
	"strings"

	"ah/fixtures"
	"ah/internal/infra/git"
)

// A Branch is one side of the demo's merge: a single commit.
type Branch struct {
	Name    string   `json:"name"`
	Subject string   `json:"subject"`
	Paths   []string `json:"paths"`
}

// build commits a dialect's sample, and leaves Main checked out. The sample has
// three commits: base, and one for each branch. For each, a folder of that name
// holds the files that it writes, and NAME.txt its message.
func build(ctx context.Context, repo *git.Repo, dialect string) ([]Branch, error) {
	sample, err := fixtures.Repo("demo-" + dialect)
	if err != nil {
		return nil, err
	}
	base, _, err := commit(ctx, repo, sample, "base", "")
	if err != nil {
		return nil, err
	}
	var branches []Branch
	for _, name := range []string{Feature, Main} {
		tip, branch, err := commit(ctx, repo, sample, name, base)
		if err != nil {
			return nil, err
		}
		if err := repo.Checkout(ctx, name, tip); err != nil {
			return nil, err
		}
		branches = append([]Branch{branch}, branches...)
	}
	return branches, nil
}

func commit(ctx context.Context, repo *git.Repo, sample fs.FS, name string, parent git.OID) (git.OID, Branch, error) {
	message, err := fs.ReadFile(sample, name+".txt")
	if err != nil {
		return "", Branch{}, err
	}
	branch := Branch{Name: name, Subject: strings.TrimSpace(string(message))}
	var changes []git.Change
	if err := fs.WalkDir(sample, name, func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		text, err := fs.ReadFile(sample, file)
		path := strings.TrimPrefix(file, name+"/")
		changes, branch.Paths = append(changes, git.Change{Path: path, Text: string(text)}), append(branch.Paths, path)
		return err
	}); err != nil {
		return "", Branch{}, err
	}
	id, err := repo.CommitChanges(ctx, parent, branch.Subject, changes...)
	return id, branch, err
}
