package check

import (
	"ah/internal/infra/git"
)

// Pushed is how a local branch stands to its copy on a remote, as last fetched.
type Pushed struct {
	Branch string
	// Commit is the remote's copy.
	Commit git.OID
	State  PushState
}

// A PushState says what it takes to push a branch.
type PushState int

// The states.
const (
	CanPush   PushState = iota // a plain push will do, as far as is known
	Behind                     // the remote has all of the branch, and more
	Rewritten                  // the branch had the remote's commits, and was then rebased or amended
	Diverged                   // each has commits that the other never had
)

func (c *Checker) pushed(remote, branch string) Pushed {
	ref := "refs/heads/" + branch
	local, _ := c.Repo.Resolve(c.ctx, ref)
	there, _ := c.Repo.Resolve(c.ctx, "refs/remotes/"+remote+"/"+branch)
	p := Pushed{Branch: branch, Commit: there}
	if local == "" || there == "" || local == there {
		return p
	}
	if ahead, err := c.Repo.IsAncestor(c.ctx, there, local); ahead || err != nil {
		return p
	}
	if behind, _ := c.Repo.IsAncestor(c.ctx, local, there); behind {
		p.State = Behind
		return p
	}
	// As for `git push --force-if-includes`, only the reflog tells a rebase from
	// somebody else's work, which a forced push would destroy.
	former, _ := c.Repo.Reflog(c.ctx, ref)
	unseen, err := c.Repo.Log(c.ctx, git.LogRequest{Include: []git.OID{there}, Exclude: former, Limit: 1})
	if p.State = Diverged; len(unseen) == 0 && err == nil {
		p.State = Rewritten
	}
	return p
}
