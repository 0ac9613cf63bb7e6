package main

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ah/internal/infra/program"
	"ah/internal/report"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of ah",
		Args:  cobra.NoArgs,
		Run: a.run(func(context.Context, []string) (report.Outcome, error) {
			return report.Outcome{
				Data: map[string]string{"version": version()},
				Text: func(p *report.Printer) { p.Linef("%s version %s", program.Name(), version()) },
			}, nil
		}),
	}
}
