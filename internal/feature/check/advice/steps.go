package advice

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge"
	"ah/merge/overlap"
)

// The most steps that are listed for one kind of fault, and paths in one step.
const (
	maxSteps = 10
	maxPaths = 50
)

func nextSteps(r *check.Result) *script {
	s := newScript(r)
	if s.repaired && r.Code != aherr.Collision {
		s.add("a later commit repairs this merge; check the two together", s.call("check")...)
		return s
	}
	switch r.Code {
	case aherr.Collision:
		s.fixCollisions(slices.Concat(r.Collisions, s.rivals()))
	case aherr.TextualConflict:
		if rivals := s.rivals(); len(rivals) > 0 {
			s.fixCollisions(rivals)
			break
		}
		if r.Merge.Stage != selection.Squashing { // its conflicts are resolved before it is committed
			s.showUnmarked()
			edit := "resolve the conflicts and remove the markers"
			if onlyCopies(r.Conflicts) {
				edit = "carry over the edits of the copy that has the old number"
			}
			s.editInMerge(conflictPaths(r.Conflicts), edit)
		}
		s.approveAfterEdit(conflictPaths(r.Conflicts))
		s.apply("finish the merge, with any repairs")
	case aherr.Reverification, aherr.MergeAborted:
		s.fixErrors()
	case aherr.ReviewRequired:
		s.showLost()
		if slices.ContainsFunc(r.Unapproved(), func(o merge.Overlap) bool { return !o.Why.IsAboutLine() }) {
			s.approve("if the changes work together")
		} else {
			s.approve("if the text is right as it is")
		}
		s.apply(describeApply(r))
	default:
		s.apply(describeApply(r))
	}
	return s
}

// ApplySteps returns the commands that apply a merge that needs no further decision.
func ApplySteps(r *check.Result) []aherr.Step {
	s := newScript(r)
	// A fetch could change the merge that was just checked.
	s.steps = slices.DeleteFunc(s.steps, func(step step) bool { return step.purpose == toFetch })
	s.apply(describeApply(r))
	return s.commands()
}

func describeApply(r *check.Result) string {
	what := "the repairs"
	if onlyApprovals(r) {
		what = "the approval"
	} else if len(r.Reviews) > 0 {
		what = "the repairs and the approval"
	}
	switch m := r.Merge; {
	case m.Stage == selection.InProgress:
		return "finish the merge, with " + what
	case m.Stage != selection.Proposed || m.Contains(m.Target.Other()):
		return "commit " + what
	}
	return "commit the merge, with " + what
}

// editInMerge adds the steps that get the merged files into a work tree and edit some.
func (s *script) editInMerge(paths []string, description string) {
	if s.editInPackage(paths, description) {
		return
	}
	m := s.Merge
	mustStart := m.Stage == selection.Proposed && !m.Contains(s.here)
	if mustStart {
		s.add("start the merge", "git", "merge", "--no-commit", "--no-ff", s.tips[s.here.Other()].Rev())
		s.args = nil
	}
	if paths = s.moveBack(paths); len(paths) > 0 {
		s.edit(paths, description)
	}
	for _, c := range s.Conflicts {
		if c.Kind == merge.ConflictCopy {
			s.add("once "+s.FromHere(c.Path)+" has the edits of this copy, remove the copy", "git", "rm", "-f", s.FromHere(c.From))
		}
	}
	if !mustStart && m.Stage != selection.InProgress {
		s.add("commit it", "git", "commit", "-m", "Fix the specs")
	}
	if m.Stage == selection.Committed && !m.Rewritten {
		s.args = []string{"--commit", git.Short(m.Commit), "--result", "HEAD"}
	}
}

// moveBack adds a step for each spec that was moved out of the spec folders, and
// returns paths without those specs.
func (s *script) moveBack(paths []string) []string {
	in := s.Graphs
	for _, f := range s.Errors() {
		if f.Rule != merge.RuleHiddenSpec {
			continue
		}
		was := slices.Concat(in.Base.Lookup(f.ID), in.Ours.Lookup(f.ID), in.Theirs.Lookup(f.ID))
		if len(was) > 0 && in.Result.File(was[0].File.Path) == nil {
			home := s.FromHere(was[0].File.Path)
			s.step(aherr.Step{
				Command:     aherr.Command("mkdir", "-p", path.Dir(home)) + " && " + aherr.Command("git", "mv", s.FromHere(f.Path), home),
				Description: "move the spec back, or else add its new folder to the config", Human: true,
			})
			paths = slices.DeleteFunc(paths, func(p string) bool { return p == f.Path })
		}
	}
	return paths
}

// showUnmarked suggests a diff of the conflicts that have no markers, since staging
// such a file unchanged would silently drop one side.
func (s *script) showUnmarked() {
	unmarkedKinds := []git.ConflictKind{git.ConflictBinary, git.ConflictModifyDelete, git.ConflictMode}
	var paths []string
	for _, c := range s.Conflicts {
		if c.Text == "" && slices.Contains(unmarkedKinds, git.ConflictKind(c.Kind)) {
			paths = append(paths, s.FromHere(c.Path))
		}
	}
	if len(paths) > 0 {
		other := git.Short(s.tips[s.here.Other()].Commit)
		s.add("these conflicts may have no markers, so compare the two sides; during the merge, git checkout "+other+" -- PATH takes the other side's version",
			append([]string{"git", "diff", git.Short(s.tips[s.here].Commit), other, "--"}, paths[:min(len(paths), maxPaths)]...)...)
	}
}

// showLost suggests a diff of the changes that the result lacks, since approving
// the merge drops them.
func (s *script) showLost() {
	for _, side := range overlap.Sides {
		var paths []string
		for _, o := range s.Unapproved() {
			if cause := o.Causes.Of(side); (o.Why == merge.Lost || o.Why.IsAboutLine()) && !o.Earlier && cause != nil {
				if at := cmp.Or(cause.After, cause.Before); at != nil {
					paths = append(paths, s.FromHere(at.Path))
				}
			}
		}
		if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) > 0 {
			diff := []string{"git", "diff", git.Short(s.Merge.Base), git.Short(s.tips[side].Commit), "--"}
			s.add("see what "+s.tips[side].Name+" changed; if it was dropped by mistake, restore it and do not approve",
				append(diff, paths[:min(len(paths), maxPaths)]...)...)
		}
	}
}

func (s *script) fixErrors() {
	asked := s.askAboutDoubts()
	paths, description := s.errorPaths(), "fix the errors"
	if s.Code == aherr.MergeAborted {
		paths, description = s.obstaclePaths(), "make that repair by hand"
	}
	s.editInMerge(slices.Clone(paths), description)
	// A declared rename is replayed, and bringing back a hidden spec undoes a side's change.
	if asked || s.Compared && slices.ContainsFunc(s.Errors(), func(f merge.Finding) bool { return f.Rule == merge.RuleHiddenSpec }) {
		s.approve(ifReviewFollows)
	} else {
		s.approveAfterEdit(paths)
	}
	s.apply("check again and, if that passes, finish the merge")
}

const ifReviewFollows = "if ah merge check then reports needs_review"

// approveAfterEdit adds the approval if one is pending, or if editing the files may
// call for one. An edit can undo a side's change to a spec, which a check sees only
// if it has two sides to compare.
func (s *script) approveAfterEdit(paths []string) {
	if len(s.Pending()) > 0 || s.Compared && slices.ContainsFunc(paths, s.Graphs.HasSpec) {
		s.approve(ifReviewFollows)
	}
}

// errorPaths returns where the errors are in the result as git has it, which is
// before any repair has moved a file.
func (s *script) errorPaths() (paths []string) {
	was := map[string]string{}
	for _, w := range s.Preview().Repairs {
		was[w.Path] = w.From
	}
	for _, f := range s.Errors() {
		if from := was[f.Path]; from != "" {
			f.Path = from
		}
		paths = append(paths, f.Path)
	}
	return paths
}

// obstaclePaths returns the files that the obstacle names, or else all the specs
// that the merge changes.
func (s *script) obstaclePaths() []string {
	in := s.Graphs
	changed := slices.DeleteFunc(in.Base.Changed(in.Result), func(p string) bool { return in.Result.File(p) == nil })
	if obstacle, ok := errors.AsType[*merge.ObstacleError](s.Obstacle()); ok {
		if named := slices.DeleteFunc(slices.Clone(changed), func(p string) bool { return !slices.Contains(obstacle.Paths, p) }); len(named) > 0 {
			return named
		}
	}
	return slices.DeleteFunc(changed, func(p string) bool { return in.Result.File(p).Guest })
}

// askAboutDoubts suggests --rename for each id that is still cited, and that may
// have been renamed rather than removed. It reports whether there was one.
func (s *script) askAboutDoubts() (asked bool) {
	for _, doubt := range s.Doubts[:min(len(s.Doubts), maxSteps)] {
		cited := func(f merge.Finding) bool { return f.Target == doubt.ID || strings.HasPrefix(f.Target, doubt.ID+".") }
		if !slices.ContainsFunc(s.Errors(), cited) {
			continue
		}
		s.step(aherr.Step{
			Command: aherr.Command(s.call("check", "--rename", doubt.ID+"="+doubt.Candidates[0])...), Human: true,
			Description: fmt.Sprintf("if %s renamed %s, give its new id (%s); otherwise skip this step",
				s.Names.Of(doubt.Side), doubt.ID, strings.Join(doubt.Candidates, " or ")),
		})
		asked = true
	}
	return asked
}
