package report

import (
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/specs"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/specgraph"
)

// maxLintFindings is more than a merge's report shows, as they are all there is to see.
const maxLintFindings = 20

// Lint is the outcome of `ah lint`.
func Lint(tree *specs.Tree) Outcome {
	findings := tree.Lint()
	o := linted(tree, findings)
	if o.Failure == nil {
		o.Hints = fixStep(tree, findings)
	} else {
		o.Failure.Remediation = append(fixStep(tree, errorsIn(findings)), o.Failure.Remediation...)
	}
	return o
}

func errorsIn(findings []linter.Finding) []linter.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f linter.Finding) bool { return f.Severity != specgraph.Error })
}

// linted is the outcome of finding some faults in a tree.
func linted(tree *specs.Tree, findings []linter.Finding) Outcome {
	sorted := slices.SortedStableFunc(slices.Values(findings), errorsFirst)
	errs := errorsIn(findings)
	count := phrase.Count(len(errs), "error")
	if len(errs) == 0 {
		count = "no errors"
	}
	if warnings := len(findings) - len(errs); warnings > 0 {
		count += " and " + phrase.Count(warnings, "warning")
	}
	files := slices.DeleteFunc(slices.Clone(tree.Graph.Files()), func(f *specgraph.File) bool { return f.Guest || !tree.Covers(f.Path) })
	read := specgraph.Census(files)
	switch {
	case len(errs) > 0: // a file that cannot be read is of no kind
		count += " in " + phrase.Count(len(files), "file")
	case len(read) > 0:
		count += " in " + phrase.Read(read)
	default:
		count += " in " + phrase.Count(len(files), "file") + ", but no specs were read"
	}

	o := Outcome{Data: map[string]any{"findings": findings, "read": read}, Warnings: tree.Warnings}
	label := Good("ok:")
	if code := linter.Code(findings); code != "" {
		label, o.Failure = Bad("failed:"), aherr.New(code, "%s", count)
		o.Failure.Remediation = lintSteps(tree, errs)
	}
	o.Text = func(printer *Printer) {
		p := page{printer, tree.FromHere}
		for f := range Cut(printer, sorted, maxLintFindings, "", "findings") {
			p.finding(f)
			p.hint(f)
			p.Linef("")
		}
		p.Linef("%s %s", label, count)
	}
	return o
}

// lintSteps returns the steps that fix the errors of a tree.
func lintSteps(tree *specs.Tree, errs []linter.Finding) []aherr.Step {
	var paths []string
	for _, f := range errs {
		if len(paths) < maxLines && !slices.Contains(paths, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	for i, path := range paths {
		paths[i] = tree.FromHere(path)
	}
	fix := "fix the errors"
	if tree.Rev() != "" {
		fix = "with " + tree.Rev() + " checked out, fix the errors and commit"
	}
	return []aherr.Step{
		{Command: "${EDITOR:-vi} " + aherr.Command(paths...), Description: fix, Human: true},
		{Command: tree.Command("lint"), Description: "lint again"},
	}
}
