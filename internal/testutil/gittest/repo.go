package gittest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Isolate applies [Env], with a new home, to this process until the test ends,
// so that the code under test sees it too. The test cannot be parallel.
func Isolate(t testing.TB) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" {
			t.Setenv(name, "") // restores the variable when the test ends
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, variable := range Env(t.TempDir()) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// A Repo is a throwaway repository. Its methods end the test if they fail.
type Repo struct {
	Dir string
	t   testing.TB
}

// Files maps slash-separated paths to their text, or to [Deleted].
type Files map[string]string

// Deleted is the text that removes a file. [Repo.Read] returns it for a missing file.
const Deleted = "\x00deleted"

// New calls [Isolate] and returns an empty repository on the branch main. The
// options go to `git init`.
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	Isolate(t)
	r := At(t, tempDir(t))
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, options...)...)
	return r
}

// At returns the repository in dir, such as a linked worktree.
func At(t testing.TB, dir string) *Repo { return &Repo{Dir: dir, t: t} }

// tempDir creates a folder and returns its path as git would report it.
func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// URL returns the repository's file:// URL, with which a clone can be shallow or partial.
func (r *Repo) URL() string { return "file://" + filepath.ToSlash(r.Dir) }

// Clone returns a clone, made with the given options of `git clone`.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	clone := At(r.t, tempDir(r.t))
	clone.Git(append(append([]string{"clone", "--quiet", "--template="}, options...), r.URL(), ".")...)
	return clone
}

// Try runs git and returns its output without the final newline. If git fails, the
// error includes git's message.
func (r *Repo) Try(args ...string) (string, error) {
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = errors.Join(err, errors.New(stderr.String()))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Git is [Repo.Try] for a command that must succeed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Path returns the location on disk of a slash-separated path.
func (r *Repo) Path(path string) string { return filepath.Join(r.Dir, filepath.FromSlash(path)) }

// Write changes files in the work tree. Text that starts with "#!" is made executable.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for path, text := range files {
		if text == Deleted {
			r.must(os.RemoveAll(r.Path(path)))
		}
	}
	for path, text := range files {
		if text == Deleted {
			continue
		}
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		r.must(os.MkdirAll(filepath.Dir(r.Path(path)), 0o755))
		r.must(os.WriteFile(r.Path(path), []byte(text), mode))
	}
}

// Read returns a file's text, or [Deleted].
func (r *Repo) Read(path string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(path))
	if errors.Is(err, fs.ErrNotExist) {
		return Deleted
	}
	r.must(err)
	return string(data)
}

// Commit writes the files, commits the whole work tree and returns the commit's id.
func (r *Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Diverge commits base and then ours on main, and theirs on a branch named
// feature that starts between them. It ends on main, and returns the three commits.
func (r *Repo) Diverge(base, ours, theirs Files) (baseID, oursID, theirsID string) {
	r.t.Helper()
	baseID = r.Commit("base", base)
	r.Git("switch", "--quiet", "--create", "feature")
	theirsID = r.Commit("theirs", theirs)
	r.Git("switch", "--quiet", "main")
	return baseID, r.Commit("ours", ours), theirsID
}

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
