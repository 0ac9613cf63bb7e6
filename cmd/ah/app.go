package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	aherr "ah/errors"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/internal/report"
)

// An app is one run of the command: its streams, global flags and exit code.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	json    bool
	all     bool
	export  export
	started time.Time
	exit    int
}

// An action does a command's work. If it returns an error, that error is the whole
// report.
type action func(ctx context.Context, args []string) (report.Outcome, error)

// withRepo returns an action that is given the current repository.
func withRepo(act func(context.Context, *git.Repo, []string) (report.Outcome, error)) action {
	return func(ctx context.Context, args []string) (report.Outcome, error) {
		repo, err := git.Open(ctx, ".")
		if err != nil {
			return report.Outcome{}, err
		}
		defer func() { _ = repo.Close() }() // it only removes scratch files
		return act(ctx, repo, args)
	}
}

func (a *app) main(ctx context.Context, args []string) int {
	a.started = time.Now()
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	if cmd, err := root.ExecuteContextC(ctx); err != nil {
		// Parsing stopped at the bad argument, perhaps before it reached --json.
		a.json = a.json || slices.Contains(args, "--json") || slices.Contains(args, "-j")
		failure := aherr.New(aherr.Usage, "%s", strings.Join(strings.Fields(err.Error()), " "))
		a.finish(report.Outcome{Failure: withHelp(failure, cmd)})
	}
	return a.exit
}

// run adapts an action to cobra, so that cobra sees only usage errors.
func (a *app) run(act action) func(*cobra.Command, []string) {
	return func(cmd *cobra.Command, args []string) {
		err := crash.Guard(func() error {
			outcome, err := act(cmd.Context(), args)
			if err == nil {
				a.finish(outcome)
			}
			return err
		})()
		if err == nil {
			return
		}
		if cmd.Context().Err() != nil {
			err = context.Canceled
		}
		if usage, ok := errors.AsType[*aherr.Error](err); ok && usage.Code == aherr.Usage && len(usage.Remediation) == 0 {
			err = withHelp(aherr.New(aherr.Usage, "%s", err), cmd)
		}
		a.finish(report.Outcome{Failure: aherr.From(err)})
		if panicked, ok := errors.AsType[*crash.Error](err); ok {
			_, _ = fmt.Fprint(a.stderr, "\n", panicked.Trace)
		}
	}
}

// withHelp gives a usage error the command's help as its next step.
func withHelp(failure *aherr.Error, cmd *cobra.Command) *aherr.Error {
	return failure.Hint(strings.TrimPrefix(cmd.CommandPath(), "git ")+" --help", "see how the command is called")
}

// finish prints the outcome and sets the exit code. If the report cannot be
// written, the command fails.
func (a *app) finish(outcome report.Outcome) {
	outcome = a.deliver(outcome)
	a.exit = outcome.Exit()
	w := a.stdout
	if onlyError := outcome.Failure != nil && outcome.Text == nil && outcome.Document == nil; onlyError && !a.json {
		w = a.stderr
	}
	if err := a.write(w, outcome); err != nil {
		if !errors.Is(err, syscall.EPIPE) {
			_, _ = fmt.Fprintln(a.stderr, "error: cannot write the report:", report.Escape(err.Error()))
		}
		a.exit = aherr.ExitCannotRun
	}
}

func (a *app) write(w io.Writer, outcome report.Outcome) error {
	switch {
	case a.json:
		return outcome.WriteJSON(w, version(), time.Since(a.started))
	case outcome.Document != nil:
		return outcome.Document(w)
	default:
		p := report.NewPrinter(w, isTerminal(w) && os.Getenv("NO_COLOR") == "")
		p.All, p.Width = a.all, terminalWidth(w)
		outcome.Print(p)
		return p.Flush()
	}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// terminalWidth returns 0 if the stream is not a terminal.
func terminalWidth(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// meter returns a progress display, which shows only on a terminal.
func (a *app) meter(label string) *report.Meter {
	if !isTerminal(a.stderr) {
		return nil
	}
	return report.NewMeter(a.stderr, label)
}
