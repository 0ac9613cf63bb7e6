package main

import (
	"slices"
	"testing"

	"ah/internal/infra/program"
)

func TestEverySubcommandIsRenamedInProse(t *testing.T) {
	for _, cmd := range new(app).rootCommand().Commands() {
		if name := cmd.Name(); !cmd.Hidden && !slices.Contains(program.Subcommands, name) {
			t.Errorf("program.Subcommands lacks %q, so git ah would print it as ah %s", name, name)
		}
	}
}
