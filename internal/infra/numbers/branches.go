package numbers

import (
	"context"
	"slices"
	"time"

	"ah/internal/infra/git"
	"ah/internal/trailer"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// maxIdle is how much older than the target's tip a live branch's last commit may be.
const maxIdle = 90 * 24 * time.Hour

// hasRepairTrailer reports whether a commit says that it is one of ah's repairs.
func hasRepairTrailer(c git.Commit) bool {
	return slices.ContainsFunc([]string{"Ah-Repairs", "Ah-Renumbered", "Ah-Replayed"}, func(key string) bool {
		return len(trailer.OwnValues(c.Message, key)) > 0
	})
}

// readClaims returns the claims of the receiver, of every live branch and of the worktrees.
func (a *Allocator) readClaims() ([]Claim, error) {
	if a.repo == nil || a.req.Target == "" {
		return nil, nil
	}
	uncommitted, detached, err := a.readWorktrees()
	if err != nil {
		return nil, err
	}
	branches, err := a.liveBranches(detached)
	if err != nil {
		return nil, err
	}
	claims, err := a.claimsOf(branches)
	if err != nil {
		return nil, err
	}
	byTarget, err := a.claimsOfTarget()
	return slices.Concat(byTarget, claims, uncommitted), err
}

// claimsOfTarget returns what the target has added to the places that the request's
// tree has moved. The target's graph has those entries in another sequence, if at all.
func (a *Allocator) claimsOfTarget() ([]Claim, error) {
	fork, err := a.ownFork()
	if err != nil || fork == a.req.Target || fork == a.req.Head {
		return nil, err
	}
	diff, err := a.repo.Diff(a.ctx, fork, a.req.Target)
	if err != nil {
		return nil, err
	}
	var changes []change
	for _, d := range diff {
		here, err := a.movedHere(d.Path)
		if err != nil {
			return nil, err
		}
		if here == "" || !d.New.Mode.IsRegular() {
			continue
		}
		found, err := a.changesAt(git.File{Path: d.Path, Entry: d.New}, d.Path, []string{here}, fork)
		if err != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	if err := a.parse(filesOf(changes)); err != nil {
		return nil, err
	}
	claims := a.claimsIn(changes, git.Short(a.req.Target), a.req.Target)
	for i := range claims {
		claims[i].byTarget = true
	}
	return claims, nil
}

func filesOf(changes []change) (files []git.File) {
	for _, c := range changes {
		files = append(append(files, c.now), c.before...)
	}
	return files
}

// claimsOf reads all the branches' own commits, and then all their files, at once.
func (a *Allocator) claimsOf(branches []git.Branch) (claims []Claim, err error) {
	tips := make([]git.OID, len(branches))
	for i, b := range branches {
		tips[i] = b.Commit
	}
	commits, err := a.repo.Log(a.ctx, git.LogRequest{Include: tips, Exclude: []git.OID{a.req.Target}})
	if err != nil {
		return nil, err
	}
	own := make(map[git.OID]git.Commit, len(commits))
	for _, c := range commits {
		own[c.ID] = c
	}
	changes := make([][]change, len(branches))
	var files []git.File
	for i, b := range branches {
		if changes[i], err = a.changes(b, own); err != nil {
			a.warnUnread("on "+b.Name, err)
		}
		files = append(files, filesOf(changes[i])...)
	}
	if err := a.parse(files); err != nil {
		return nil, err
	}
	for i, b := range branches {
		for _, claim := range a.claimsIn(changes[i], b.Name, b.Commit) {
			claim.landed = claim.landed && b != a.req.Receiver
			claims = append(claims, claim)
		}
	}
	return claims, a.ctx.Err()
}

// claimsIn returns the claims of a branch's changes, once those have been parsed.
func (a *Allocator) claimsIn(changes []change, branch string, tip git.OID) (claims []Claim) {
	seen := map[[2]string]bool{} // a file that was moved within its series is read twice
	for _, c := range changes {
		for _, entry := range a.added(c) {
			e := entry.Entry()
			if key := [2]string{c.path, specgraph.NumberKey(e.Sequence, e.Number)}; c.path == c.now.Path || !seen[key] {
				claim := Claim{Number: e.Number, Branch: branch, Path: c.path, Entry: entry, tip: tip}
				claim.landed, seen[key] = a.hasLanded(claim), true
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

// warnUnread does not fail, since a broken branch elsewhere must not change a verdict.
func (a *Allocator) warnUnread(where string, err error) {
	a.warn("the numbers %s were not counted: %v", where, err)
}

// LiveTips returns the last commit of each live branch.
func (a *Allocator) LiveTips() (tips []git.OID, err error) {
	branches, err := a.liveBranches(nil)
	for _, b := range branches {
		tips = append(tips, b.Commit)
	}
	return tips, err
}

// liveBranches returns the receiver, and then the live branches with the newest first.
func (a *Allocator) liveBranches(more []git.Branch) ([]git.Branch, error) {
	target, err := a.repo.Commit(a.ctx, a.req.Target)
	if err != nil {
		return nil, err
	}
	all, err := a.repo.AllBranches(a.ctx)
	if err != nil {
		return nil, err
	}
	var live []git.Branch
	for _, b := range append(all, more...) {
		if ok, err := IsLive(a.ctx, a.repo, b.Commit, target); err != nil {
			a.warnUnread("on "+b.Name, err)
		} else if ok && b.Name != a.req.Receiver.Name {
			live = append(live, b)
		}
	}
	slices.SortStableFunc(live, func(x, y git.Branch) int { return a.newestFirst(x.Commit, y.Commit) })
	if a.req.Receiver.Commit != "" {
		live = slices.Insert(live, 0, a.req.Receiver)
	}
	return live, nil
}

// newestFirst orders two commits that have been read before.
func (a *Allocator) newestFirst(x, y git.OID) int {
	first, _ := a.repo.Commit(a.ctx, x)
	second, _ := a.repo.Commit(a.ctx, y)
	return second.Committer.When.Compare(first.Committer.When)
}

// IsLive reports whether a branch's last commit is at most 90 days older than the
// target's tip. Repairs, and the merges that they complete, do not count, or they
// would keep an abandoned branch alive.
func IsLive(ctx context.Context, repo *git.Repo, tip git.OID, target git.Commit) (bool, error) {
	for id := tip; ; {
		c, err := repo.Commit(ctx, id)
		if err != nil && id != tip && repo.IsShallow() {
			return true, nil
		}
		if err != nil || target.Committer.When.Sub(c.Committer.When) > maxIdle {
			return false, err
		}
		isRepair := hasRepairTrailer(c) || id != tip && len(c.Parents) > 1
		if !isRepair || len(c.Parents) == 0 {
			return true, nil
		}
		id = c.Parents[0]
	}
}

// A change is a spec as a branch has it, and as its fork points do.
type change struct {
	path   string // on the branch; the files have the path that they are read at
	now    git.File
	before []git.File
}

// changes returns the specs that a branch has changed since it left the target.
func (a *Allocator) changes(b git.Branch, own map[git.OID]git.Commit) (changes []change, err error) {
	tip := b.Commit
	if _, ahead := own[tip]; !ahead {
		return nil, nil
	}
	forks, err := a.forkPoints(tip, own)
	if err != nil {
		return nil, err
	}
	diff, err := a.repo.Diff(a.ctx, forks[0], tip)
	removesSpecs := slices.ContainsFunc(diff, func(d git.Difference) bool { return !d.New.Exists() && a.req.Layout.Class(d.Path) == layout.Spec })
	for _, d := range diff {
		if !d.New.Mode.IsRegular() {
			continue
		}
		origins := []string{d.Path}
		if removesSpecs && !d.Old.Exists() && mayHaveNumbers(d.Path) { // the branch may have moved its folder
			if was, err := a.moved(span{tip, forks[0]}, d.Path); err != nil {
				return nil, err
			} else if was != "" {
				origins = append(origins, was)
			}
		}
		for _, was := range origins {
			paths, err := a.pathsOf(was, func() (git.OID, error) { return forks[0], nil })
			if err != nil {
				return nil, err
			}
			found, err := a.changesAt(git.File{Path: d.Path, Entry: d.New}, was, paths, forks...)
			if err != nil {
				return nil, err
			}
			changes = append(changes, found...)
		}
		if !d.Old.Exists() {
			a.noteStray(stray{File: git.File{Path: d.Path, Entry: d.New}, branch: b.Name, tip: tip})
		}
	}
	return changes, err
}

// changesAt returns a file's change since some commits, in which its path was the one
// given. It is read at each of paths where specs are kept.
func (a *Allocator) changesAt(now git.File, was string, paths []string, since ...git.OID) (changes []change, err error) {
	for _, path := range paths {
		if a.req.Layout.Class(path) != layout.Spec {
			continue
		}
		c := change{path: now.Path, now: git.File{Path: path, Entry: now.Entry}}
		if c.before, err = a.versions(was, since...); err != nil {
			return nil, err
		}
		for i := range c.before {
			c.before[i].Path = path
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// versions returns the file at a path in each of the commits that has one.
func (a *Allocator) versions(path string, commits ...git.OID) (files []git.File, err error) {
	for _, commit := range commits {
		e, err := a.repo.Entry(a.ctx, commit, path)
		if err != nil {
			return nil, err
		}
		if e.Mode.IsRegular() {
			files = append(files, git.File{Path: path, Entry: e})
		}
	}
	return files, nil
}

// forkPoints returns the target's commits that a branch builds on, newest first.
// For a branch with none, as in a shallow clone, the target's tip stands in.
func (a *Allocator) forkPoints(tip git.OID, own map[git.OID]git.Commit) (forks []git.OID, err error) {
	seen := map[git.OID]bool{}
	for todo := []git.OID{tip}; len(todo) > 0; todo = todo[1:] {
		id := todo[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		if c, ok := own[id]; ok {
			todo = append(todo, c.Parents...)
		} else if _, err := a.repo.Commit(a.ctx, id); err == nil {
			forks = append(forks, id)
		} else if !a.repo.IsShallow() {
			return nil, err
		}
	}
	if len(forks) == 0 {
		return []git.OID{a.req.Target}, nil
	}
	slices.SortStableFunc(forks, a.newestFirst)
	return forks, nil
}

// added returns the entries of a changed spec whose numbers it did not have before.
func (a *Allocator) added(c change) []specgraph.Ref {
	had := map[string]bool{}
	for _, before := range c.before {
		for _, e := range a.files[before].Doc().Entries {
			had[specgraph.NumberKey(e.Sequence, e.Number)] = true
		}
	}
	return slices.DeleteFunc(Entries(a.files[c.now]), func(n specgraph.Ref) bool {
		return had[specgraph.NumberKey(n.Entry().Sequence, n.Entry().Number)]
	})
}
