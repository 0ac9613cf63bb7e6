package check

import (
	"fmt"
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
)

func definition(c merge.Collision, s overlap.Side) merge.Definition {
	return merge.BySide[merge.Definition]{Ours: c.Ours, Theirs: c.Theirs}.Of(s)
}

func (g *guide) cureCollisions() {
	m := g.Merge
	side := m.Keeper.Other()
	collisions := slices.DeleteFunc(slices.Clone(g.Collisions), func(c merge.Collision) bool { return c.Within != "" })
	collisions = collisions[:min(len(collisions), maxSteps)]
	switch m.Stage {
	case Committed, Squashing:
		g.cureCommittedCollisions(collisions)
		return
	case InProgress:
		g.add("leave this merge; what you resolved in it is dropped", "git", "merge", "--abort")
		g.args = []string{g.tips[overlap.Theirs].Rev()}
	case Proposed:
	}
	away := g.here != side && g.tips[side].Branch() != ""
	if away {
		g.switchTo(g.tips[side], "go to the branch that must give way")
	} else {
		side = g.here // with no branch to commit to, this side gives way
	}
	for _, c := range collisions {
		id := definition(c, side).ID
		if c.Cause == overlap.RenamedTwice {
			g.add("take the other side's name", "ah", "rename", id, definition(c, side.Other()).ID, "--commit")
		} else {
			g.add("give "+g.tips[side].Name+"'s "+id+" another id; choose a telling one", "ah", "rename", id, g.freeID(id), "--commit")
		}
	}
	if away {
		g.comeBack()
		g.args = []string{Tip{Name: g.tips[side].Branch(), Ref: localRefs + g.tips[side].Branch()}.Rev()}
	}
	if m.update != nil && m.Stage == InProgress {
		g.add("update again", "ah", "vendor", "update", m.update.Name)
		return
	}
	g.publish()
	g.add("check again", g.call("check")...)
}

func (g *guide) cureCommittedCollisions(collisions []merge.Collision) {
	var paths []string
	for _, c := range collisions {
		for _, side := range overlap.Sides {
			if path := definition(c, side).Path; g.run.in.Result.File(path) != nil {
				paths = append(paths, path)
			}
		}
	}
	g.edit(paths, "the merge is committed, so give one of the two another id by hand, with the links that mean it")
	commit := []string{"git", "commit", "--allow-empty", "-m", "Give each id one definition"}
	m := g.Merge
	if m.Stage == Squashing || m.rewritten { // no later check will see the two tips
		g.add("commit it", commit...)
		g.add("check the specs as they then are", "ah", "merge", "check", "--commit", "HEAD")
		return
	}
	for _, c := range collisions {
		commit = append(commit, "--trailer", separatesTrailer+c.ID)
	}
	g.add("commit it, and say which ids it mends", commit...)
	g.args = []string{"--commit", Short(m.Commit), "--result", "HEAD"}
	g.add("check the merge together with its fix", g.call("check")...)
}

// separatesTrailer names an id on which a committed merge collided, in the later
// commit that mends that. The tips cannot change any more, so two different
// definitions then count as an overlap, which a person must approve.
const separatesTrailer = "Ah-Separates: "

// separated returns the ids that were mended between a merge commit and the result.
func (r *run) separated() (ids []string, err error) {
	m := r.merge
	if m.Stage != Committed || m.ResultCommit == "" || m.ResultCommit == m.Commit {
		return nil, nil
	}
	since, err := r.Repo.Log(r.ctx, git.LogRequest{Include: []git.OID{m.ResultCommit}, Exclude: []git.OID{m.Commit}, Grep: separatesTrailer})
	for _, commit := range since {
		for line := range strings.Lines(commit.Message) {
			if id, ok := strings.CutPrefix(strings.TrimSpace(line), separatesTrailer); ok {
				ids = append(ids, id)
			}
		}
	}
	return ids, err
}

// freeID returns an id like this one that neither side has.
func (g *guide) freeID(id string) string {
	in := g.run.in
	for n := 2; ; n++ {
		free := fmt.Sprintf("%s_%d", id, n)
		defines := func(graph *specgraph.Graph) bool { return len(graph.Lookup(free)) > 0 }
		if !slices.ContainsFunc([]*specgraph.Graph{in.Base, in.Tips[0].Graph, in.Tips[1].Graph}, defines) {
			return free
		}
	}
}
