package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/report"
	"ah/internal/report/format"
	"ah/internal/report/phrase"
)

// renderers are the output formats other than text and JSON.
var renderers = map[string]format.Renderer{
	"markdown": format.Markdown, "github": format.GitHub, "sarif": format.SARIF, "html": format.HTML,
}

// An export is what --format and --output ask for.
type export struct {
	format string // "" if the flag was not given
	path   string
	// patch adds the repair to a Markdown summary.
	patch bool
	// document is the rendered report, if the format has a renderer and the command
	// produced a result.
	document []byte
}

// formatFlags adds --format, with the given choices besides text and json, and
// --output. The command must have its PreRunE already, and call [app.formatted].
func (a *app) formatFlags(cmd *cobra.Command, choices ...string) {
	choices = append([]string{"text", "json"}, choices...)
	cmd.Flags().Func("format", "print the report as `"+strings.Join(choices, "|")+"`", func(name string) error {
		if !slices.Contains(choices, name) {
			return fmt.Errorf("the formats are %s", phrase.List(choices, len(choices)))
		}
		a.export.format = name
		return nil
	})
	cmd.Flags().StringVarP(&a.export.path, "output", "o", "", "write the report to this `file`, and print the text as well")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	validate := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if err := rejectEmpty(cmd, nil, "output"); err != nil {
			return err
		}
		if otherFormat := a.export.format != "" && a.export.format != "json"; a.json && otherFormat && a.exportsToStdout() {
			return aherr.New(aherr.Usage, "--json and --format %s both write to stdout; add --output FILE", a.export.format)
		}
		if a.export.patch && a.export.format != "markdown" {
			return aherr.New(aherr.Usage, "--patch is a part of the Markdown summary; add --format markdown").
				Hint("ah merge apply --dry-run", "see the repairs as a diff")
		}
		return validate(cmd, args)
	}
}

// formatted renders the requested document, if any. An action must call it while
// the files that the report quotes can still be read.
func (a *app) formatted(describe func() *format.Report) (err error) {
	if render := renderers[a.export.format]; render != nil {
		a.export.document, err = render(describe(), format.Options{Version: version(), All: a.all, Home: os.Getenv("AH_REPOSITORY_URL")})
	}
	return err
}

// deliver does what --format and --output ask, and returns what is left to print.
func (a *app) deliver(outcome report.Outcome) report.Outcome {
	if a.exportsToStdout() {
		if renderers[a.export.format] == nil || a.json {
			a.json = a.json || a.export.format == "json"
			return outcome
		}
		if outcome.Exit() == aherr.ExitCannotRun {
			_ = a.write(a.stderr, outcome) // the document reports the failure too
		}
		exported := outcome
		outcome.Document = func(w io.Writer) error { return a.render(w, exported) }
		return outcome
	}
	var b bytes.Buffer
	err := a.render(&b, outcome)
	if err == nil {
		err = a.save(b.Bytes())
	}
	if err != nil {
		failed := report.Outcome{Failure: aherr.From(err)}
		if outcome.Exit() == aherr.ExitCannotRun {
			failed.Warnings = []string{outcome.Failure.Message}
		}
		return failed
	}
	return outcome
}

// render writes the outcome in the requested format. It does so even for a command
// that could not run, so that no report from an earlier run stays in place.
func (a *app) render(w io.Writer, outcome report.Outcome) error {
	switch name := a.export.format; {
	case name == "json" || name == "" && a.json:
		return outcome.WriteJSON(w, version(), time.Since(a.started))
	case renderers[name] == nil:
		p := report.NewPrinter(w, false)
		p.All = a.all
		outcome.Print(p)
		return p.Flush()
	case a.export.document == nil || outcome.Exit() == aherr.ExitCannotRun:
		if err := a.formatted(func() *format.Report { return format.Failure(outcome.Failure) }); err != nil {
			return err
		}
	}
	_, err := w.Write(a.export.document)
	return err
}

func (a *app) save(data []byte) error {
	switch path := a.export.path; {
	case isStream(path, a.stderr):
		_, err := a.stderr.Write(data)
		return err
	case disk.SameFile(path, os.Getenv("GITHUB_STEP_SUMMARY")): // the step may have written there before
		return disk.Append(path, data)
	default:
		return disk.WriteOutput(path, data)
	}
}

// exportsToStdout also recognises other names for stdout, such as /dev/stdout.
func (a *app) exportsToStdout() bool {
	return a.export.path == "" || a.export.path == "-" || isStream(a.export.path, a.stdout)
}

func isStream(path string, w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	stream, streamErr := f.Stat()
	file, fileErr := os.Stat(path)
	return streamErr == nil && fileErr == nil && os.SameFile(stream, file)
}

// addListFormat adds --format to a command that lists what a tree has. The first two
// formats are text and json. The flags named by nonEmpty must not be given empty.
func (a *app) addListFormat(cmd *cobra.Command, format *string, formats []string, nonEmpty ...string) {
	last := len(formats) - 1
	others := strings.Join(formats[1:last], ", ") + " or " + formats[last]
	cmd.Flags().StringVar(format, "format", "text", "print as `text`, "+others)
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(formats, *format) {
			return aherr.New(aherr.Usage, "--format takes text, %s, not %q", others, *format)
		}
		a.json = a.json || *format == "json"
		return rejectEmpty(cmd, args, nonEmpty...)
	}
}
