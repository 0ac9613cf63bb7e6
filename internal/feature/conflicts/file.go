package conflicts

import (
	"cmp"
	"context"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/feature/resolver"
	"ah/internal/infra/git"
	"ah/merge"
)

// maxFileBytes bounds each file of a package.
const maxFileBytes = 64 << 20

// A file is a conflict that merging by rows did not resolve.
type file struct {
	resolver.Case
	hunks []merge.Hunk
	// marked is its text with conflict markers, or "" if markers cannot show the
	// conflict.
	marked string
}

// load reads the sides of each conflict, once. Only a merge that is not yet
// committed can take resolutions.
func (s *Settlement) load(ctx context.Context) error {
	m := s.unresolved.Merge
	if uncommitted := m.Stage == selection.Proposed || m.Stage == selection.InProgress; s.files != nil || !uncommitted {
		return nil
	}
	byPath := map[string]git.Conflict{}
	for _, c := range m.Result.Conflicts {
		byPath[c.Path] = c
	}
	for _, open := range s.unresolved.Conflicts {
		f, err := s.loadFile(ctx, open, byPath[cmp.Or(open.From, open.Path)])
		if err != nil {
			return err
		}
		s.files = append(s.files, f)
	}
	return nil
}

func (s *Settlement) loadFile(ctx context.Context, open merge.Conflict, c git.Conflict) (f *file, err error) {
	repo := s.checker.Repo
	f = &file{hunks: open.Hunks, marked: open.Text}
	f.Path, f.Kind = open.Path, open.Kind
	if c.Path != "" && c.Path != open.Path { // one side moved it, which git took for a deletion
		f.Aliases, f.Kind = []string{c.Path}, string(git.ConflictContent)
		for side, entry := range []*git.Entry{&c.Ours, &c.Theirs} {
			if entry.Exists() {
				continue
			}
			if *entry, err = repo.Entry(ctx, s.unresolved.Merge.Tips[side].Commit, open.Path); err != nil {
				return nil, err
			}
		}
	}
	if err = f.readSides(ctx, repo, c); err == nil && f.marked == "" {
		f.marked, err = s.markedText(ctx, f)
	}
	return f, err
}

func (f *file) readSides(ctx context.Context, repo *git.Repo, c git.Conflict) (err error) {
	for side, entry := range map[**resolver.Side]git.Entry{&f.Base: c.Base, &f.Ours: c.Ours, &f.Theirs: c.Theirs} {
		if *side, err = readSide(ctx, repo, entry); err != nil {
			return err
		}
	}
	return nil
}

// readSide leaves out the content of a submodule, and of a file that is too large.
func readSide(ctx context.Context, repo *git.Repo, entry git.Entry) (*resolver.Side, error) {
	if !entry.Exists() {
		return nil, nil
	}
	side := &resolver.Side{OID: entry.ID, Mode: entry.Mode.String()}
	if entry.Mode == git.ModeSubmodule {
		return side, nil
	}
	text, err := repo.ReadBlob(ctx, entry.ID, maxFileBytes)
	if aherr.Has(err, aherr.LimitExceeded) {
		return side, nil
	}
	side.Content = []byte(text)
	return side, err
}

func (s *Settlement) markedText(ctx context.Context, f *file) (string, error) {
	binary := slices.ContainsFunc(f.Sides(), func(side *resolver.Side) bool { return resolver.IsBinary(string(side.Content)) })
	if binary || !f.resolvable() || f.Ours == nil || f.Theirs == nil {
		return "", nil
	}
	text, conflicts, err := git.MergeText(ctx, git.TextMergeRequest{
		Base: string(cmp.Or(f.Base, &resolver.Side{}).Content), Ours: string(f.Ours.Content), Theirs: string(f.Theirs.Content),
		OursLabel: s.unresolved.Names.Ours, TheirsLabel: s.unresolved.Names.Theirs,
	})
	if conflicts == 0 {
		text = "" // otherwise an unedited package would look like a resolution
	}
	return text, err
}

// resolvable reports whether writing or deleting one regular file resolves the
// conflict. Other conflicts involve several paths, and need `git merge`.
func (f *file) resolvable() bool {
	kinds := []git.ConflictKind{git.ConflictContent, git.ConflictAddAdd, git.ConflictModifyDelete, git.ConflictBinary, git.ConflictMode}
	return slices.Contains(kinds, git.ConflictKind(f.Kind)) && len(f.Sides()) > 0 && !slices.ContainsFunc(f.Sides(), func(side *resolver.Side) bool {
		return side.Content == nil || side.Mode != git.ModeFile.String() && side.Mode != git.ModeExecutable.String()
	})
}

// offered returns the initial answer for a package: the one in use, or else a
// proposal that only needs to be verified.
func (f *file) offered() *resolver.Answer {
	if f.Answer == nil && f.Proposal != nil && f.Proposal.Hold == "" {
		return f.Proposal
	}
	return f.Answer
}
