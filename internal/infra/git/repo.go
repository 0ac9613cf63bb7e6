// Package git is the only code in ah that runs git.
//
// Reading and merging change no file, index entry, ref or object of the
// repository. New blobs, trees and commits go to a scratch object store, which
// every method can read and [Repo.Close] removes; [Repo.Land] copies from it
// what a commit needs.
//
// Paths are slash-separated and relative to the root of the work tree. Errors
// carry an [aherr.Code]. A Repo is safe for concurrent use.
package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	aherr "ah/errors"
)

// minVersion is the first git with `merge-tree --write-tree`.
const minVersion = "2.38"

// A Repo is an open repository.
type Repo struct {
	root, gitDir, commonDir, prefix string
	objectDir, indexFile            string
	objectFormat                    string // "sha1" or "sha256"
	replaced                        bool   // replace refs exist
	version                         string
	env                             []string // the user's environment, with every location made absolute
	scratch                         string   // holds all temporary files

	batch     *batchReader
	inProcess func() objectReader // nil where stock git is faster, or go-git would be wrong

	configMu sync.RWMutex
	config   []setting

	trees, commits sync.Map // by OID
	diffs          sync.Map // by two OIDs
	surveyed       atomic.Pointer[survey]
}

// Open opens the repository that git would use in dir, honouring GIT_DIR and
// related variables. The caller must call [Repo.Close].
func Open(ctx context.Context, dir string) (*Repo, error) { return open(ctx, dir, os.Environ()) }

func open(ctx context.Context, dir string, env []string) (*Repo, error) {
	if _, err := os.Stat(cmp.Or(dir, ".")); err != nil {
		return nil, aherr.New(aherr.NoRepository, "%w", err).Hint("pwd", "run ah in a folder of the repository")
	}
	r := new(Repo)
	git := func(args ...string) *command {
		return (&command{dir: dir, env: env, args: args}).with(plumbing...)
	}
	var versionErr, configErr error
	var wg sync.WaitGroup
	wg.Go(func() { r.version, versionErr = checkVersion(ctx, git("--version")) })
	wg.Go(func() { r.config, configErr = readConfig(ctx, git) })
	locateErr := r.locate(ctx, git)
	wg.Wait()
	if err := cmp.Or(versionErr, locateErr, configErr); err != nil {
		return nil, err
	}
	if err := r.makeScratch(); err != nil {
		return nil, err
	}
	r.pinEnvironment(env)
	r.batch = &batchReader{repo: r}
	r.inProcess = sync.OnceValue(r.chooseInProcess)
	return r, nil
}

// Close ends the helper processes and removes the scratch objects and every
// temporary file. It works after a cancellation, and can be called twice.
func (r *Repo) Close() error {
	r.batch.close()
	return fileError(os.RemoveAll(r.scratch))
}

// Root returns the absolute path of the work tree, or "" if there is none.
func (r *Repo) Root() string { return r.root }

// GitDir returns the absolute path of this worktree's git directory.
func (r *Repo) GitDir() string { return r.gitDir }

// CommonDir returns the absolute path of the git directory that all worktrees share.
func (r *Repo) CommonDir() string { return r.commonDir }

// Prefix returns the folder given to [Open], from the root and with a final
// slash, or "" at the root.
func (r *Repo) Prefix() string { return r.prefix }

// Version returns git's version, such as "2.39.5".
func (r *Repo) Version() string { return r.version }

// HooksDir returns the absolute path of the folder whose hooks git runs, by
// core.hooksPath if that is set. It need not exist.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	dir, err := r.git("rev-parse", "--path-format=absolute", "--git-path", "hooks").line(ctx)
	return filepath.FromSlash(dir), err
}

func checkVersion(ctx context.Context, git *command) (string, error) {
	out, err := git.line(ctx)
	if ctx.Err() != nil || aherr.Has(err, aherr.GitUnusable) {
		return "", err
	}
	version := strings.TrimPrefix(out, "git version ")
	if err != nil || slices.Compare(release(version), release(minVersion)) < 0 {
		return "", aherr.New(aherr.GitUnusable, "ah needs git %s or later, and the git on PATH says %q", minVersion, out).
			Hint("git --version", "install a later git, and put it first on PATH")
	}
	return version, nil
}

// release returns the major and minor number of a version, or zeros.
func release(version string) []int {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return []int{0, 0}
	}
	return []int{major, minor}
}

// locate finds the repository's parts with one process.
func (r *Repo) locate(ctx context.Context, git func(...string) *command) error {
	const fixed = 7 // lines before the replace refs
	out, err := git("rev-parse", "--path-format=absolute", "--is-inside-work-tree", "--show-object-format",
		"--show-prefix", "--git-dir", "--git-common-dir", "--git-path", "objects", "--git-path", "index",
		"--glob=refs/replace/*", "--show-toplevel").output(ctx)
	lines := split(out, "\n")
	// Without a work tree the last option fails, after the others have answered.
	if noWorkTree := len(lines) >= fixed && lines[0] == "false"; err != nil && (!noWorkTree || ctx.Err() != nil) {
		return openError(err)
	}
	if err == nil && len(lines) > fixed {
		r.root, lines = filepath.FromSlash(lines[len(lines)-1]), lines[:len(lines)-1]
	}
	if len(lines) < fixed || checkIDs(lines[fixed:]...) != nil {
		return aherr.New(aherr.NoRepository, "cannot read the repository's location from %q", out).
			Hint("pwd", "move the repository to a path with no line break in it")
	}
	r.objectFormat, r.prefix, r.replaced = lines[1], lines[2], len(lines) > fixed
	for i, field := range []*string{&r.gitDir, &r.commonDir, &r.objectDir, &r.indexFile} {
		*field = filepath.FromSlash(lines[3+i])
	}
	return nil
}

func openError(err error) error {
	said := err.Error()
	if _, rest, ok := strings.Cut(said, "dubious ownership in repository at '"); ok {
		dir, _, _ := strings.Cut(rest, "\n")
		dir = strings.TrimSuffix(dir, "'")
		return aherr.New(aherr.NoRepository, "git refuses the repository at %s, which another user owns (dubious ownership)", dir).
			Hint(aherr.Command("git", "config", "--global", "--add", "safe.directory", dir), "if you trust its owner, allow it")
	}
	if strings.Contains(said, "not a git repository") {
		return aherr.New(aherr.NoRepository, "not in a git repository").
			Hint("git init", "change to a folder of the repository, or start one here")
	}
	return err
}

// pinEnvironment makes commands independent of the folder they run in. Hooks
// export these variables as relative paths.
func (r *Repo) pinEnvironment(env []string) {
	r.env = append(slices.Clone(env), "GIT_DIR="+r.gitDir)
	if r.root != "" {
		r.env = append(r.env, "GIT_WORK_TREE="+r.root)
	}
	for name, value := range map[string]string{
		"GIT_INDEX_FILE": r.indexFile, "GIT_COMMON_DIR": r.commonDir, "GIT_OBJECT_DIRECTORY": r.objectDir,
	} {
		if slices.ContainsFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") && entry != name+"=" }) {
			r.env = append(r.env, name+"="+value)
		}
	}
}

// NeedWorkTree refuses an operation on files in a bare repository.
func (r *Repo) NeedWorkTree() error {
	if r.root != "" {
		return nil
	}
	return aherr.New(aherr.NoRepository, "this command needs a work tree, but the repository is bare").
		Hint(aherr.Command("git", "clone", r.gitDir), "work in a clone")
}

// workPath returns the location on disk of a path in the work tree.
func (r *Repo) workPath(path string) string { return filepath.Join(r.root, filepath.FromSlash(path)) }
