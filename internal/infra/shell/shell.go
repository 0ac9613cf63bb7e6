// Package shell runs a command line that the user wrote, on the command line or
// in the clone's own config. Nothing from a tracked file may reach it.
package shell

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// repositoryVariables tie git to one repository. Git exports them to a hook, and
// a command that inherited them would work on that repository wherever it ran.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS",
	"GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// A Command is a line for sh. A nil stream is the null device.
type Command struct {
	Line, Dir      string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the command until it ends or ctx does, and then kills what it has
// started. After a cancellation the error is ctx's cause.
func (c Command) Run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", c.Line)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, c.Stdout, c.Stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
	cmd.WaitDelay = time.Second // for a child that outlives it and holds its output open
	err := runGroup(cmd)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	}
	return err
}
