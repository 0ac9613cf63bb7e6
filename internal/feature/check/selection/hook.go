package selection

import (
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
)

// A Hook is what git passed to one of its hooks.
type Hook struct {
	Name  string
	Args  []string
	Env   []string // as NAME=VALUE
	Input string
}

// SelectAfter finds the merge, squash or rebase that made git run a hook. The merge
// is nil if the operation did not combine two sides.
func (c Selector) SelectAfter(h Hook) (Request, *Merge, error) {
	if !slices.Contains([]string{"post-merge", "post-commit", "post-rewrite"}, h.Name) {
		return Request{}, nil, aherr.New(aherr.Usage, "unknown hook %q", h.Name).Hint("ah merge install", "bring the hooks up to date")
	}
	head, err := c.Repo.Head(c.ctx)
	if err != nil || head.Commit == "" {
		return Request{}, nil, err
	}
	rebase, rebasing, err := c.Repo.Rebase()
	switch {
	case err != nil:
		return Request{}, nil, err
	case h.Name == "post-rewrite" && slices.Contains(h.Args, "rebase"):
		if !rebasing {
			if rebase, err = c.rebaseOf(strings.Fields(h.Input)); err != nil {
				return Request{}, nil, err
			}
		}
		return c.afterRebase(head, rebase, h.Input)
	case h.Name == "post-rewrite" || rebasing: // a rebase is checked once, at its end
		return Request{}, nil, nil
	case h.Name == "post-merge" && slices.Contains(h.Args, "1"):
		return c.afterSquash(head, mergedHeads(h.Env))
	case h.Name == "post-merge" && slices.Contains(mergedHeads(h.Env), head.Commit): // a fast-forward
		return Request{}, nil, nil
	}
	return c.afterMerge(head)
}

// mergedHeads returns the commits that `git merge` was given.
func mergedHeads(env []string) (heads []git.OID) {
	for _, variable := range env {
		if rest, ok := strings.CutPrefix(variable, "GITHEAD_"); ok {
			id, _, _ := strings.Cut(rest, "=")
			heads = append(heads, id)
		}
	}
	return heads
}

func (c Selector) afterMerge(head git.Head) (Request, *Merge, error) {
	commit, err := c.Repo.Commit(c.ctx, head.Commit)
	if err != nil || len(commit.Parents) < 2 {
		return Request{}, nil, err
	}
	def, err := c.DefaultBranch()
	if err != nil {
		return Request{}, nil, err
	}
	var req Request
	if head.Branch != def.Name {
		req.Commit = head.Commit
	}
	m, err := c.Select(req)
	return req, m, err
}

// afterSquash selects the index, as the merge of HEAD and what was squashed.
func (c Selector) afterSquash(head git.Head, heads []git.OID) (Request, *Merge, error) {
	if len(heads) == 0 {
		return Request{}, nil, nil
	}
	if len(heads) > 1 {
		return Request{}, nil, Octopus("the squash", len(heads)+1).Hint("git reset --merge", "then squash the branches one at a time")
	}
	s := call{Selector: c, head: head}
	ours, err := s.tip("HEAD")
	if err != nil {
		return Request{}, nil, err
	}
	m, err := s.inProgress(ours, s.named(heads[0]))
	if err != nil {
		return Request{}, nil, err
	}
	m.Stage, m.Head = Squashing, head
	return Request{}, m, nil
}

// rebaseOf works a rebase out from the old and new id of each commit, in order.
// `git rebase --apply` keeps no other record, unless it has to stop.
func (c Selector) rebaseOf(ids []git.OID) (git.Rebase, error) {
	if len(ids) < 2 {
		return git.Rebase{}, aherr.New(aherr.GitFailed, "git has left no record of where the rebase began").
			Hint("ah merge check", "check the rebased branch")
	}
	onto, err := c.Repo.Resolve(c.ctx, ids[1]+"^")
	if err != nil {
		return git.Rebase{}, err
	}
	old, err := c.Repo.Resolve(c.ctx, ids[len(ids)-2])
	return git.Rebase{Onto: onto, OrigHead: old}, err
}

// afterRebase selects the new HEAD, as the merge of the old tip and its new base.
// rewritten has a line "OLD NEW" for each commit that was replayed.
func (c Selector) afterRebase(head git.Head, rebase git.Rebase, rewritten string) (Request, *Merge, error) {
	old, err := c.Repo.Log(c.ctx, git.LogRequest{Include: []git.OID{rebase.OrigHead}, Exclude: []git.OID{rebase.Onto}})
	if err != nil {
		return Request{}, nil, err
	}
	req := Request{Theirs: rebase.OrigHead, Into: rebase.Onto, Result: "HEAD"}
	if !slices.ContainsFunc(old, func(commit git.Commit) bool { return len(commit.Parents) != 1 }) {
		if len(old) == 0 || old[len(old)-1].Parents[0] == rebase.Onto {
			return req, nil, nil // the commits were edited in place
		}
		// What `rebase --onto` leaves behind is not part of the branch's change.
		for i, commit := range slices.Backward(old) {
			if strings.Contains(rewritten, commit.ID+" ") {
				if i < len(old)-1 {
					req.Base = commit.Parents[0]
				}
				break
			}
		}
	}
	m, err := c.Select(req)
	if err != nil {
		return req, nil, err
	}
	s := call{Selector: c, head: head}
	m.Tips[0].Name = s.named(rebase.Onto).Name
	if head.Branch != "" {
		m.Tips[1].Name = head.Branch
	}
	return req, m, nil
}
