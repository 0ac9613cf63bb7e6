package specs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/rename"
)

// A rewrite is a change to the files on disk that is planned and not yet made.
type rewrite struct {
	tree     *Tree
	result   *rename.Result
	trailers []string // for the lines that --keep left as they are
	// failed starts the message of an error, and command plans the same again.
	failed, command string
}

// A file is the old and the new path and text of one that a rewrite edits or moves.
type file struct{ from, to, before, after string }

func (r *rewrite) files() (files []file) {
	paths := slices.Collect(maps.Keys(r.result.Paths))
	for _, e := range r.result.Edits {
		paths = append(paths, e.Path)
	}
	slices.Sort(paths)
	for _, from := range slices.Compact(paths) {
		to := cmp.Or(r.result.Paths[from], from)
		files = append(files, file{from, to, r.tree.Graph.File(from).Doc().Text, r.result.Graph.File(to).Doc().Text})
	}
	return files
}

// moveWarnings name what a change of id leaves for the user to change.
func (r *rewrite) moveWarnings(from, to string) []string {
	return check.MoveWarnings(r.tree.root, from, to, func(path string) bool {
		return slices.ContainsFunc(r.result.Edits, func(e rename.Edit) bool { return e.Path == path })
	})
}

// Patch returns the change as text that `git apply` takes.
func (r *rewrite) Patch() string {
	quote := func(path string) string {
		if strings.ContainsFunc(path, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' }) {
			return strconv.Quote(path)
		}
		return path
	}
	var b strings.Builder
	for _, f := range r.files() {
		from, to := quote("a/"+f.from), quote("b/"+f.to)
		fmt.Fprintf(&b, "diff --git %s %s\n", from, to)
		if f.from != f.to {
			fmt.Fprintf(&b, "rename from %s\nrename to %s\n", quote(f.from), quote(f.to))
		}
		b.WriteString(udiff.Unified(from, to, f.before, f.after))
	}
	return b.String()
}

// Write makes the change on disk, whole or not at all.
func (r *rewrite) Write(ctx context.Context) error {
	var changes []disk.Change
	for _, f := range r.files() {
		if f.before != f.after {
			changes = append(changes, disk.Replace(f.from, []byte(f.before), []byte(f.after)))
		}
		if f.from != f.to {
			changes = append(changes, disk.Move(f.from, f.to))
		}
	}
	if err := disk.Apply(ctx, r.tree.root, changes); err != nil {
		failure := aherr.New(aherr.RenameApply, "%s: %w", r.failed, err)
		failure.Remediation = aherr.From(err).Remediation
		return failure
	}
	return nil
}

// land makes the change as one commit, if there is any. The files that it changes
// must have no uncommitted work, which would be swept in.
func (r *rewrite) land(ctx context.Context, subject string, trailers ...string) (git.OID, error) {
	repo := r.tree.repo
	if repo == nil {
		return "", aherr.New(aherr.NoRepository, "--commit needs a git repository").Hint(r.command, "change the files without committing")
	}
	if len(r.files()) == 0 {
		return "", nil
	}
	if _, err := repo.Recover(ctx); err != nil {
		return "", err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return "", err
	}
	changes, err := r.changesTo(ctx, head.Commit)
	if err != nil {
		return "", err
	}
	tree, err := repo.WriteTree(ctx, head.Commit, changes)
	if err != nil {
		return "", err
	}
	message := strings.TrimSpace(subject+"\n\n"+strings.Join(append(trailers, r.trailers...), "\n")) + "\n"
	id, err := repo.CommitTree(ctx, git.CommitRequest{Tree: tree, Parents: []git.OID{head.Commit}, Message: message})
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
func (r *rewrite) changesTo(ctx context.Context, commit git.OID) (changes []git.Change, err error) {
	repo := r.tree.repo
	status, err := repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	dirty := slices.Concat(status.Staged, status.Modified)
	for _, f := range r.files() {
		was, err := repo.Entry(ctx, commit, f.from)
		if err != nil {
			return nil, err
		}
		if !was.Exists() || slices.Contains(dirty, f.from) {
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
		was, err := r.tree.repo.Entry(ctx, commit, path)
		if err != nil {
			return err
		}
		if !was.Exists() || e.Node.Index != 0 && slices.Contains(dirty, path) {
			return r.uncommitted(path, "link to it without that work")
		}
	}
	return nil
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

func (r *rewrite) uncommitted(path, harm string) error {
	return aherr.New(aherr.RenameApply, "%s: %s differs from what is committed, and --commit would %s", r.failed, path, harm).
		Hint("git status", "commit or stash that work first, or leave out --commit")
}
