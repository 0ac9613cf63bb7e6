package specs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/internal/infra/trace"
	"ah/linter"
	"ah/rename"
	"ah/specgraph"
)

// A Renaming is a rename that is planned and not yet made.
type Renaming struct {
	From  string        `json:"from"`
	To    string        `json:"to"`
	Edits []rename.Edit `json:"edits"`
	Moves []Move        `json:"moves"`
	// Findings are the doubtful citations, and Kept the links that --keep left as they are.
	Findings []linter.Finding     `json:"findings"`
	Kept     []specgraph.Location `json:"kept"`
	// Commit is the commit that was made, if one was.
	Commit string `json:"commit,omitempty"`
	// Warnings name what the rename leaves for the user to change.
	Warnings []string `json:"-"`

	tree     *Tree
	result   *rename.Result
	trailers []string
}

// A Move is a file that goes along with an id.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Rename plans a rename. The tree must have been opened with its non-spec files.
func (t *Tree) Rename(ctx context.Context, from, to string, keep []string) (*Renaming, error) {
	from, to = asIDs(t.Graph, from, to)
	for _, f := range t.Graph.Files() {
		if doc := f.Doc(); !f.Guest && doc.Unreadable() && strings.Contains(doc.Text, from) {
			return nil, aherr.New(aherr.RenameInvalid, "cannot rename %s: %s names it and cannot be read in full, so a link might be missed", from, f.Path).
				Hint("ah lint", "fix that file first")
		}
	}
	declined, err := trace.NewKeep(keep, t.here(), nil)
	if err != nil {
		return nil, err
	}
	req := rename.Request{Declined: declined.Declined}
	if nodes := t.Graph.Lookup(from); len(nodes) == 1 && nodes[0].Entry() != nil {
		e := nodes[0].Entry()
		if req.Citations, err = t.citations(ctx, t.Graph.Holders(e.Sequence, e.Number)); err != nil {
			return nil, err
		}
	}
	res, err := req.Prepare(t.Graph, t.Layout, from, to)
	if err != nil {
		return nil, err
	}
	r := &Renaming{From: from, To: to, Edits: append([]rename.Edit{}, res.Edits...), Moves: []Move{}, tree: t, result: res}
	r.Findings, r.Kept = append([]linter.Finding{}, res.Findings...), append([]specgraph.Location{}, res.Declined...)
	if r.trailers, err = declined.Trailers(res.Declined, aherr.Command("ah", "rename", from, to, "--dry-run")); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(res.Paths)) {
		r.Moves = append(r.Moves, Move{path, res.Paths[path]})
	}
	r.Warnings = check.MoveWarnings(t.root, from, to, func(path string) bool {
		return slices.ContainsFunc(r.Edits, func(e rename.Edit) bool { return e.Path == path })
	})
	return r, nil
}

// A file is the old and the new path and text of one that a rename edits or moves.
type file struct{ from, to, before, after string }

func (r *Renaming) files(yield func(file) bool) {
	paths := slices.Collect(maps.Keys(r.result.Paths))
	for _, e := range r.Edits {
		paths = append(paths, e.Path)
	}
	slices.Sort(paths)
	for _, from := range slices.Compact(paths) {
		to := cmp.Or(r.result.Paths[from], from)
		if !yield(file{from, to, r.tree.Graph.File(from).Doc().Text, r.result.Graph.File(to).Doc().Text}) {
			return
		}
	}
}

// Write makes the rename on disk, whole or not at all.
func (r *Renaming) Write(ctx context.Context) error {
	var changes []disk.Change
	for f := range r.files {
		if f.before != f.after {
			changes = append(changes, disk.Replace(f.from, []byte(f.before), []byte(f.after)))
		}
		if f.from != f.to {
			changes = append(changes, disk.Move(f.from, f.to))
		}
	}
	if err := disk.Apply(ctx, r.tree.root, changes); err != nil {
		failure := aherr.New(aherr.RenameApply, "nothing was renamed: %w", err)
		failure.Remediation = aherr.From(err).Remediation
		return failure
	}
	return nil
}

// Land makes the rename as one commit, with the trailer that records it. The
// files that it changes must have no uncommitted work, which would be swept in.
func (r *Renaming) Land(ctx context.Context) error {
	repo := r.tree.repo
	if repo == nil {
		return aherr.New(aherr.NoRepository, "--commit needs a git repository").Hint(aherr.Command("ah", "rename", r.From, r.To), "rename without committing")
	}
	if r.From == r.To {
		return nil
	}
	if _, err := repo.Recover(ctx); err != nil {
		return err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	changes, err := r.changesTo(ctx, head.Commit)
	if err != nil {
		return err
	}
	tree, err := repo.WriteTree(ctx, head.Commit, changes)
	if err != nil {
		return err
	}
	hint := rename.Hint{From: r.From, To: r.To}
	message := "Rename " + strings.Replace(hint.String(), " -> ", " to ", 1) + "\n\n" + strings.Join(append([]string{hint.Trailer()}, r.trailers...), "\n") + "\n"
	id, err := repo.CommitTree(ctx, git.CommitRequest{Tree: tree, Parents: []git.OID{head.Commit}, Message: message})
	if err == nil {
		err = repo.Land(ctx, git.LandRequest{Head: head, Commit: id})
	}
	if aherr.Has(err, aherr.MergeAborted) {
		failure := aherr.From(err)
		failure.Code = aherr.RenameApply
		return failure
	}
	r.Commit = id
	return err
}

// changesTo returns the rename as changes to a commit's own blobs.
func (r *Renaming) changesTo(ctx context.Context, commit git.OID) (changes []git.Change, err error) {
	repo := r.tree.repo
	status, err := repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	dirty := slices.Concat(status.Staged, status.Modified)
	for f := range r.files {
		was, err := repo.Entry(ctx, commit, f.from)
		if err != nil {
			return nil, err
		}
		if !was.Exists() || slices.Contains(dirty, f.from) {
			return nil, uncommitted(f.from)
		}
		change := git.Change{Path: f.to, Mode: was.Mode, ID: was.ID}
		switch {
		case f.before == f.after:
		case repo.BlobID(f.before) == was.ID:
			change.ID, change.Text = "", f.after
		default:
			if change.ID, err = cleaned(ctx, repo, f, was.ID); err != nil {
				return nil, err
			}
		}
		if changes = append(changes, change); f.from != f.to {
			changes = append(changes, git.Change{Path: f.from, Delete: true})
		}
	}
	return changes, nil
}

// cleaned returns the new blob of a file that git converts as it checks it out.
func cleaned(ctx context.Context, repo *git.Repo, f file, committed git.OID) (git.OID, error) {
	before, err := repo.Clean(ctx, f.from, f.before)
	if err != nil {
		return "", err
	}
	if before != committed { // git status misses an edit to a file that is assumed unchanged
		return "", uncommitted(f.from)
	}
	return repo.Clean(ctx, f.to, f.after)
}

func uncommitted(path string) error {
	return aherr.New(aherr.RenameApply, "nothing was renamed: %s differs from what is committed, and --commit would sweep that in", path).
		Hint("git status", "commit or stash that work first, or rename without --commit")
}
