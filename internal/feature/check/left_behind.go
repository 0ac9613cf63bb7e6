package check

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
	"ah/merge"
	"ah/rename"
	"ah/specgraph/speckit"
)

// Moves are what a rename or a repair moves and rewrites.
type Moves struct {
	// Repo is nil outside a repository, and Root is "" in a bare one.
	Repo *git.Repo
	Root string
	// Files are all the files before the change. One without a blob's id is on disk.
	Files []git.File
	// IDs are the ids that change, and Paths maps each file that moves to its new path.
	IDs   []rename.Hint
	Paths map[string]string
	// Rewrites reports whether the change edits a file.
	Rewrites func(path string) bool
}

// LeftBehind returns warnings about what does not follow the moves, and is for the
// user to change: untracked settings, symbolic links and ignored files.
func (m Moves) LeftBehind(ctx context.Context) ([]string, error) {
	folders := m.folders()
	links, linksErr := m.brokenSymlinks(ctx, folders)
	ignored, ignoredErr := m.ignoredFiles(ctx, folders)
	return slices.Concat(m.staleSettings(), links, ignored), cmp.Or(linksErr, ignoredErr)
}

func (m Moves) staleSettings() (warnings []string) {
	for _, id := range m.IDs {
		warning := speckit.StaleActiveFeature(id.From, id.To, func(file string) ([]byte, error) {
			if m.Root == "" || m.Rewrites(file) {
				return nil, fs.ErrNotExist
			}
			return disk.ReadFile(m.Root, file)
		})
		if warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// folders maps each folder that all its files leave to the one that they go to.
func (m Moves) folders() map[string]string {
	folders := map[string]string{}
	for _, from := range slices.Sorted(maps.Keys(m.Paths)) {
		for to := m.Paths[from]; from != to && path.Base(from) == path.Base(to); {
			from, to = path.Dir(from), path.Dir(to)
			folders[from] = to
		}
	}
	for _, f := range m.Files {
		for dir := cmp.Or(m.Paths[f.Path], f.Path); dir != "."; {
			dir = path.Dir(dir)
			delete(folders, dir)
		}
	}
	return folders
}

// maxListed is how many ignored files a warning names.
const maxListed = 5

func (m Moves) ignoredFiles(ctx context.Context, folders map[string]string) (warnings []string, err error) {
	if m.Repo == nil || m.Root == "" {
		return nil, nil
	}
	for _, from := range slices.Sorted(maps.Keys(folders)) {
		if folders[path.Dir(from)] != "" {
			continue
		}
		ignored, err := m.Repo.IgnoredFiles(ctx, from)
		if err != nil {
			return nil, err
		}
		if len(ignored) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s moves to %s without its ignored files; move or remove %s", from, folders[from], phrase.List(ignored, maxListed)))
		}
	}
	return warnings, nil
}

// leftBehind returns the warnings about what does not follow a merge's repairs.
func (r *run) leftBehind(report *merge.Report) (_ []string, err error) {
	if len(report.Repairs) == 0 || r.req.AnyNumbers {
		return nil, nil
	}
	m := Moves{Repo: r.Repo, Root: r.Repo.Root(), Paths: map[string]string{}, Rewrites: func(path string) bool {
		return slices.ContainsFunc(report.Repairs, func(repair merge.Repair) bool { return repair.Path == path })
	}}
	for _, repair := range report.Repairs {
		if repair.Kind == merge.Renumber && !repair.Citation {
			m.IDs = append(m.IDs, rename.Hint{From: repair.From, To: repair.To})
		}
	}
	for _, w := range report.Preview().Repairs {
		if w.From != "" && w.From != w.Path {
			m.Paths[w.From] = w.Path
		}
	}
	if len(m.Paths) > 0 {
		if m.Files, err = r.Repo.Walk(r.ctx, r.merge.Result.Tree, "", nil); err != nil {
			return nil, err
		}
	}
	return m.LeftBehind(r.ctx)
}
