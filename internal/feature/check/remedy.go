package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/merge"
	"ah/merge/overlap"
)

// The most steps that are listed for one kind of fault, and paths in one step.
const (
	maxSteps = 10
	maxPaths = 50
)

func (r *Result) remediation() []aherr.Step {
	g := r.newGuide()
	if g.repaired && r.Code != aherr.Collision {
		g.add("a later commit completes this merge; judge the two together", g.call("check")...)
		return g.steps
	}
	switch r.Code {
	case aherr.Collision:
		g.cureCollisions()
	case aherr.TextualConflict:
		if r.Merge.Stage != Squashing { // its conflicts are settled before it is committed
			g.showUnmarked()
			g.editInMerge(conflictPaths(r.Conflicts), "settle the conflict, and remove its markers")
		}
		g.approve("if ah merge check then asks for a review")
		g.apply("finish the merge, with any repairs")
	case aherr.Reverification, aherr.MergeAborted:
		g.cureErrors()
	case aherr.ReviewRequired:
		g.showLost()
		g.approve("if the changes are right together")
		g.apply(r.applyDoes())
	default:
		g.apply(r.applyDoes())
	}
	return g.steps
}

// ApplySteps returns what lands a merge that needs nothing more of a person.
func (r *Result) ApplySteps() []aherr.Step {
	g := r.newGuide()
	g.steps = slices.DeleteFunc(g.steps, func(step aherr.Step) bool { return strings.HasPrefix(step.Command, "git fetch ") })
	g.apply(r.applyDoes())
	return g.steps
}

func (r *Result) applyDoes() string {
	what := "the repairs"
	if !slices.ContainsFunc(r.Repairs, func(repair merge.Repair) bool { return repair.Kind != merge.Record }) {
		what = "the approval"
	} else if len(r.Reviews) > 0 {
		what = "the repairs and the approval"
	}
	switch m := r.Merge; {
	case m.Stage == InProgress:
		return "finish the merge, with " + what
	case m.Stage != Proposed || m.Contains(m.Keeper.Other()):
		return "commit " + what
	}
	return "make the merge, with " + what
}

// editInMerge leads to a work tree that holds the merged files, and edits some.
func (g *guide) editInMerge(paths []string, description string) {
	if g.editInPackage(paths, description) {
		return
	}
	m := g.Merge
	starts := m.Stage == Proposed && !m.Contains(g.here)
	if starts {
		g.add("start the merge", "git", "merge", "--no-commit", "--no-ff", g.tips[g.here.Other()].Rev())
		g.args = nil
	}
	if paths = g.moveBack(paths); len(paths) > 0 {
		g.edit(paths, description)
	}
	if !starts && m.Stage != InProgress {
		g.add("commit it", "git", "commit", "-m", "Mend the specs")
	}
	if m.Stage == Committed && !m.rewritten {
		g.args = []string{"--commit", Short(m.Commit), "--result", "HEAD"}
	}
}

// moveBack returns to its place each spec that was moved out of sight, and leaves
// it out of the paths.
func (g *guide) moveBack(paths []string) []string {
	in := g.run.in
	for _, f := range g.Errors() {
		if f.Rule != merge.RuleHiddenSpec {
			continue
		}
		was := slices.Concat(in.Base.Lookup(f.ID), in.Tips[0].Graph.Lookup(f.ID), in.Tips[1].Graph.Lookup(f.ID))
		if len(was) > 0 && in.Result.File(was[0].File.Path) == nil {
			home := g.FromHere(was[0].File.Path)
			g.step(aherr.Step{
				Command:     aherr.Command("mkdir", "-p", path.Dir(home)) + " && " + aherr.Command("git", "mv", g.FromHere(f.Path), home),
				Description: "move the spec back, unless the config should follow it", Human: true,
			})
			paths = slices.DeleteFunc(paths, func(p string) bool { return p == f.Path })
		}
	}
	return paths
}

// showUnmarked offers to see the conflicts that no markers show, since adding such
// a file as it lies gives up a side.
func (g *guide) showUnmarked() {
	var paths []string
	for _, c := range g.Conflicts {
		if kind := git.ConflictKind(c.Kind); c.Text == "" && (kind == git.ConflictBinary || kind == git.ConflictModifyDelete || kind == git.ConflictMode) {
			paths = append(paths, g.FromHere(c.Path))
		}
	}
	if len(paths) > 0 {
		other := Short(g.tips[g.here.Other()].Commit)
		g.add("no markers show these conflicts, so see both sides; in the merge, git checkout "+other+" -- PATH takes the other one",
			append([]string{"git", "diff", Short(g.tips[g.here].Commit), other, "--"}, paths[:min(len(paths), maxPaths)]...)...)
	}
}

// showLost offers to see the changes that the result lacks, since approving it
// gives them up.
func (g *guide) showLost() {
	for _, side := range overlap.Sides {
		var paths []string
		for _, o := range g.Unapproved() {
			if cause := o.Causes.Of(side); o.Why == merge.Lost && !o.Earlier && cause != nil {
				if at := cmp.Or(cause.After, cause.Before); at != nil {
					paths = append(paths, g.FromHere(at.Path))
				}
			}
		}
		if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) > 0 {
			diff := []string{"git", "diff", Short(g.Merge.Base), Short(g.tips[side].Commit), "--"}
			g.add("see what "+g.tips[side].Name+" changed; if it was dropped by mistake, restore it and do not approve",
				append(diff, paths[:min(len(paths), maxPaths)]...)...)
		}
	}
}

func (g *guide) cureErrors() {
	g.askAboutDoubts()
	if g.Code == aherr.MergeAborted {
		g.editInMerge(g.obstaclePaths(), "make that repair by hand")
	} else {
		g.editInMerge(g.errorPaths(), "mend the errors")
	}
	g.approve("if ah merge check then asks for a review") // the edit may undo a side's change
	g.apply("check again and, if that passes, finish the merge")
}

// errorPaths returns where the errors are in the result as git has it, which is
// before any repair has moved a file.
func (g *guide) errorPaths() (paths []string) {
	was := map[string]string{}
	for _, w := range g.Preview().Repairs {
		was[w.Path] = w.From
	}
	for _, f := range g.Errors() {
		if from := was[f.Path]; from != "" {
			f.Path = from
		}
		paths = append(paths, f.Path)
	}
	return paths
}

// obstaclePaths returns the files that the obstacle names, or else all the specs
// that the merge changes.
func (g *guide) obstaclePaths() []string {
	in := g.run.in
	changed := slices.DeleteFunc(in.Base.Changed(in.Result), func(p string) bool { return in.Result.File(p) == nil })
	named := slices.DeleteFunc(slices.Clone(changed), func(p string) bool { return !strings.Contains(g.Obstacle().Error(), p) })
	if len(named) > 0 {
		return named
	}
	return slices.DeleteFunc(changed, func(p string) bool { return in.Result.File(p).Guest })
}

// askAboutDoubts suggests --rename for each id that is cited, and gone in a way
// that may have been a rename.
func (g *guide) askAboutDoubts() {
	for _, doubt := range g.Doubts[:min(len(g.Doubts), maxSteps)] {
		cited := func(f merge.Finding) bool { return f.Target == doubt.ID || strings.HasPrefix(f.Target, doubt.ID+".") }
		if !slices.ContainsFunc(g.Errors(), cited) {
			continue
		}
		g.step(aherr.Step{
			Command: aherr.Command(g.call("check", "--rename", doubt.ID+"="+doubt.Candidates[0])...), Human: true,
			Description: fmt.Sprintf("if %s renamed %s, say which it became (%s); otherwise go on below",
				g.Names.Of(doubt.Side), doubt.ID, strings.Join(doubt.Candidates, " or ")),
		})
	}
}
