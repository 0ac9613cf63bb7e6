package git

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	aherr "ah/errors"
)

// checkObstacles fails if there is uncommitted work at a path that the landing writes.
// Git's own check names only one file, and lets ignored files be overwritten.
func (l *landing) checkObstacles(ctx context.Context) error {
	r := l.repo
	changes, diffErr := r.Diff(ctx, l.from, l.journal.To)
	staged, stagedErr := r.stagedFiles(ctx, r.draftIndex())
	edited, editedErr := l.git("diff-files", "--name-only", "-z", "--ignore-submodules").records(ctx)
	if err := cmp.Or(diffErr, stagedErr, editedErr); err != nil {
		return err
	}
	fold := func(path string) string { return path }
	if r.configTrue("core.ignoreCase") {
		fold = strings.ToLower
	}
	modified, leaving := setOf(edited), map[string]bool{}
	for _, d := range changes {
		if !d.New.Exists() {
			leaving[fold(d.Path)] = true
		}
	}
	var obstacles []string
	for _, d := range changes {
		switch file := staged[d.Path]; {
		case file.is(d.New): // git leaves it alone
		case !file.is(d.Old) || modified[d.Path]:
			obstacles = append(obstacles, d.Path)
		case !d.Old.Exists() || d.Old.Mode == ModeSubmodule && d.New.Exists():
			for _, path := range r.occupants(d.Path, d.New.Mode) {
				if !leaving[fold(path)] {
					obstacles = append(obstacles, path)
				}
			}
		}
	}
	// A conflict can be at a path that keeps our content. Aborting the merge would reset it.
	for _, c := range l.conflicts {
		if modified[c.Path] {
			obstacles = append(obstacles, c.Path)
		}
	}
	if l.req.Index != "" { // git cannot stash while paths are unmerged
		return r.refuse(overwritten, obstacles, "move them away, or stage them to make them part of the merge", "add", "--force")
	}
	return r.inTheWay(obstacles)
}

const overwritten = "uncommitted work would be overwritten"

func (r *Repo) inTheWay(paths []string) error {
	return r.refuse(overwritten, paths, "commit it or set it aside, then run the command again", "stash", "push", "--all")
}

// refuse returns an error that lists paths, or nil if there are none. Its hint is
// the given git command with the paths as arguments.
func (r *Repo) refuse(why string, paths []string, hint string, command ...string) error {
	if len(paths) == 0 {
		return nil
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	const most = 10
	list := strings.Join(paths[:min(len(paths), most)], ", ")
	if len(paths) > most {
		list += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	git := []string{"git"}
	if r.prefix != "" {
		git = append(git, "-C", r.root)
	}
	return aherr.New(aherr.MergeAborted, "%s, so nothing was changed: %s", why, list).
		Hint(aherr.Command(slices.Concat(git, command, []string{"--"}, paths)...), hint)
}

func (f WorkFile) is(e Entry) bool { return f.ID == e.ID && f.Mode == e.Mode }

// occupants returns the files on disk that must be removed before path can be created.
func (r *Repo) occupants(path string, mode Mode) []string {
	if at, ok := r.firstFile(path); ok {
		return []string{at}
	}
	if mode == ModeSubmodule {
		return nil
	}
	var found []string
	_ = fs.WalkDir(os.DirFS(r.workPath(path)), ".", func(name string, d fs.DirEntry, err error) error {
		if d != nil && (err != nil || !d.IsDir()) { // a folder that cannot be read may hold anything
			found = append(found, strings.TrimSuffix(path+"/"+name, "/."))
		}
		return nil
	})
	return found
}

// firstFile returns the shortest prefix of path that exists on disk and is not a
// folder. It does not follow symlinks.
func (r *Repo) firstFile(path string) (string, bool) {
	at := "."
	for name := range strings.SplitSeq(path, "/") {
		at = child(at, name)
		info, err := os.Lstat(r.workPath(at))
		if err != nil {
			break
		}
		if !info.IsDir() {
			return at, true
		}
	}
	return "", false
}

// stagedFiles returns an index file's entries by path.
func (r *Repo) stagedFiles(ctx context.Context, index string) (map[string]WorkFile, error) {
	files, err := r.trackedFiles(ctx, index)
	byPath := make(map[string]WorkFile, len(files))
	for _, f := range files {
		byPath[f.Path] = f
	}
	return byPath, err
}
