package linter

import (
	aherr "ah/errors"
	"ah/specgraph"
)

// Acyclic finds cycles of the links whose types forbid them. A link to its own
// node is left to [NoSelfRef].
var Acyclic = &Rule{
	Name:    "acyclic",
	Summary: "nothing rests on itself through a chain of links",
	code:    aherr.LintShape,
	file: cycleCheck{
		follows: func(t *specgraph.LinkType) bool { return t.Acyclic },
		subject: "links",
		hint:    "remove or redirect one of these links",
	}.run,
}
