package main

import (
	"slices"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/specs"
	"ah/internal/report"
)

func (a *app) seriesCommand() *cobra.Command {
	var flags treeFlags
	var format string
	formats := []string{"text", "json", "config"}
	cmd := &cobra.Command{
		Use:   "series [DIR]",
		Short: "List the numbered series that are read",
		Long: `Series lists each set of entries that take the next free number, such as decision
records, proposals or requirement ids, and what a merge does when two take the
same one. With DIR it keeps those that have an entry in that folder.

--format config prints them as settings for .ah/config.yaml, where you can pin
or correct what was detected.`,
		Example: `  ah series
  ah series --format config`,
		Run: a.run(flags.inTree(func(tree *specs.Tree) (report.Outcome, error) {
			return report.Series(tree, format == "config"), nil
		})),
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "print as `text`, json or config")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(formats, format) {
			return aherr.New(aherr.Usage, "--format takes text, json or config, not %q", format)
		}
		a.json = a.json || format == "json"
		return rejectEmpty(cmd, args, "rev", "config")
	}
	return cmd
}
