package linter

import (
	"slices"

	aherr "ah/errors"
	"ah/specgraph"
)

// A Rule is one check.
type Rule struct {
	Name    string // as in [Finding.Rule]
	Summary string // what holds if the rule finds nothing

	code aherr.Code
	// A rule checks either one file at a time, or all of a run's files at once.
	file  func(*pass, *specgraph.File)
	graph func(*pass)
}

// Rules are all the rules. The caller must not change them.
var Rules = []*Rule{
	UniqueWithinFile, UniqueAcrossRepo, UniqueNumber,
	RefResolves, RefKindCompatible, ChangeApplies,
	NoSelfRef, Acyclic, SupersedesDAG, SingleRootReachable,
}

// AdviceRules only warn, and of what no merge is to blame for. They run with
// [Options.Advice]. The caller must not change them.
var AdviceRules = []*Rule{UnknownNumber, TitleNumber}

// stages are the labels in the order in which their faults are best fixed.
var stages = []aherr.Code{aherr.LintRead, aherr.LintIndex, aherr.LintResolution, aherr.LintShape}

// Code returns the label of the earliest stage that has an error: reading,
// uniqueness, links, then shape. It returns "" if no finding is an error.
func Code(findings []Finding) aherr.Code {
	for _, stage := range stages {
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == specgraph.Error && stageOf(f.Rule) == stage }) {
			return stage
		}
	}
	return ""
}

func stageOf(name string) aherr.Code {
	for _, rule := range Rules {
		if rule.Name == name {
			return rule.code
		}
	}
	return aherr.LintRead
}
