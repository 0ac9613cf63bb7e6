package git

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	aherr "ah/errors"
)

// A WorkFile is a path that is tracked, or untracked and not ignored.
type WorkFile struct {
	Path string
	Mode Mode // from the index, or from the disk if untracked
	ID   OID  // the staged blob (our side, if unmerged); "" if untracked

	// SkipWorktree marks a file that a sparse checkout keeps off the disk: read ID instead.
	SkipWorktree bool
}

// WorkFiles returns the work tree's files, sorted by path. A tracked file is
// listed even if it was deleted from the disk. A nested repository counts as a submodule.
func (r *Repo) WorkFiles(ctx context.Context) ([]WorkFile, error) {
	if err := r.NeedWorkTree(); err != nil {
		return nil, err
	}
	files, err := r.trackedFiles(ctx, r.indexFile)
	if err != nil {
		return nil, err
	}
	untracked, err := r.git("ls-files", "-z", "--others", "--exclude-standard").records(ctx)
	for _, path := range untracked {
		if info, err := os.Lstat(r.workPath(path)); err == nil { // else it has vanished since
			files = append(files, WorkFile{Path: strings.TrimSuffix(path, "/"), Mode: modeOnDisk(info.Mode())})
		}
	}
	slices.SortFunc(files, func(a, b WorkFile) int { return cmp.Compare(a.Path, b.Path) })
	return files, err
}

func (r *Repo) trackedFiles(ctx context.Context, index string) ([]WorkFile, error) {
	records, err := r.git("ls-files", "-z", "--stage", "-t").index(index).records(ctx)
	files := make([]WorkFile, 0, len(records))
	for _, record := range records {
		tag, rest, _ := strings.Cut(record, " ")
		f, stage, err := parseStage(rest)
		if err != nil {
			return nil, err
		}
		file := WorkFile{f.Path, f.Mode, f.ID, tag == "S"}
		if last := len(files) - 1; last < 0 || files[last].Path != f.Path {
			files = append(files, file)
		} else if stage == 2 {
			files[last] = file
		}
	}
	return files, err
}

func modeOnDisk(mode fs.FileMode) Mode {
	switch {
	case mode.IsDir():
		return ModeSubmodule
	case mode&fs.ModeSymlink != 0:
		return ModeSymlink
	case mode&0o100 != 0:
		return ModeExecutable
	}
	return ModeFile
}

// IgnoredFiles returns the ignored, untracked files at or under path.
func (r *Repo) IgnoredFiles(ctx context.Context, path string) ([]string, error) {
	if err := r.NeedWorkTree(); err != nil {
		return nil, err
	}
	return r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", cmp.Or(path, ".")).records(ctx)
}

// Attribute returns, for each path, the value of a git attribute such as
// "merge": its text, or "set", "unset" or "unspecified".
func (r *Repo) Attribute(ctx context.Context, name string, paths []string) (map[string]string, error) {
	if strings.HasPrefix(name, "-") {
		return nil, aherr.New(aherr.Usage, "%q is not the name of an attribute", name)
	}
	records, err := r.git("check-attr", "-z", "--stdin", name).input(join(paths, "\x00")).records(ctx)
	if err != nil {
		return nil, err
	}
	values := make(map[string]string, len(paths))
	for ; len(records) >= 3; records = records[3:] {
		values[records[0]] = records[2]
	}
	return values, nil
}

// Export checks a tree out, with git's filters and line ends, into a new
// folder outside the repository. It returns the folder, which [Repo.Close] removes.
func (r *Repo) Export(ctx context.Context, tree OID) (dir string, err error) {
	if err := checkIDs(tree); err != nil {
		return "", err
	}
	index, err := r.tempFile("index")
	if err != nil {
		return "", err
	}
	if dir, err = r.tempDir(); err != nil {
		return "", err
	}
	git := r.scratchGit("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
		"read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
	git.dir = dir
	return dir, git.index(index).with("GIT_WORK_TREE=" + dir).run(ctx)
}
