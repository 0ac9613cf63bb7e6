package main

import (
	"github.com/spf13/cobra"

	"ah/internal/feature/specs"
	"ah/internal/report"
)

func (a *app) graphCommand() *cobra.Command {
	var flags treeFlags
	var format, radius string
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
	cmd.Flags().StringVar(&radius, "radius", "", "show only this `id`'s blast radius")
	a.addListFormat(cmd, &format, []string{"text", "json", "dot", "mermaid"}, "rev", "config", "radius")
	return cmd
}
