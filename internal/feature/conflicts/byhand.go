package conflicts

import (
	"context"
	"io/fs"
	"slices"

	"ah/internal/feature/check/selection"
	"ah/internal/feature/resolver"
	"ah/internal/infra/git"
	"ah/internal/trailer"
	"ah/merge/overlap"
)

// stagedByHand returns the conflicts of a merge in progress that a person has
// resolved in the index, each with its resolution. They are only stored for reuse,
// so any that cannot be read are skipped.
func (s *Settlement) stagedByHand(ctx context.Context) (files []*file) {
	repo, m := s.checker.Repo, s.unresolved.Merge
	if m.Stage != selection.InProgress {
		return nil
	}
	// What apply staged may come from a model, or include repairs that fit only this merge.
	if message, err := repo.MergeMessage(ctx); err != nil || trailer.HasOwn(message) {
		return nil
	}
	plain, err := repo.Merge(ctx, git.MergeRequest{Ours: m.Tips[overlap.Ours].Commit, Theirs: m.Tips[overlap.Theirs].Commit})
	if err != nil {
		return nil
	}
	for _, c := range plain.Conflicts {
		if slices.ContainsFunc(m.Result.Conflicts, func(open git.Conflict) bool { return open.Path == c.Path }) {
			continue
		}
		if f, err := s.staged(ctx, c); err == nil {
			files = append(files, f)
		}
	}
	return files
}

// staged returns a conflict with its resolution from the index, if that is valid.
func (s *Settlement) staged(ctx context.Context, c git.Conflict) (*file, error) {
	repo, f := s.checker.Repo, &file{}
	f.Path = c.Path
	if err := f.readSides(ctx, repo, c); err != nil {
		return nil, err
	}
	entry, err := repo.Entry(ctx, s.unresolved.Merge.Index, c.Path)
	if err != nil {
		return nil, err
	}
	side, err := readSide(ctx, repo, entry)
	if err != nil {
		return nil, err
	}
	if side == nil { // it may only have moved, and a deletion would then lose it
		return nil, fs.ErrNotExist
	}
	r := resolver.Resolution{Path: c.Path, Action: resolver.Write, Mode: side.Mode, Content: side.Content, Origin: resolver.ByPerson}
	f.Answer = &resolver.Answer{Resolution: r}
	return f, resolver.Validate([]resolver.File{f.File}, []resolver.Resolution{r}, resolver.DefaultMaxFileBytes)
}
