// Package program knows the name that the user types to run ah. Another tool is
// also called ah, so this one can be installed as git-ah and run as `git ah`.
//
// The rest of the code always writes commands as "ah ...". They are renamed
// here, just before they are printed.
package program

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// ViaGit reports whether this process was started as git-ah.
func ViaGit() bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(os.Args[0])), ".exe") == "git-ah"
}

// Name returns "ah" or "git ah".
func Name() string {
	if ViaGit() {
		return "git ah"
	}
	return "ah"
}

// Command returns a command line as the user must type it. It changes only the
// program's name, never an argument.
func Command(line string) string {
	args, ok := strings.CutPrefix(line, "ah ")
	if !ok || !ViaGit() {
		return line
	}
	if args == "--help" { // git would look for a man page
		args = "-h"
	}
	return Name() + " " + args
}

// Subcommands are the words after which "ah" in a sentence starts a command.
var Subcommands = []string{"merge", "next", "series", "lint", "rename", "graph", "demo", "vendor", "version"}

var mention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)(^|[\\s`\"(])(?:git )?ah (" + strings.Join(Subcommands, "|") + `)\b`)
})

// Prose renames the commands that ah's own sentences mention. It must not be
// given the text of a spec.
func Prose(text string) string {
	if !ViaGit() {
		return text
	}
	return mention().ReplaceAllString(text, "${1}"+Name()+" $2")
}

// Resolve returns the file that does the work when the one at path is run. For
// the launcher that `go install` builds from cmd/git-ah, that is the ah beside it.
func Resolve(path string) string {
	if !builtFrom(path, "ah/cmd/git-ah") {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return filepath.Join(filepath.Dir(path), "ah"+filepath.Ext(path))
}

// IsAh reports whether the file at path is a build of this program, without running it.
func IsAh(path string) bool { return builtFrom(path, "ah/cmd/ah") }

func builtFrom(path, pkg string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Path == pkg
}
