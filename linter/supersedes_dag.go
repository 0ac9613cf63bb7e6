package linter

import (
	aherr "ah/errors"
	"ah/specgraph"
)

// SupersedesDAG finds cycles of the links that replace their targets.
var SupersedesDAG = &Rule{
	Name:    "supersedes_dag",
	Summary: "nothing supersedes itself, directly or through others",
	code:    aherr.LintShape,
	file: cycleCheck{
		follows: func(t *specgraph.LinkType) bool { return t.Supersedes },
		loops:   true,
		subject: "supersedes links",
		hint:    "decide which is current, and remove the link that supersedes it",
	}.run,
}
