package main

import (
	"slices"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/specs"
	"ah/internal/report"
)

func (a *app) graphCommand() *cobra.Command {
	var flags treeFlags
	var format, radius string
	formats := []string{"text", "json", "dot", "mermaid"}
	cmd := &cobra.Command{
		Use:   "graph [DIR]",
		Short: "List or draw the ids of the specs, and the links between them",
		Long: `Graph lists every id with the place that defines it, and the edges from each
to what it cites. With DIR it keeps the ids in that folder, and those they cite.

An id's blast radius is what a change to it can affect: its dependents and its
dependencies. Links in prose do not extend a radius, so for a decision record
or a requirement --radius keeps its direct neighbours, and adds the files on disk
that cite it. It takes a record by any name that rename does, like ADR-0002.

It exits 1 if a spec cannot be read, since the graph would be incomplete.`,
		Example: `  ah graph --radius loan.on_shelf
  ah graph --format dot | dot -Tsvg > specs.svg`,
		Run: a.run(flags.inTree(func(tree *specs.Tree) (report.Outcome, error) {
			listing, err := tree.List(radius)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Graph(tree, listing, format), nil
		})),
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "print as `text`, json, dot or mermaid")
	cmd.Flags().StringVar(&radius, "radius", "", "show only this `id`'s blast radius")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(formats, format) {
			return aherr.New(aherr.Usage, "--format takes text, json, dot or mermaid, not %q", format)
		}
		a.json = a.json || format == "json"
		return rejectEmpty(cmd, args, "rev", "config", "radius")
	}
	return cmd
}
