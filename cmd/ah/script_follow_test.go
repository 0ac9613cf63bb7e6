package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	aherr "ah/errors"
	"ah/internal/feature/check/advice"
)

// follow FILE [EDIT] runs, each through sh, the commands of the report in FILE,
// which is text or JSON. $EDITOR runs the shell code EDIT, with the files as its
// arguments. An approval gets a reason. No command may fail, except that git may stop at a conflict, and
// that the last may be a check whose own commands are then followed.
func scriptFollow(ts *testscript.TestScript, _ bool, args []string) {
	editor := filepath.Join(ts.Getenv("WORK"), "editor")
	ts.Check(os.WriteFile(editor, []byte(strings.Join(append(args[1:], ""), "\n")), 0o644))
	ts.Setenv("EDITOR", "sh -e "+editor)
	report := ts.ReadFile(args[0])
	for range 4 {
		if report = followOnce(ts, printedCommands(ts, report)); report == "" {
			return
		}
	}
	ts.Fatalf("the printed commands lead in a circle")
}

// followOnce returns the report of the last command, if that is a check that fails.
func followOnce(ts *testscript.TestScript, commands []string) string {
	for i, command := range commands {
		command = strings.ReplaceAll(command, advice.ReasonPlaceholder, "Read both changes")
		ts.Logf("$ %s", command)
		err := ts.Exec("sh", "-c", command)
		exit, _ := errors.AsType[*exec.ExitError](err)
		said := ts.ReadFile("stdout")
		switch {
		case err == nil:
		case strings.HasPrefix(command, "git merge ") && strings.Contains(said, "CONFLICT"):
		case strings.HasPrefix(command, "ah merge check") && i == len(commands)-1 && exit != nil && exit.ExitCode() == aherr.ExitRejected:
			return said
		default:
			ts.Fatalf("%s: %v\n%s%s", command, err, said, ts.ReadFile("stderr"))
		}
	}
	return ""
}

var commandLine = regexp.MustCompile(`(?m)^\s+(?:\$ )?((?:ah|git|\$\{EDITOR:-vi\}) .*)$`)

func printedCommands(ts *testscript.TestScript, report string) (commands []string) {
	var envelope struct{ Hints []aherr.Step }
	if json.Unmarshal([]byte(report), &envelope) == nil {
		for _, step := range envelope.Hints {
			commands = append(commands, step.Command)
		}
	} else {
		_, steps, _ := strings.Cut(report, "Next")
		for _, found := range commandLine.FindAllStringSubmatch(steps, -1) {
			commands = append(commands, found[1])
		}
	}
	if len(commands) == 0 {
		ts.Fatalf("the report names no command:\n%s", report)
	}
	return commands
}

// unchanged CODE PROGRAM ARG... is like exit, but the program must leave every file
// below the current folder as it was, git's own included, and no temporary file.
// Only ah's cache may change, and a refused apply may leave unreachable objects
// and its empty lock file.
func scriptUnchanged(ts *testscript.TestScript, _ bool, args []string) {
	before := snapshot(ts, ts.MkAbs("."), ts.Getenv("TMPDIR"))
	scriptExit(ts, false, args)
	after := snapshot(ts, ts.MkAbs("."), ts.Getenv("TMPDIR"))
	refusedApply := args[0] != "0" && slices.Contains(args, "apply")
	for _, files := range []map[string]string{before, after} {
		for path := range files {
			addedObject := before[path] == "" && strings.Contains(filepath.ToSlash(path), "/objects/")
			addedLock := before[path] == "" && after[path] == "file:" && strings.HasSuffix(filepath.ToSlash(path), "/ah/mutex")
			allowed := refusedApply && (addedObject || addedLock)
			if before[path] != after[path] && !allowed {
				ts.Fatalf("%s has changed", path)
			}
		}
	}
}

func snapshot(ts *testscript.TestScript, dirs ...string) map[string]string {
	files := map[string]string{}
	for _, dir := range dirs {
		ts.Check(filepath.WalkDir(dir, func(path string, d os.DirEntry, err error) error {
			if err == nil && isCacheDir(path) {
				return filepath.SkipDir
			}
			if err != nil || d.IsDir() {
				return err
			}
			data, _ := os.ReadFile(path) // a link may lead nowhere
			files[path] = "file:" + string(data)
			return nil
		}))
	}
	return files
}

// isCacheDir reports whether path is ah/cache in a git directory, bare or not.
func isCacheDir(path string) bool {
	gitDir, ok := strings.CutSuffix(filepath.ToSlash(path), "/ah/cache")
	if !ok {
		return false
	}
	_, err := os.Stat(filepath.Join(gitDir, "HEAD"))
	return err == nil
}
