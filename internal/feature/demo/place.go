package demo

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/program"
)

// claim returns an empty folder, and what takes back all that is put into it.
func claim(dir string) (_ string, undo func(), err error) {
	var entries []fs.DirEntry
	existed := false
	if dir == "" {
		dir, err = os.MkdirTemp("", "ah-demo-")
	} else if entries, err = os.ReadDir(dir); errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o777)
	} else {
		existed = true
	}
	if err != nil {
		return "", nil, aherr.New(aherr.FileAccess, "cannot make the demo's repository: %w", err).
			Hint("ah demo ah-demo", "name a new folder where you may write")
	}
	if len(entries) > 0 {
		return "", nil, aherr.New(aherr.Usage, "%s is not empty, and the demo needs a folder of its own", dir).
			Hint("ah demo", "let it use a temporary folder")
	}
	return dir, func() { // the error that led here matters more than any of these
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
		if !existed {
			_ = os.Remove(dir)
		}
	}, nil
}

// setup returns the steps after which the user's shell runs this very ah on the
// demo's repository.
func setup(dir, gitDir string) ([]aherr.Step, error) {
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	steps := []aherr.Step{{Command: aherr.Command("cd", dir), Description: "go to the repository"}}
	locations := slices.DeleteFunc([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"},
		func(name string) bool { return os.Getenv(name) == "" })
	if len(locations) > 0 {
		steps = append(steps, aherr.Step{Command: "unset " + strings.Join(locations, " "), Description: "keep git from using another one"})
	}
	self, err := os.Executable()
	if err != nil || program.ViaGit() {
		return steps, err
	}
	if onPath, err := exec.LookPath("ah"); err == nil && disk.SameFile(onPath, self) {
		return steps, nil
	}
	// `go run` may delete its binary, so the repository keeps a copy.
	binary, err := os.ReadFile(self)
	if err != nil {
		return nil, err
	}
	name := "bin/ah"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	steps = append(steps, aherr.Step{Command: `export PATH="$PWD/.git/bin:$PATH"`, Description: "this ah is not on your PATH, so the demo left a copy"})
	return steps, disk.WriteFile(gitDir, name, binary, 0o777)
}
