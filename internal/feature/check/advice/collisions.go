package advice

import (
	"fmt"
	"slices"
	"strconv"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
)

func definition(c merge.Collision, side overlap.Side) merge.Definition {
	return merge.BySide[merge.Definition]{Ours: c.Ours, Theirs: c.Theirs}.Of(side)
}

func (s *script) isSame(c merge.Collision) bool { return c.Equal || s.Clone.SameDefinition[c.ID] }

// rivals returns, as collisions, the conflicts in which two numbered entries took one path.
// Once the merge is committed or squashed, they have been resolved in some way.
func (s *script) rivals() (found []merge.Collision) {
	if s.Merge.Stage != selection.Proposed && s.Merge.Stage != selection.InProgress {
		return nil
	}
	for _, c := range s.Conflicts {
		if d := (merge.Definition{ID: c.Entry}); c.Entry != "" {
			found = append(found, merge.Collision{ID: c.Entry, Cause: overlap.Minted, Ours: d, Theirs: d})
		}
	}
	return found
}

func (s *script) fixCollisions(all []merge.Collision) {
	m := s.Merge
	side := m.Target.Other()
	collisions := slices.DeleteFunc(slices.Clone(all), func(c merge.Collision) bool { return c.Within != "" })
	steps := 0
	collisions = slices.DeleteFunc(collisions, func(c merge.Collision) bool {
		if !s.isSame(c) { // one step covers all the others
			steps++
		}
		return steps > maxSteps && !s.isSame(c)
	})
	switch m.Stage {
	case selection.Committed, selection.Squashing:
		s.fixCommittedCollisions(collisions)
		return
	case selection.InProgress:
		s.add("abort this merge, which drops any conflicts that you resolved in it", "git", "merge", "--abort")
		s.args = []string{s.tips[overlap.Theirs].Rev()}
	case selection.Proposed:
	}
	away := s.here != side && s.tips[side].Branch() != ""
	if away {
		why := "switch to the branch whose id must change"
		if !slices.ContainsFunc(collisions, func(c merge.Collision) bool { return !s.isSame(c) }) {
			why = "switch to the branch"
		}
		s.switchTo(s.tips[side], why)
	} else {
		side = s.here // with no branch to commit to, this side's id changes
	}
	var same []string
	given := map[string]int{}
	for _, c := range collisions {
		id := definition(c, side).ID
		switch entry := s.entry(side, id); {
		case s.isSame(c): // a rename would land it twice
			same = append(same, "--trailer", check.SameTrailer+c.Theirs.ID)
		case c.Cause == overlap.RenamedTwice:
			s.add("use the same id as the other branch", "ah", "rename", id, definition(c, side.Other()).ID, "--commit")
		case entry != nil:
			number := max(given[entry.Sequence], s.Graphs.Ours.Highest(entry.Sequence), s.Graphs.Theirs.Highest(entry.Sequence)) + 1
			given[entry.Sequence] = number
			s.add("give "+id+" on "+s.tips[side].Name+" a number that neither side has", "ah", "rename", id, strconv.Itoa(number), "--commit")
		default:
			s.add("rename "+id+" on "+s.tips[side].Name+"; a descriptive id is better than this one", "ah", "rename", id, s.freeID(id), "--commit")
		}
	}
	if len(same) > 0 {
		s.add("record that both sides have the same definition, as they do after a squash, so that it lands once",
			slices.Concat([]string{"git", "commit", "--allow-empty", "--only", "-m", "Keep one definition"}, same)...)
	}
	if away {
		s.comeBack()
		s.args = []string{selection.Tip{Name: s.tips[side].Branch(), Ref: "refs/heads/" + s.tips[side].Branch()}.Rev()}
	}
	if m.Update != nil && m.Stage == selection.InProgress {
		s.add("update again", "ah", "vendor", "update", m.Update.Name)
		return
	}
	if s.Code == aherr.TextualConflict && away && m.Stage == selection.Proposed {
		s.apply("check again and, if that passes, commit the merge")
		return
	}
	s.publish()
	s.add("check again", s.call("check")...)
}

// entry returns the numbered entry that has an id on a side, or nil.
func (s *script) entry(side overlap.Side, id string) *specgraph.Entry {
	graph := merge.BySide[*specgraph.Graph]{Ours: s.Graphs.Ours, Theirs: s.Graphs.Theirs}.Of(side)
	if found := graph.Lookup(id); len(found) > 0 {
		return found[0].Entry()
	}
	return nil
}

func (s *script) fixCommittedCollisions(collisions []merge.Collision) {
	var differing, repeated []string
	for _, c := range collisions {
		for _, side := range overlap.Sides {
			switch d := definition(c, side); {
			case s.Graphs.Result.File(d.Path) == nil:
			case !s.isSame(c):
				differing = append(differing, d.Path)
			case len(s.Graphs.Result.Lookup(d.ID)) > 1:
				repeated = append(repeated, d.Path)
			}
		}
	}
	if len(differing) > 0 {
		s.edit(differing, "the merge is already committed, so rename one of the two by hand and update the links to it")
	}
	if len(repeated) > 0 {
		s.edit(repeated, "both sides have the same definition, so delete one of the two")
	}
	commit := []string{"git", "commit", "--allow-empty", "-m", "Give each id one definition"}
	m := s.Merge
	if m.Stage == selection.Squashing || m.Rewritten { // no later check will see the two tips
		s.add("commit it", commit...)
		s.add("check the new commit", "ah", "merge", "check", "--commit", "HEAD")
		return
	}
	for _, c := range collisions {
		commit = append(commit, "--trailer", check.SeparatesTrailer+c.ID)
	}
	s.add("commit it, with a trailer for each id that it fixes", commit...)
	s.args = []string{"--commit", git.Short(m.Commit), "--result", "HEAD"}
	s.add("check the merge together with its fix", s.call("check")...)
}

// freeID returns an id like this one that neither side has.
func (s *script) freeID(id string) string {
	in := s.Graphs
	for n := 2; ; n++ {
		free := fmt.Sprintf("%s_%d", id, n)
		defines := func(graph *specgraph.Graph) bool { return len(graph.Lookup(free)) > 0 }
		if !slices.ContainsFunc([]*specgraph.Graph{in.Base, in.Ours, in.Theirs}, defines) {
			return free
		}
	}
}
