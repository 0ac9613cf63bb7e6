package main

import (
	"bytes"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/report"
)

func (a *app) manCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    "man DIR",
		Short:  "Write a man page for each command into a folder",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
	}
	cmd.Run = a.run(func(_ context.Context, args []string) (report.Outcome, error) {
		if err := os.MkdirAll(args[0], 0o777); err != nil {
			return report.Outcome{}, aherr.New(aherr.FileAccess, "%w", err).Hint("ah man man1", "name a folder that can be written")
		}
		return report.Outcome{}, writeManPages(cmd.Root(), args[0])
	})
	return cmd
}

// writeManPages dates the pages by SOURCE_DATE_EPOCH, if that is set.
func writeManPages(cmd *cobra.Command, dir string) error {
	for _, child := range cmd.Commands() {
		if !child.IsAvailableCommand() {
			continue
		}
		if err := writeManPages(child, dir); err != nil {
			return err
		}
	}
	// The generator reads help as Markdown, where <digest> would be a tag and vanish.
	cmd.Long = strings.NewReplacer("<", `\<`, "*", `\*`).Replace(cmd.Long)
	cmd.DisableAutoGenTag = true
	var page bytes.Buffer
	if err := doc.GenMan(cmd, &doc.GenManHeader{Source: "ah " + version(), Manual: "ah manual"}, &page); err != nil {
		return err
	}
	return disk.WriteFile(dir, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1", page.Bytes(), 0o666)
}
