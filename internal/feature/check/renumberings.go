package check

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"ah/internal/infra/git"
	"ah/merge"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// findRenumberings searches the target's commits that a rebase has put below the
// incoming side: those that landed after its oldest commit was written.
func (h *history) findRenumberings() (found []merge.Renumbering) {
	target := h.in.Tips[h.merge.Target].Graph
	add := func(entry specgraph.Ref, from int, fromID string, when time.Time) {
		known := func(r merge.Renumbering) bool { return r.Entry == entry && r.From == from }
		if entry.Entry() != nil && entry.Entry().Number != from && !slices.ContainsFunc(found, known) {
			found = append(found, merge.Renumbering{Entry: entry, From: from, FromID: fromID, When: when})
		}
	}
	commits, landed := h.rebasedPast()
	for _, commit := range commits {
		for _, hint := range rename.Renumberings(commit.Message) {
			if now := target.Lookup(hint.To); len(now) == 1 {
				if from, ok := differingNumber(hint.From, hint.To); ok {
					add(now[0], from, hint.From, landed[commit.ID])
				}
			}
		}
		for _, d := range h.diff(commit) {
			if d.New.Exists() || !d.Old.Mode.IsRegular() || h.set.Layout.Class(d.Path) != layout.Spec {
				continue
			}
			if was := must[*specgraph.File](h.Store)(h.set.File(git.File{Path: d.Path, Entry: d.Old})); was != nil {
				if twins := target.Twins(was.Root()); len(twins) == 1 {
					add(twins[0], was.Root().Entry().Number, was.Root().ID(), landed[commit.ID])
				}
			}
		}
	}
	return found
}

// rebasedPast returns the commits below the fork point that reached the target after
// the incoming side's oldest commit was written, and when each did.
func (h *history) rebasedPast() (commits []git.Commit, landed map[git.OID]time.Time) {
	m := h.merge
	own := h.ownCommits(m.Target.Other())
	if len(own) == 0 || !m.TargetIsDefault || m.Base == h.Repo.EmptyTree() {
		return nil, nil
	}
	// Only the commit that the branch starts from counts. What it merged later is no rebase.
	oldest := own[len(own)-1]
	written := slices.MinFunc(own, func(a, b git.Commit) int { return a.Author.When.Compare(b.Author.When) }).Author.When
	landed = map[git.OID]time.Time{}
	req := git.LogRequest{Include: oldest.Parents[:min(len(oldest.Parents), 1)]}
	for next := req.Include; len(next) > 0; {
		commit, err := h.Repo.Commit(h.ctx, next[0])
		if err != nil { // a shallow clone ends here
			break
		}
		if !commit.Committer.When.After(written) || len(landed) == maxPast {
			req.Exclude = []git.OID{commit.ID}
			break
		}
		landed[commit.ID], next = commit.Committer.When, commit.Parents
	}
	if len(landed) == 0 {
		return nil, nil
	}
	commits = must[[]git.Commit](h.Store)(h.Repo.Log(h.ctx, req))
	for _, commit := range commits { // a merged branch landed when its merge did
		for _, parent := range commit.Parents {
			if _, known := landed[parent]; !known {
				landed[parent] = landed[commit.ID]
			}
		}
	}
	return commits, landed
}

// differingNumber returns the number that one id has where it first differs from another.
func differingNumber(from, to string) (int, bool) {
	const digits = "0123456789"
	common := 0
	for common < min(len(from), len(to)) && from[common] == to[common] {
		common++
	}
	rest := from[len(strings.TrimRight(from[:common], digits)):]
	n, err := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, digits))])
	return n, err == nil
}
