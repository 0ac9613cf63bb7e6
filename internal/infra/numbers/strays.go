package numbers

import (
	"path"
	"slices"

	"ah/internal/infra/git"
	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A stray is a file that a branch or a worktree adds, and that the request's layout was
// detected without. Once it has landed, it may have entries that this layout does not read.
type stray struct {
	git.File
	branch   string
	tip      git.OID
	worktree string // if the file is not committed
}

func (a *Allocator) noteStray(s stray) {
	if mayHaveNumbers(s.Path) && a.req.TargetGraph.File(s.Path) == nil && a.req.Layout.Class(s.Path) != layout.Ignored {
		a.strays = append(a.strays, s)
	}
}

// claimsOfStrays returns the entries of the strays that go on in the sequence of like,
// apart from the files and numbers that the layout has found claims for.
func (a *Allocator) claimsOfStrays(like specgraph.Ref, found []Claim) ([]Claim, error) {
	sequence := like.Entry().Sequence
	if claims, ok := a.strayClaims[sequence]; ok {
		return claims, nil
	}
	// Lines start again in a file of their own, and files in a folder of their own.
	type list struct {
		tip             git.OID
		worktree, place string
	}
	listOf := func(s stray) list {
		if like.Index == 0 {
			return list{s.tip, s.worktree, path.Dir(s.Path)}
		}
		return list{s.tip, s.worktree, s.Path}
	}
	type claimed struct {
		branch, path string
		number       int
	}
	known := map[claimed]bool{}
	for _, c := range found {
		if c.Entry.Entry().Sequence == sequence {
			known[claimed{branch: c.Branch, number: c.Number}] = true
		}
		if c.Entry.Entry().Sequence == sequence || c.Entry.Index == 0 {
			known[claimed{branch: c.Branch, path: c.Path}] = true
		}
	}
	strays := slices.DeleteFunc(slices.Clone(a.strays), func(s stray) bool { return known[claimed{branch: s.branch, path: s.Path}] })
	read, err := a.readStrays(strays, like)
	if err != nil {
		return nil, err
	}
	lists := map[list][]*specgraph.File{}
	for s, f := range read {
		lists[listOf(s)] = append(lists[listOf(s)], f)
	}
	var claims []Claim
	for _, s := range strays {
		for _, entry := range series.GoingOn(sequence, a.req.TargetGraph.Highest(sequence), lists[listOf(s)]...) {
			if key := (claimed{branch: s.branch, number: entry.Entry().Number}); entry.File == read[s] && !known[key] {
				known[key] = true
				claims = append(claims, Claim{Number: key.number, Branch: s.branch, Path: s.Path, Worktree: s.worktree, Entry: entry, tip: s.tip})
			}
		}
	}
	a.strayClaims[sequence] = claims
	return claims, nil
}

// readStrays parses each stray that has a [series.StandIn], at that path.
func (a *Allocator) readStrays(strays []stray, like specgraph.Ref) (map[stray]*specgraph.File, error) {
	standIns := map[stray]git.File{}
	var committed []git.File
	for _, s := range strays {
		f := git.File{Path: series.StandIn(like, s.Path), Entry: s.Entry}
		switch {
		case f.Path == "":
		case s.worktree == "":
			standIns[s], committed = f, append(committed, f)
		default:
			if f, ok, err := a.parseUncommitted(s.worktree, s.Path, f.Path); err != nil {
				a.warnUnread("in "+s.worktree, err)
			} else if ok {
				standIns[s] = f
			}
		}
	}
	if len(standIns) == 0 {
		return nil, nil
	}
	err := a.parse(committed)
	read := make(map[stray]*specgraph.File, len(standIns))
	for s, f := range standIns {
		read[s] = a.files[f]
	}
	return read, err
}
