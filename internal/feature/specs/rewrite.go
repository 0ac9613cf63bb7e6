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
	"ah/rename"
)

// A rewrite is a change to the files on disk that is planned and not yet made.
type rewrite struct {
	tree   *Tree
	result *rename.Result
	// subject and trailers make the message of its commit.
	subject  string
	trailers []string
	failed   string   // starts the message of an error
	args     []string // those of ah that plan the same again, without --keep
}

// command returns the line that plans the same again, with some more flags.
func (r *rewrite) command(flags ...string) string {
	return r.tree.Command(slices.Concat(r.args, flags)...)
}

func (r *rewrite) dryRun(flags ...string) string { return r.command(append(flags, "--dry-run")...) }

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

// leftBehind returns warnings about what does not follow the rewrite, which changes some ids.
func (r *rewrite) leftBehind(ctx context.Context, ids ...rename.Hint) ([]string, error) {
	t := r.tree
	moves := check.Moves{Repo: t.repo, Root: t.root, IDs: ids, Paths: r.result.Paths, Rewrites: func(path string) bool {
		return slices.ContainsFunc(r.result.Edits, func(e rename.Edit) bool { return e.Path == path })
	}}
	if t.folder != nil {
		moves.Files = t.folder.Files()
	}
	return moves.LeftBehind(ctx)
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
