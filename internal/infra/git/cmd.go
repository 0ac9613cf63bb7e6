package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	aherr "ah/errors"
)

// A command is one run of git.
type command struct {
	dir   string
	env   []string // the whole environment; a later entry overrides an earlier one
	args  []string
	stdin io.Reader
}

// plumbing is the environment in which git's output can be parsed, a path is
// never a pattern, and a read never rewrites the index.
var plumbing = []string{
	"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0",
	"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
}

// git returns a command that reads both object stores. It must not write: git would
// skip writing an object that is in the scratch store, yet still refer to it.
func (r *Repo) git(args ...string) *command {
	return r.realGit(args...).with(alternates(r.scratchObjects()))
}

// realGit returns a command that cannot see the scratch objects.
func (r *Repo) realGit(args ...string) *command { return r.userGit(args...).with(plumbing...) }

// userGit is [Repo.realGit] in the user's own locale and pathspec rules, for running a hook.
func (r *Repo) userGit(args ...string) *command {
	dir := r.root
	if dir == "" {
		dir = r.gitDir
	}
	return &command{dir: dir, env: r.env, args: args}
}

// scratchGit returns a command that reads both object stores and writes to the scratch one.
func (r *Repo) scratchGit(args ...string) *command {
	return r.realGit(args...).with("GIT_OBJECT_DIRECTORY="+r.scratchObjects(), alternates(r.objectDir))
}

// alternates returns the variable that adds dir to the stores that git reads.
func alternates(dir string) string {
	const name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
	value := quote(dir)
	if inherited := os.Getenv(name); inherited != "" {
		value += string(os.PathListSeparator) + inherited
	}
	return name + "=" + value
}

// quote returns s as git's C-style quoted string.
func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(s) + `"`
}

func (c *command) with(env ...string) *command {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c *command) index(file string) *command { return c.with("GIT_INDEX_FILE=" + file) }

func (c *command) input(text string) *command {
	c.stdin = strings.NewReader(text)
	return c
}

// build returns the process, not yet started. Cancelling ctx interrupts it, so
// that git removes its lock files, and kills it if it lingers.
func (c *command) build(ctx context.Context, stderr io.Writer) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", c.args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = c.dir, c.env, c.stdin, stderr
	cmd.Cancel = func() error {
		if cmd.Process.Signal(os.Interrupt) == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

// output runs the command and returns what it printed, even if it failed.
func (c *command) output(ctx context.Context) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := c.build(ctx, &stderr)
	cmd.Stdout = &stdout
	err := cmd.Run()
	return stdout.String(), c.failure(ctx, err, stderr.String())
}

// line is output without the final newline.
func (c *command) line(ctx context.Context) (string, error) {
	out, err := c.output(ctx)
	return strings.TrimSuffix(out, "\n"), err
}

// records is output split at each NUL.
func (c *command) records(ctx context.Context) ([]string, error) {
	out, err := c.output(ctx)
	return split(out, "\x00"), err
}

func (c *command) run(ctx context.Context) error {
	_, err := c.output(ctx)
	return err
}

// An exitError is git's exit status and error message.
type exitError struct {
	status int // -1 after a signal
	stderr string
}

func (e *exitError) Error() string { return e.stderr }

// failure turns the result of a process into an error for the user.
func (c *command) failure(ctx context.Context, err error, stderr string) error {
	// ErrWaitDelay: git succeeded, and left a daemon such as gpg-agent holding its pipes.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return aherr.New(aherr.GitUnusable, "cannot run git: %w", err).
			Hint("git --version", "install git "+minVersion+" or later, and put it on PATH")
	}
	said := strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: ")
	if said == "" {
		said = exit.String()
	}
	return aherr.New(aherr.GitFailed, "git %s: %w", c.verb(), &exitError{exit.ExitCode(), said})
}

// verb returns the subcommand's name.
func (c *command) verb() string {
	args := c.args
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// exitStatus returns the status of the git process behind err: 0 for nil, and
// -1 if git did not exit by itself.
func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.status
	}
	return -1
}

// split returns the records of text, each of which ends with end.
func split(text, end string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, end), end)
}

// join is the inverse of split.
func join(records []string, end string) string {
	if len(records) == 0 {
		return ""
	}
	return strings.Join(records, end) + end
}

// unreadable returns the error for output that does not have git's documented form.
func unreadable(verb, output string) error {
	return aherr.New(aherr.GitFailed, "git %s printed something unexpected: %.200q", verb, output).
		Hint("git --version", "make sure that the git on PATH is stock git")
}

// fileError labels a failure of the file system. It passes nil through.
func fileError(err error) error {
	if err == nil {
		return nil
	}
	failure := aherr.New(aherr.FileAccess, "%w", err)
	if at, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, syscall.ENOSPC) {
		return failure.Hint(aherr.Command("ls", "-la", "--", filepath.Dir(at.Path)), "make sure that you may use that path, and that nothing else is in its place")
	}
	return failure.Hint("df -h", "make sure that the disk has room and that you may use that path")
}
