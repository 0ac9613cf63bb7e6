package apply

import (
	"context"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge"
)

// patchFile is the name under which the steps of a [Patch] expect it.
const patchFile = "repair.patch"

// A Patch is the repair of a branch for an author who has only git.
type Patch struct {
	// File is the name to save Text under, in the top folder of the clone.
	File, Text string
	// Steps apply and commit it, on the incoming branch.
	Steps []aherr.Step
}

// MakePatch returns the repairs of a merge as a patch to its incoming branch. It
// returns nil unless they are all that the merge needs, and it is git's own merge of
// a branch that has not landed yet.
func MakePatch(ctx context.Context, repo *git.Repo, res *check.Result) (*Patch, error) {
	m := res.Merge
	isPlainMerge := m.Stage == selection.Proposed && m.Update == nil && len(res.Request.Resolutions) == 0 && res.Request.Result == "" && res.Request.Base == ""
	if res.Verdict != merge.NeedsApply || !isPlainMerge {
		return nil, nil
	}
	steps, err := res.Plan().Steps()
	if err != nil {
		return nil, err
	}
	_, repaired, err := writeSteps(ctx, repo, m.Result.Tree, steps)
	if err != nil {
		return nil, err
	}
	from := m.IncomingTip().Commit
	to, err := repairedWithoutMerge(ctx, repo, m, repaired)
	if err != nil {
		return nil, err
	}

	p := &Patch{File: patchFile, Steps: []aherr.Step{{Command: `cd "$(git rev-parse --show-toplevel)"`, Description: "go to the top folder"}}}
	commit, prepare := []string{"git", "commit", "-m", repairSubject}, ""
	if to == "" {
		target := m.TargetTip()
		p.Steps = append(p.Steps, aherr.Step{
			Command:     aherr.Command("git", "merge", "--no-commit", "--no-ff", target.Commit),
			Description: "with " + target.Name + " fetched, start merging it; the patch settles any conflict",
		})
		to, commit = repaired, []string{"git", "commit", "--no-edit", "--cleanup=strip"}
		if from, prepare, err = withoutConflicts(ctx, repo, m); err != nil {
			return nil, err
		}
	}
	for _, trailer := range slices.Concat(steps.Trailers, res.KeepTrailers) {
		commit = append(commit, "--trailer", oneLine(trailer))
	}
	// One command, so that nothing is committed if the patch does not fit.
	p.Steps = append(p.Steps, aherr.Step{
		Command:     prepare + "git apply --index --allow-empty --whitespace=nowarn " + patchFile + " && " + aherr.Command(commit...) + " && rm " + patchFile,
		Description: "apply the patch and commit it; then push",
	})
	p.Text, err = repo.BinaryPatch(ctx, from, to)
	return p, err
}

// withoutConflicts returns the merged tree with each conflicted path as the incoming
// side has it, and the start of a command line that does the same during the merge.
// A patch cannot start from git's markers, which differ from one clone to the next.
func withoutConflicts(ctx context.Context, repo *git.Repo, m *selection.Merge) (tree git.OID, command string, err error) {
	var changes []git.Change
	var restore, remove []string
	for _, c := range m.Result.Conflicts {
		own, err := repo.Entry(ctx, m.IncomingTip().Commit, c.Path)
		if err != nil {
			return "", "", err
		}
		if changes = append(changes, git.Change{Path: c.Path, Mode: own.Mode, ID: own.ID, Delete: !own.Exists()}); own.Exists() {
			restore = append(restore, c.Path)
		} else {
			remove = append(remove, c.Path)
		}
	}
	// If git refused to start the merge, the files may hold uncommitted work.
	command = "git rev-parse --verify MERGE_HEAD && "
	if len(restore) > 0 {
		command += aherr.Command(append([]string{"git", "--literal-pathspecs", "checkout", "HEAD", "--"}, restore...)...) + " && "
	}
	if len(remove) > 0 {
		command += aherr.Command(append([]string{"git", "--literal-pathspecs", "rm", "-f", "--ignore-unmatch", "--"}, remove...)...) + " && "
	}
	tree, err = repo.WriteTree(ctx, m.Result.Tree, changes)
	return tree, command, err
}
