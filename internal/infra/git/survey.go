package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A survey is the history of some commits back to a common ancestor of them all. It
// contains all their merge bases, because no older ancestor can be a better base.
type survey struct {
	parents map[OID][]OID
	// reach holds, for each of the commits, itself and its ancestors in the survey.
	reach map[OID]map[OID]bool
}

// maxSurveyed limits the commits in a survey, and with that its memory and lookup time.
const maxSurveyed = 5000

// Survey lets [Repo.MergeBases] handle most pairs of the commits without starting
// git. It is only an optimisation, so it ignores errors; MergeBases reports them.
func (r *Repo) Survey(ctx context.Context, commits []OID) {
	if checkIDs(commits...) != nil {
		return
	}
	root, err := r.git(append([]string{"merge-base", "--octopus"}, commits...)...).line(ctx)
	if err != nil || !IsID(root) {
		return
	}
	revs := join(append(slices.Clip(commits), "^"+root), "\n")
	out, err := r.git("rev-list", "--stdin", "--parents", fmt.Sprint("--max-count=", maxSurveyed)).input(revs).output(ctx)
	if err != nil || strings.Count(out, "\n") >= maxSurveyed {
		return
	}
	s := &survey{parents: map[OID][]OID{root: nil}, reach: map[OID]map[OID]bool{}}
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		s.parents[ids[0]] = ids[1:]
	}
	for _, commit := range commits {
		s.reach[commit] = s.ancestors(commit)
	}
	r.surveyed.Store(s)
}

func (s *survey) ancestors(commit OID) map[OID]bool {
	seen := map[OID]bool{}
	for todo := []OID{commit}; len(todo) > 0; todo = todo[1:] {
		if parents, known := s.parents[todo[0]]; known && !seen[todo[0]] {
			seen[todo[0]], todo = true, append(todo, parents...)
		}
	}
	return seen
}

// base returns the merge base of two commits if it finds exactly one. If there are
// several, git must decide their order. The survey may be nil.
func (s *survey) base(a, b OID) (base OID, ok bool) {
	if s == nil {
		return "", false
	}
	var common []OID
	older := map[OID]bool{}
	for id := range s.reach[a] {
		if s.reach[b][id] {
			common = append(common, id)
			for _, parent := range s.parents[id] {
				older[parent] = true
			}
		}
	}
	if best := slices.DeleteFunc(common, func(id OID) bool { return older[id] }); len(best) == 1 {
		return best[0], true
	}
	return "", false
}
