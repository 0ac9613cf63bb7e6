package audit

import (
	"context"
	"slices"

	"ah/internal/feature/check"
	"ah/internal/infra/git"
)

// A history holds the commits of a range and how they reached the main line. That is
// the first-parent chain of the default branch, and of any tip that is not on it.
type history struct {
	commits []git.Commit // the range, newest first
	today   git.OID

	mainline map[git.OID]bool
	// landing maps each commit off the main line to the commit that merged it in.
	landing map[git.OID]git.OID
	// followers maps each commit to its non-merge children.
	followers map[git.OID][]git.Commit
}

// worthASurvey is the fewest commits for which reading the whole commit graph once costs
// less than asking git about each.
const worthASurvey = 20

func readHistory(ctx context.Context, repo *git.Repo, revs string) (*history, error) {
	asked, err := repo.ResolveRange(ctx, revs)
	if err != nil {
		return nil, err
	}
	h := &history{mainline: map[git.OID]bool{}, landing: map[git.OID]git.OID{}, followers: map[git.OID][]git.Commit{}}
	if h.commits, err = repo.Log(ctx, asked); err != nil {
		return nil, err
	}
	// The commits after the range show how the ones in it were repaired and merged.
	whole, err := repo.ResolveRange(ctx, "")
	if err != nil {
		return nil, err
	}
	tips := slices.Concat(whole.Include, asked.Include)
	if h.today, err = latest(ctx, repo, whole.Include, asked.Include[0]); err != nil {
		return nil, err
	}
	if len(h.commits) >= worthASurvey {
		repo.SurveyAll(ctx, tips)
	}
	all, err := repo.Log(ctx, git.LogRequest{Include: tips, Exclude: asked.Exclude})
	if err != nil {
		return nil, err
	}
	parents := make(map[git.OID][]git.OID, len(all))
	for _, c := range all {
		if parents[c.ID] = c.Parents; len(c.Parents) == 1 {
			h.followers[c.Parents[0]] = append(h.followers[c.Parents[0]], c)
		}
	}
	for _, tip := range tips {
		h.addLine(tip, parents)
	}
	return h, nil
}

// latest returns the local or upstream default branch if it contains tip, or else
// tip itself.
func latest(ctx context.Context, repo *git.Repo, copies []git.OID, tip git.OID) (git.OID, error) {
	for _, later := range copies {
		contains, err := repo.IsAncestor(ctx, tip, later)
		if err != nil {
			return "", err
		}
		if contains {
			tip = later
		}
	}
	return tip, nil
}

// addLine adds tip's first-parent chain to the main line, up to the first known commit.
func (h *history) addLine(tip git.OID, parents map[git.OID][]git.OID) {
	unplaced := func(id git.OID) bool {
		_, known := parents[id]
		return known && !h.mainline[id] && h.landing[id] == ""
	}
	var line []git.OID
	for id := tip; unplaced(id); id = parents[id][0] {
		h.mainline[id] = true
		if len(parents[id]) == 0 {
			break
		}
		line = append(line, id)
	}
	for _, id := range slices.Backward(line) {
		for todo := slices.Clone(parents[id][1:]); len(todo) > 0; todo = todo[1:] {
			if side := todo[0]; unplaced(side) {
				h.landing[side], todo = id, append(todo, parents[side]...)
			}
		}
	}
}

// withRepairs returns the last of the repair commits that follow id on its own
// line, or id itself.
func (h *history) withRepairs(checker *check.Checker, id git.OID) (git.OID, error) {
	for {
		next := slices.DeleteFunc(slices.Clone(h.followers[id]), func(c git.Commit) bool { return h.landing[c.ID] != h.landing[id] })
		last, err := checker.WithRepairs(id, next)
		if err != nil || last == id {
			return id, err
		}
		id = last
	}
}
