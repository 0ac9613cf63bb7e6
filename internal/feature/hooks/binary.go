package hooks

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/program"
)

// goRun matches the two places that `go run` runs from: its temporary folder
// and the build cache.
var goRun = regexp.MustCompile(`/go-build\d+/b\d+/exe/[^/]+$|/[0-9a-f]{2}/[0-9a-f]{64}-d/[^/]+$`)

// Binary returns the absolute path by which this program was called. A link
// stays unresolved, since a package manager repoints it on an upgrade.
func Binary() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find ah's own path: %w", err)
	}
	if goRun.MatchString(filepath.ToSlash(binary)) {
		return "", aherr.New(aherr.Usage, "this ah was made by `go run`, and %s is temporary", binary).
			Hint("go install ./cmd/ah", "install ah, and run the command with that one")
	}
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		if called, err := filepath.Abs(called); err == nil && disk.SameFile(program.Resolve(called), binary) {
			return called, nil
		}
	}
	return binary, nil
}

// describeMismatch says what the program at other is, or "" if it is the ah at
// binary or a copy. It never runs the program, which could be anything.
func describeMismatch(binary, other string) string {
	if binary, other = program.Resolve(binary), program.Resolve(other); disk.SameFile(binary, other) {
		return ""
	}
	ours, oursErr := buildinfo.ReadFile(binary)
	theirs, theirsErr := buildinfo.ReadFile(other)
	switch {
	case oursErr != nil || theirsErr != nil || ours.Path != theirs.Path:
		return "another program"
	case ours.String() != theirs.String():
		return "another build of ah"
	default:
		return ""
	}
}
