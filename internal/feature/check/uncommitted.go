package check

import (
	"slices"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/report/phrase"
	"ah/specgraph"
)

// maxUncommitted is how many paths the warning names.
const maxUncommitted = 10

// WarnOfUncommitted warns of the specs that differ in the work tree from what was
// checked, since the user may take the verdict to be about them.
func (r *Result) WarnOfUncommitted() error {
	m := r.Merge
	if !involvesHead(m) {
		return nil
	}
	status, err := r.run.status()
	if err != nil {
		return err
	}
	paths, what, fix := slices.Concat(status.Staged, status.Modified, status.Untracked), "uncommitted", "commit"
	if m.Stage == selection.InProgress { // the index is what was checked
		paths, what, fix = slices.Concat(status.Modified, status.Untracked), "unstaged", "stage"
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return slices.ContainsFunc(m.Result.Conflicts, func(c git.Conflict) bool { return c.Path == path })
		})
	}
	if len(paths) == 0 {
		return nil
	}
	folder, err := load.WorkTree(r.run.ctx, r.run.Repo)
	if err != nil {
		return err
	}
	specs, err := folder.SpecsAmong(r.Config.Layout(), paths)
	if err != nil {
		return err
	}
	// A spec that is now deleted or broken is known only by what it was.
	specs = append(specs, slices.DeleteFunc(paths, func(path string) bool { return !r.Graphs.HasSpec(path) })...)
	if specs = slices.Compact(slices.Sorted(slices.Values(specs))); len(specs) == 0 {
		return nil
	}
	for i, path := range specs {
		specs[i] = r.FromHere(path)
	}
	r.Warnings = append(r.Warnings, what+" changes to "+phrase.List(specs, maxUncommitted)+" were not checked; "+fix+" them and check again")
	return nil
}

func involvesHead(m *selection.Merge) bool {
	return slices.Contains([]git.OID{m.Tips[0].Commit, m.Tips[1].Commit, m.ResultCommit}, m.Head.Commit)
}

// HasSpec reports whether any of the trees has a spec or a numbered entry at a path.
func (g Graphs) HasSpec(path string) bool {
	return slices.ContainsFunc([]*specgraph.Graph{g.Base, g.Ours, g.Theirs, g.Result}, func(graph *specgraph.Graph) bool {
		return load.DefinesIDs(graph.File(path))
	})
}
