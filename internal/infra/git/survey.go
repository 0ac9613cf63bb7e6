package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A survey is a part of the commit graph in memory, which answers questions about
// ancestry without starting git. Its methods report false if git must be asked, and
// they can be called on nil.
type survey struct {
	ids     []OID // never a parent before its child
	index   map[OID]int
	parents [][]int
	// tips is nil if the survey has every ancestor of its commits. Otherwise it ends at a
	// common ancestor of the tips, and so has their merge bases and nothing else for sure.
	tips map[OID]bool
	// lines caches, by a commit's index, which commits are on its chain of first parents.
	lines sync.Map
}

// maxSurveyed limits the commits that [Repo.Survey] reads.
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
	out, err := r.git("rev-list", "--stdin", "--parents", "--topo-order", fmt.Sprint("--max-count=", maxSurveyed)).input(revs).output(ctx)
	if err == nil && strings.Count(out, "\n") < maxSurveyed {
		r.surveyed.Store(newSurvey(out+root+"\n", setOf(commits)))
	}
}

// SurveyAll is [Repo.Survey] for the whole history of the commits. It also serves
// [Repo.IsAncestor], [Repo.IsFirstParent] and most calls of [Repo.Log].
func (r *Repo) SurveyAll(ctx context.Context, commits []OID) {
	if checkIDs(commits...) != nil {
		return
	}
	if out, err := r.git("rev-list", "--stdin", "--parents", "--topo-order").input(join(commits, "\n")).output(ctx); err == nil {
		r.surveyed.Store(newSurvey(out, nil))
	}
}

// newSurvey reads the output of `git rev-list --parents --topo-order`.
func newSurvey(list string, tips map[OID]bool) *survey {
	lines := split(list, "\n")
	s := &survey{ids: make([]OID, len(lines)), index: make(map[OID]int, len(lines)), parents: make([][]int, len(lines)), tips: tips}
	for i, line := range slices.Backward(lines) {
		ids := strings.Fields(line)
		s.ids[i], s.index[ids[0]] = ids[0], i
		for _, id := range ids[1:] {
			if parent, known := s.index[id]; known {
				s.parents[i] = append(s.parents[i], parent)
			}
		}
	}
	return s
}

// find returns the indexes of commits whose whole history the survey has.
func (s *survey) find(ids ...OID) (found []int, ok bool) {
	if s == nil || s.tips != nil {
		return nil, false
	}
	for _, id := range ids {
		i, known := s.index[id]
		if !known {
			return nil, false
		}
		found = append(found, i)
	}
	return found, true
}

// A reach says from where a walk has come to a commit.
type reach uint8

const (
	fromLeft reach = 1 << iota
	fromRight
	// belowAnswer marks the commits that can no longer be part of a walk's answer.
	belowAnswer
)

// walk visits the ancestors of two sets of commits, children first. It ends once all
// that remain are below the answer. What visit returns is passed on to the parents.
func (s *survey) walk(left, right []int, rightIs reach, visit func(i int, r reach) reach) {
	marks, open := make([]reach, len(s.ids)), 0
	isOpen := func(r reach) bool { return r != 0 && r&belowAnswer == 0 }
	mark := func(commits []int, r reach) {
		for _, i := range commits {
			if isOpen(marks[i]) {
				open--
			}
			if marks[i] |= r; isOpen(marks[i]) {
				open++
			}
		}
	}
	mark(left, fromLeft)
	mark(right, rightIs)
	for i := slices.Min(slices.Concat(left, right)); open > 0; i++ {
		r := marks[i]
		if isOpen(r) {
			open, r = open-1, visit(i, r)
		}
		if r != 0 {
			mark(s.parents[i], r)
		}
	}
}

// bases returns the merge bases of two commits.
func (s *survey) bases(a, b int) (found []int) {
	s.walk([]int{a}, []int{b}, fromRight, func(i int, r reach) reach {
		if r == fromLeft|fromRight {
			found, r = append(found, i), r|belowAnswer
		}
		return r
	})
	return found
}

// base returns the merge base of two commits if there is exactly one. If there are
// several, git must decide their order.
func (s *survey) base(a, b OID) (OID, bool) {
	if s == nil || s.tips != nil && (!s.tips[a] || !s.tips[b]) {
		return "", false
	}
	i, hasA := s.index[a]
	j, hasB := s.index[b]
	if !hasA || !hasB {
		return "", false
	}
	if found := s.bases(i, j); len(found) == 1 {
		return s.ids[found[0]], true
	}
	return "", false
}

func (s *survey) isAncestor(ancestor, descendant OID) (is, ok bool) {
	at, ok := s.find(ancestor, descendant)
	return ok && at[0] >= at[1] && slices.Contains(s.bases(at[0], at[1]), at[0]), ok
}

func (s *survey) isFirstParent(commit, tip OID) (is, ok bool) {
	at, ok := s.find(commit, tip)
	if !ok {
		return false, false
	}
	line, known := s.lines.Load(at[1])
	if !known {
		on := make([]bool, len(s.ids))
		for next := at[1:]; len(next) > 0; next = s.parents[next[0]] {
			on[next[0]] = true
		}
		line, _ = s.lines.LoadOrStore(at[1], on)
	}
	return line.([]bool)[at[0]], true
}

// log lists the history of one commit in the order of `git rev-list --topo-order`:
// a commit comes once its children have, and the last parent's line goes first.
func (s *survey) log(req LogRequest) (ids []OID, ok bool) {
	if !req.isPlain() {
		return nil, false
	}
	at, ok := s.find(slices.Concat(req.Include, req.Exclude)...)
	if !ok {
		return nil, false
	}
	if req.Limit > 0 {
		at = append(at, s.firstAncestor(at[0], req.Limit)...) // see [Repo.beyondLimit]
	}
	// For each commit to list, how many of its children are yet to be listed.
	waiting, selected := make([]int32, len(s.ids)), make([]bool, len(s.ids))
	s.walk(at[:1], at[1:], belowAnswer, func(i int, r reach) reach {
		selected[i] = true
		for _, parent := range s.parents[i] {
			waiting[parent]++
		}
		return r
	})
	for stack := at[:1]; len(stack) > 0 && (req.Limit == 0 || len(ids) < req.Limit); {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !selected[i] {
			continue
		}
		ids = append(ids, s.ids[i])
		for _, parent := range s.parents[i] {
			if waiting[parent]--; waiting[parent] == 0 {
				stack = append(stack, parent)
			}
		}
	}
	return ids, true
}

// firstAncestor returns what git calls commit~n, or nothing if the history is shorter.
func (s *survey) firstAncestor(commit, n int) []int {
	for range n {
		if len(s.parents[commit]) == 0 {
			return nil
		}
		commit = s.parents[commit][0]
	}
	return []int{commit}
}
