package main

import (
	"github.com/spf13/cobra"

	"ah/internal/feature/specs"
	"ah/internal/report"
)

func (a *app) seriesCommand() *cobra.Command {
	var flags treeFlags
	var format string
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
	a.addListFormat(cmd, &format, []string{"text", "json", "config"}, "rev", "config")
	return cmd
}
