package advice

import (
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/program"
	"ah/merge/overlap"
)

const editor = "${EDITOR:-vi} "

// ReasonPlaceholder stands for the reason in a printed approve command.
const ReasonPlaceholder = "why it is safe"

// A step is a command, and what it is for.
type step struct {
	aherr.Step
	purpose purpose
}

type purpose int

const (
	anyPurpose purpose = iota
	toFetch
	toApply
)

// A script builds the commands that lead from a verdict to a finished merge. They
// must also work in a clone other than the one that was checked, as when an author
// reads them in a CI log.
type script struct {
	*check.Result
	steps []step
	// tips are the sides as the commands call them.
	tips [2]selection.Tip
	// here is the side that will be checked out, and args name the merge from there.
	here overlap.Side
	args []string
	// remote is where the incoming branch is pushed, if the work is done on it.
	remote string
	// worktree is the folder that the steps run in, if it is not the user's own.
	worktree string
	// repaired means that HEAD has a repair of the merge that the check did not include.
	repaired bool
	// leftPackage means that the remaining steps do without the conflict package.
	leftPackage bool
	// verify is the command to give to --verify, if any.
	verify string
}

// newScript returns a script whose first steps switch to where the work is done.
func newScript(r *check.Result) *script {
	s, m, req := &script{Result: r, tips: r.Merge.Tips, verify: r.Request.Verify}, r.Merge, r.Request
	ours, theirs := m.Tips[overlap.Ours], m.Tips[overlap.Theirs]
	result := req.Result
	intoHead := req.Into == "" && req.Theirs != "" || ours.Is(m.Head.Branch)
	switch {
	case m.Stage == selection.InProgress:
	case m.Stage == selection.Squashing:
		s.commitSquash()
	case m.Rewritten:
		s.args = s.rewrittenArgs()
		return s
	case m.Stage == selection.Committed:
		if req.Commit != "" || req.Theirs != "" || req.Into != "" {
			s.args = []string{"--commit", git.Short(m.Commit)}
			if repair := r.Clone.LastRepair; result == "" && repair != m.Commit {
				result, s.repaired = git.Short(repair), repair != m.ResultCommit
			}
		}
	case intoHead:
		s.args = []string{theirs.Rev()}
	case theirs.Branch() == "" && theirs.Commit != m.Head.Commit: // there is no branch to work on
		s.switchTo(ours, "switch to "+ours.Name)
		s.args = []string{theirs.Rev()}
	default:
		s.goToBranch()
	}
	if result != "" {
		s.args = append(s.args, "--result", result)
	}
	return s
}

// goToBranch fetches, and switches to the incoming branch, where its author works.
func (s *script) goToBranch() {
	when := ""
	if s.Clone.Queued {
		s.tips[overlap.Ours], when = selection.TipOf(s.Clone.Default.Upstream), "once the merges ahead of it in the queue have landed, "
	}
	ours, theirs := s.tips[overlap.Ours], s.tips[overlap.Theirs]
	s.here, s.args, s.remote = overlap.Theirs, []string{"--into", ours.Rev()}, ours.Remote()
	if s.remote != "" {
		if theirs.Branch() == "" {
			when += "on the branch that is to be merged, "
		}
		s.addFor(toFetch, when+"bring "+ours.Name+" up to date", "git", "fetch", s.remote)
	}
	if theirs.Branch() != "" && !theirs.Is(s.Merge.Head.Branch) {
		s.switchTo(theirs, "switch to the branch")
	} else {
		s.catchUp(theirs)
	}
}

// commitSquash makes the commit that a squash leaves to the user. Repairs follow it.
func (s *script) commitSquash() {
	var open []string
	for _, conflict := range s.Merge.Result.Conflicts {
		open = append(open, conflict.Path)
	}
	if len(open) > 0 {
		s.edit(open, "resolve the conflicts and remove the markers")
	}
	s.add("commit the squash", "git", "commit", "--no-edit", "--allow-empty")
	s.args = s.rewrittenArgs()
}

// rewrittenArgs name a merge that HEAD contains without a merge commit. They use
// commit ids, since the branch that named one side has moved.
func (s *script) rewrittenArgs() []string {
	tips := s.Merge.Tips
	return []string{git.Short(tips[overlap.Theirs].Commit), "--into", git.Short(tips[overlap.Ours].Commit), "--result", "HEAD"}
}

func (s *script) add(description string, words ...string) {
	s.addFor(anyPurpose, description, words...)
}

func (s *script) addFor(p purpose, description string, words ...string) {
	s.step(aherr.Step{Command: aherr.Command(words...), Description: description})
	s.steps[len(s.steps)-1].purpose = p
}

func (s *script) step(next aherr.Step) {
	if s.worktree != "" { // the command no longer starts with its name, so it cannot be renamed later
		next.Command = "(" + aherr.Command("cd", s.worktree) + " && " + program.Command(next.Command) + ")"
	}
	s.steps = append(s.steps, step{Step: next})
}

func (s *script) commands() []aherr.Step {
	commands := make([]aherr.Step, len(s.steps))
	for i, step := range s.steps {
		commands[i] = step.Step
	}
	return commands
}

// switchTo makes the next steps run on a tip. Git refuses to switch to a branch
// that another worktree has, so they then run there.
func (s *script) switchTo(tip selection.Tip, description string) {
	if dir := s.Clone.Worktrees[tip.Branch()]; dir == "" {
		s.step(aherr.Step{Command: tip.SwitchCommand(), Description: description})
	} else if tip.Branch() != s.Merge.Head.Branch {
		s.worktree = dir
	}
	s.catchUp(tip)
}

// catchUp brings in what the remote has of the checked-out branch, or else the push
// would be refused.
func (s *script) catchUp(tip selection.Tip) {
	switch state := s.pushState(tip); {
	case state == check.Rewritten: // the remote has only what the branch has replaced
	case state == check.Diverged:
		s.add("put your commits on top of what was pushed meanwhile", "git", "pull", "--rebase=merges", s.remote, "refs/heads/"+tip.Branch())
	case tip.Remote() != "":
		s.add("catch up with "+tip.Name, "git", "merge", "--ff-only", tip.Rev())
	case state == check.Behind:
		s.add("catch up with what was pushed meanwhile", "git", "merge", "--ff-only", s.remote+"/"+tip.Branch())
	}
}

func (s *script) pushState(tip selection.Tip) check.PushState {
	if s.remote == "" || tip.Branch() != s.Clone.Pushed.Branch {
		return check.CanPush
	}
	return s.Clone.Pushed.State
}

// comeBack undoes switchTo.
func (s *script) comeBack() {
	switch {
	case s.worktree != "":
		s.worktree = ""
	case s.Merge.Head.Branch == "":
		s.add("switch back", "git", "switch", "--detach", "-")
	default:
		s.add("switch back", "git", "switch", "-")
	}
}

// call returns an ah merge command for this merge.
func (s *script) call(verb string, more ...string) []string {
	words := slices.Concat([]string{"ah", "merge", verb}, s.args)
	for _, hint := range s.Request.Renames {
		words = append(words, "--rename", hint.From+"="+hint.To)
	}
	for _, place := range s.Request.Keep {
		words = append(words, "--keep="+place)
	}
	for _, number := range s.Request.Numbers {
		words = append(words, "--number="+number.String())
	}
	if s.Request.Base != "" {
		words = append(words, "--base", git.Short(s.Merge.Base))
	}
	if s.Request.ConfigFile != "" {
		words = append(words, "--config", s.Request.ConfigFile)
	}
	return slices.Concat(words, s.packageFlags(verb), more)
}

func (s *script) approve(when string) {
	s.step(aherr.Step{
		Command:     aherr.Command(s.call("approve")...) + ` --reason "` + ReasonPlaceholder + `"`,
		Description: "a person's decision: " + when + ", approve and give the reason", Human: true,
	})
}

func (s *script) apply(description string) {
	s.addFor(toApply, description, s.call("apply")...)
	s.publish()
}

// publish pushes the work, if it was done on a branch that is to be merged elsewhere.
func (s *script) publish() {
	switch tip, pushed := s.tips[s.here], s.Clone.Pushed; {
	case s.remote == "" || tip.IsDefault(s.Clone.Default):
	case s.pushState(tip) == check.Rewritten: // a lease without a commit would accept whatever the fetch brings
		s.add("replace the pushed branch with the rebased one, unless somebody has pushed to it since",
			"git", "push", "--force-with-lease=refs/heads/"+pushed.Branch+":"+git.Short(pushed.Commit), s.remote, "HEAD")
	default:
		s.add("push the branch", "git", "push", s.remote, "HEAD")
	}
}

func (s *script) edit(paths []string, description string) {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	paths = paths[:min(len(paths), maxPaths)]
	for i, p := range paths {
		paths[i] = s.FromHere(p)
	}
	s.step(aherr.Step{Command: editor + aherr.Command(paths...), Description: description, Human: true})
	s.add("stage the result", append([]string{"git", "add"}, paths...)...)
}
