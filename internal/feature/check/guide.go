package check

import (
	"cmp"
	"path/filepath"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/merge/overlap"
)

const editor = "${EDITOR:-vi} "

// A guide writes the commands that lead from a verdict to a landed merge. They
// must also work in another clone than the one that was checked, as when an
// author reads them in a CI log.
type guide struct {
	*Result
	steps []aherr.Step
	// tips are the sides as the commands call them.
	tips [2]Tip
	// here is the side that will be checked out, and args name the merge from there.
	here overlap.Side
	args []string
	// remote is where the incoming branch is pushed, if the work is done on it.
	remote string
	// worktree is the folder that the steps run in, if it is not the user's own.
	worktree string
	// repaired says that HEAD has a repair of the merge that was not judged with it.
	repaired bool
	// leftPackage says that the work goes on without the request's package.
	leftPackage bool
}

// newGuide returns a guide whose first steps lead to where the work is done.
func (r *Result) newGuide() *guide {
	g, m, req := &guide{Result: r, tips: r.Merge.Tips}, r.Merge, r.Request
	ours, theirs := m.Tips[overlap.Ours], m.Tips[overlap.Theirs]
	result := req.Result
	switch {
	case m.Stage == InProgress:
	case m.Stage == Squashing:
		g.commitSquash()
	case m.rewritten:
		g.args = g.rewrittenArgs()
		return g
	case m.Stage == Committed:
		if req.Commit != "" || req.Theirs != "" || req.Into != "" {
			g.args = []string{"--commit", Short(m.Commit)}
			if repair := g.lastRepair(); result == "" && repair != m.Commit {
				result, g.repaired = Short(repair), repair != m.ResultCommit
			}
		}
	case req.Into == "" && req.Theirs != "" || ours.Ref == localRefs+m.Head.Branch:
		g.args = []string{theirs.Rev()}
	case theirs.Branch() == "" && theirs.Commit != m.Head.Commit: // there is no branch to work on
		g.switchTo(ours, "go to "+ours.Name)
		g.args = []string{theirs.Rev()}
	default:
		g.goToBranch()
	}
	if result != "" {
		g.args = append(g.args, "--result", result)
	}
	return g
}

// lastRepair returns the last repair of a committed merge, or the merge itself.
func (g *guide) lastRepair() git.OID {
	m, c := g.Merge, g.run.Checker
	if m.ResultCommit != m.Commit || m.Head.Commit == "" {
		return m.ResultCommit
	}
	// Where these fail, the commands are only longer than they need be.
	since, _ := c.Repo.Log(c.ctx, git.LogRequest{Include: []git.OID{m.Head.Commit}, Exclude: []git.OID{m.Commit}})
	repair, _ := c.WithRepairs(m.Commit, since)
	return cmp.Or(repair, m.Commit)
}

// goToBranch leads to the incoming branch, where its author works.
func (g *guide) goToBranch() {
	when := ""
	if target, ok := g.queueTarget(); ok {
		g.tips[overlap.Ours], when = target, "once what is ahead in the queue has landed, "
	}
	ours, theirs := g.tips[overlap.Ours], g.tips[overlap.Theirs]
	g.here, g.args, g.remote = overlap.Theirs, []string{"--into", ours.Rev()}, ours.Remote()
	if g.remote != "" {
		if theirs.Branch() == "" {
			when += "on the branch that is to be merged, "
		}
		g.add(when+"bring "+ours.Name+" up to date", "git", "fetch", g.remote)
	}
	if theirs.Branch() != "" && theirs.Ref != localRefs+g.Merge.Head.Branch {
		g.switchTo(theirs, "go to the branch")
	}
}

// queueTarget returns the default branch, if a CI job named the target by a commit
// that is yet to land there. No other clone need have that commit.
func (g *guide) queueTarget() (Tip, bool) {
	m, c := g.Merge, g.run.Checker
	def, err := c.defaultBranch()
	if err != nil || def.Upstream.Commit == "" || m.Tips[overlap.Ours].Ref != "" || m.Head.Branch != "" {
		return Tip{}, false
	}
	queued, _ := c.Repo.IsAncestor(c.ctx, def.Upstream.Commit, m.Tips[overlap.Ours].Commit) // if in doubt, name the commit
	return Tip{def.Upstream.Commit, def.Upstream.Name, def.Upstream.Ref}, queued
}

// commitSquash makes the commit that a squash leaves to the user. Repairs follow it.
func (g *guide) commitSquash() {
	var open []string
	for _, conflict := range g.Merge.Result.Conflicts {
		open = append(open, conflict.Path)
	}
	if len(open) > 0 {
		g.edit(open, "settle the conflict, and remove its markers")
	}
	g.add("commit the squash", "git", "commit", "--no-edit", "--allow-empty")
	g.args = g.rewrittenArgs()
}

// rewrittenArgs name a merge that HEAD holds without a merge commit. The sides go
// by their ids, since a branch that named one has moved.
func (g *guide) rewrittenArgs() []string {
	tips := g.Merge.Tips
	return []string{Short(tips[overlap.Theirs].Commit), "--into", Short(tips[overlap.Ours].Commit), "--result", "HEAD"}
}

func (g *guide) add(description string, words ...string) {
	g.step(aherr.Step{Command: aherr.Command(words...), Description: description})
}

func (g *guide) step(step aherr.Step) {
	if g.worktree != "" {
		step.Command = "(" + aherr.Command("cd", g.worktree) + " && " + step.Command + ")"
	}
	g.steps = append(g.steps, step)
}

// switchTo makes the next steps run on a tip. Git refuses to switch to a branch
// that another worktree has, so they then run there.
func (g *guide) switchTo(tip Tip, description string) {
	c := g.run.Checker
	if root, _ := c.Repo.CheckedOutIn(c.ctx, tip.Branch()); root == "" { // if in doubt, git will say
		g.step(aherr.Step{Command: tip.SwitchCommand(), Description: description})
	} else if tip.Branch() != g.Merge.Head.Branch {
		g.worktree = filepath.Join(root, c.Repo.Prefix())
	}
	if tip.Remote() != "" {
		g.add("catch up with "+tip.Name, "git", "merge", "--ff-only", tip.Rev())
	}
}

// comeBack undoes switchTo.
func (g *guide) comeBack() {
	switch {
	case g.worktree != "":
		g.worktree = ""
	case g.Merge.Head.Branch == "":
		g.add("come back", "git", "switch", "--detach", "-")
	default:
		g.add("come back", "git", "switch", "-")
	}
}

// call returns an ah merge command for this merge.
func (g *guide) call(verb string, more ...string) []string {
	words := slices.Concat([]string{"ah", "merge", verb}, g.args)
	for _, hint := range g.Request.Renames {
		words = append(words, "--rename", hint.From+"="+hint.To)
	}
	if g.Request.Base != "" {
		words = append(words, "--base", Short(g.Merge.Base))
	}
	if g.Request.ConfigFile != "" {
		words = append(words, "--config", g.Request.ConfigFile)
	}
	return slices.Concat(words, g.outsideFlags(verb), more)
}

func (g *guide) approve(when string) {
	g.step(aherr.Step{
		Command:     aherr.Command(g.call("approve")...) + ` --reason "why it is safe"`,
		Description: "a person's decision: " + when + ", approve and say why", Human: true,
	})
}

func (g *guide) apply(description string) {
	g.add(description, g.call("apply")...)
	g.publish()
}

// publish pushes the work, if it was done on a branch that is to be merged elsewhere.
func (g *guide) publish() {
	if def, _ := g.run.defaultBranch(); g.remote != "" && !isCopy(def, g.tips[g.here]) {
		g.add("publish the branch", "git", "push", g.remote, "HEAD")
	}
}

func (g *guide) edit(paths []string, description string) {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	paths = paths[:min(len(paths), maxPaths)]
	for i, p := range paths {
		paths[i] = g.FromHere(p)
	}
	g.step(aherr.Step{Command: editor + aherr.Command(paths...), Description: description, Human: true})
	g.add("stage the result", append([]string{"git", "add"}, paths...)...)
}
