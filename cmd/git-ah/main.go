// Command git-ah makes `git ah` work after `go install ./cmd/...`, even if another
// program named ah comes first on PATH. It runs the ah in its own folder under
// the name git-ah. A release has no need of it: there, git-ah is a copy of ah.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	aherr "ah/errors"
	"ah/internal/infra/program"
)

func main() {
	code, err := launch()
	if err != nil {
		_, _ = fmt.Fprintln(os.Stderr, "error:", err)
		code = aherr.ExitCannotRun
	}
	os.Exit(code)
}

func launch() (exitCode int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	ah := program.Resolve(self)
	if !program.IsAh(ah) {
		return 0, fmt.Errorf("git-ah runs %s, which is missing or is another program; install both with `go install ./cmd/...`", ah)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	cmd := exec.CommandContext(ctx, ah, os.Args[1:]...)
	cmd.Args[0], cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Args[0], os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // ah cleans up before it exits
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
