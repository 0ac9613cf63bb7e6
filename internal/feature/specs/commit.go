package specs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/trace"
	"ah/linter"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// message returns the message of the commit that makes the rewrite.
func (r *rewrite) message() string {
	return strings.TrimSpace(r.subject+"\n\n"+strings.Join(r.trailers, "\n")) + "\n"
}

// land makes the change as one commit, if there is any. Uncommitted work must neither
// be swept into it nor hide something that it should change, so replan must come to
// the same change on the tree as it is committed.
func (r *rewrite) land(ctx context.Context, replan func(*Tree) (*rewrite, error)) (git.OID, error) {
	repo := r.tree.repo
	if repo == nil {
		return "", aherr.New(aherr.NoRepository, "--commit needs a git repository").Hint(r.command(), "change the files without committing")
	}
	if _, err := repo.Recover(ctx); err != nil {
		return "", err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return "", err
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return "", err
	}
	dirty := slices.Compact(slices.Sorted(slices.Values(slices.Concat(status.Staged, status.Modified))))
	changes, err := r.changesTo(ctx, head.Commit, dirty)
	if err != nil {
		return "", err
	}
	if err := r.needNothingHidden(ctx, head.Commit, dirty, replan); err != nil || len(changes) == 0 {
		return "", err
	}
	tree, err := repo.WriteTree(ctx, head.Commit, changes)
	if err != nil {
		return "", err
	}
	id, err := repo.CommitTree(ctx, git.CommitRequest{Tree: tree, Parents: []git.OID{head.Commit}, Message: r.message()})
	if err == nil {
		err = repo.Land(ctx, git.LandRequest{Head: head, Commit: id})
	}
	if aherr.Has(err, aherr.MergeAborted) {
		failure := aherr.From(err)
		failure.Code = aherr.RenameApply
		return "", failure
	}
	return id, err
}

// changesTo returns the rewrite as changes to a commit's own blobs.
func (r *rewrite) changesTo(ctx context.Context, commit git.OID, dirty []string) (changes []git.Change, err error) {
	repo := r.tree.repo
	for _, f := range r.files() {
		was, err := repo.Entry(ctx, commit, f.from)
		switch {
		case err != nil:
			return nil, err
		case !was.Exists():
			return nil, r.neverCommitted(f.from, "add it")
		case slices.Contains(dirty, f.from):
			return nil, r.uncommitted(f.from, "sweep that in")
		}
		change := git.Change{Path: f.to, Mode: was.Mode, ID: was.ID}
		switch {
		case f.before == f.after:
		case repo.BlobID(f.before) == was.ID:
			change.ID, change.Text = "", f.after
		default:
			if change.ID, err = r.cleaned(ctx, f, was.ID); err != nil {
				return nil, err
			}
		}
		if changes = append(changes, change); f.from != f.to {
			changes = append(changes, git.Change{Path: f.from, Delete: true})
		}
	}
	return changes, r.needCommittedTargets(ctx, commit, dirty)
}

// needCommittedTargets fails if a link is to follow a move or a retitling that may
// not be committed itself.
func (r *rewrite) needCommittedTargets(ctx context.Context, commit git.OID, dirty []string) error {
	for _, e := range r.result.Edits {
		path := e.Node.File.Path
		switch was, err := r.tree.repo.Entry(ctx, commit, path); {
		case err != nil:
			return err
		case !was.Exists():
			return r.neverCommitted(path, "link to a file that the commit lacks")
		case e.Node.Index != 0 && slices.Contains(dirty, path):
			return r.uncommitted(path, "link to it without that work")
		}
	}
	return nil
}

// needNothingHidden fails if the committed tree has something to rewrite, or a
// doubtful citation to list, that the files on disk no longer show.
func (r *rewrite) needNothingHidden(ctx context.Context, commit git.OID, dirty []string, replan func(*Tree) (*rewrite, error)) error {
	if commit == "" || len(dirty) == 0 {
		return nil
	}
	store := load.NewStore(ctx, r.tree.repo, load.Options{NoCache: true})
	committed, err := r.tree.asCommitted(ctx, store, commit, dirty)
	if err != nil {
		return err
	}
	whole, err := replan(committed)
	if err := cmp.Or(store.Err(), ctx.Err()); err != nil {
		return err
	}
	if err != nil {
		return aherr.New(aherr.RenameApply, "%s: --commit leaves out your uncommitted work, and without that: %w", r.failed, err).
			Hint("git status", commitOrStash)
	}
	planned, needed := r.files(), whole.files()
	if len(planned) == 0 && whole.isMadeIn(r.tree.Graph) {
		return whole.alreadyMade()
	}
	for _, f := range slices.Concat(needed, planned) {
		if !slices.Contains(planned, f) || !slices.Contains(needed, f) {
			return r.hidden(f.from, dirty)
		}
	}
	for _, doubt := range whole.result.Findings {
		if doubtsIn(whole.result, doubt.Path) > doubtsIn(r.result, doubt.Path) {
			return r.hidden(doubt.Path, dirty)
		}
	}
	return nil
}

func doubtsIn(res *rename.Result, path string) int {
	return len(slices.DeleteFunc(slices.Clone(res.Findings), func(f linter.Finding) bool { return f.Path != path }))
}

// asCommitted returns the tree without its uncommitted work.
func (t *Tree) asCommitted(ctx context.Context, store *load.Store, commit git.OID, dirty []string) (*Tree, error) {
	var put []*specgraph.File
	var remove []string
	for _, f := range t.Graph.Files() {
		if e, err := t.repo.Entry(ctx, commit, f.Path); err != nil {
			return nil, err
		} else if !e.Exists() || e.Mode == git.ModeTree {
			remove = append(remove, f.Path)
		}
	}
	set := store.WithLayout(t.Layout, commit)
	for _, path := range dirty {
		e, err := t.repo.Entry(ctx, commit, path)
		if err != nil {
			return nil, err
		}
		if !e.Exists() || e.Mode == git.ModeTree || t.Layout.Class(path) == layout.Ignored {
			continue
		}
		f, err := set.File(git.File{Path: path, Entry: e})
		if err != nil {
			return nil, err
		}
		put = append(put, f)
	}
	committed := *t
	committed.Graph = t.Graph.With(put, remove)
	return &committed, nil
}

// isMadeIn reports whether the rewrite changes something, and g has exactly that change.
func (r *rewrite) isMadeIn(g *specgraph.Graph) bool {
	files := r.files()
	withLF := strings.NewReplacer("\r\n", "\n").Replace // git may convert line ends as it checks out
	return len(files) > 0 && !slices.ContainsFunc(files, func(f file) bool {
		now, isLeft := g.File(f.to), r.result.Graph.File(f.from) == nil && g.File(f.from) != nil
		return now == nil || isLeft || withLF(now.Doc().Text) != withLF(f.after)
	})
}

// alreadyMade is the refusal to commit what an earlier run has written to the disk.
func (r *rewrite) alreadyMade() error {
	failure := aherr.New(aherr.RenameApply, "nothing was committed: the repairs are already on disk, and --commit commits only those that it makes")
	add, commit := r.commitCommands()
	return failure.Hint(add, "stage them").Hint(commit, "commit them")
}

// commitCommands returns the commands that commit the rewrite once it is on the disk.
func (r *rewrite) commitCommands() (add, commit string) {
	var added, paths []string
	for _, f := range r.files() {
		from, to := r.tree.FromHere(f.from), r.tree.FromHere(f.to)
		added, paths = append(added, to), append(paths, from, to)
	}
	words := []string{"git", "commit", "-m", r.subject}
	for _, trailer := range r.trailers {
		words = append(words, "--trailer", trailer)
	}
	return aherr.Command(slices.Concat([]string{"git", "add", "--"}, added)...), aherr.Command(slices.Concat(words, []string{"--"}, slices.Compact(paths))...)
}

// recordMoves returns the steps that commit the rewrite with its trailers, for when no
// commit was made. They are those of RecordKept if no entry moves, or if a file that
// moves was never committed, since git commit cannot name that one's old path.
func (r *rewrite) recordMoves(ctx context.Context) ([]aherr.Step, error) {
	isMove := func(trailer string) bool { return !strings.HasPrefix(trailer, trace.KeepTrailer) }
	if r.tree.repo == nil || !slices.ContainsFunc(r.trailers, isMove) {
		return r.RecordKept(), nil
	}
	head, err := r.tree.repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return r.RecordKept(), err
	}
	for from := range r.result.Paths {
		if was, err := r.tree.repo.Entry(ctx, head.Commit, from); err != nil || !was.Exists() {
			return r.RecordKept(), err
		}
	}
	add, commit := r.commitCommands()
	return []aherr.Step{
		{Command: add, Description: "read the changes, and stage them", Human: true},
		{Command: commit, Description: "commit them, with the trailers that let open branches follow"},
	}, nil
}

// RecordKept returns the step that records the lines that --keep left as they are, if
// there are any, for when no commit was made.
func (r *rewrite) RecordKept() []aherr.Step {
	var flags []string
	for _, trailer := range r.trailers {
		if strings.HasPrefix(trailer, trace.KeepTrailer) {
			flags = append(flags, "--trailer", trailer)
		}
	}
	if len(flags) == 0 || r.tree.repo == nil {
		return nil
	}
	return []aherr.Step{{
		Command:     aherr.Command(append([]string{"git", "commit", "--allow-empty", "--only", "-m", "Keep citations as they are"}, flags...)...),
		Description: "record --keep, or else a merge check asks for the rewrite again",
	}}
}

// cleaned returns the new blob of a file that git converts as it checks it out.
func (r *rewrite) cleaned(ctx context.Context, f file, committed git.OID) (git.OID, error) {
	before, err := r.tree.repo.Clean(ctx, f.from, f.before)
	if err != nil {
		return "", err
	}
	if before != committed { // git status misses an edit to a file that is assumed unchanged
		return "", r.uncommitted(f.from, "sweep that in")
	}
	return r.tree.repo.Clean(ctx, f.to, f.after)
}

const commitOrStash = "commit or stash that work first, or leave out --commit"

func (r *rewrite) uncommitted(path, harm string) error {
	return aherr.New(aherr.RenameApply, "%s: %s differs from what is committed, and --commit would %s", r.failed, path, harm).
		Hint("git status", commitOrStash)
}

func (r *rewrite) neverCommitted(path, harm string) error {
	return aherr.New(aherr.RenameApply, "%s: %s is not committed yet, and --commit would %s", r.failed, path, harm).
		Hint("git status", "commit that file first, or leave out --commit")
}

func (r *rewrite) hidden(path string, dirty []string) error {
	if slices.Contains(dirty, path) {
		return r.uncommitted(path, "leave the committed version out of date")
	}
	return aherr.New(aherr.RenameApply, "%s: --commit leaves out your uncommitted work, and without that %s needs a different change", r.failed, path).
		Hint("git status", commitOrStash)
}
