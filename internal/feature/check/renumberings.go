package check

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/series"
	"ah/merge"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// findRenumberings searches the commits that a rebase has put below the incoming side.
func (h *history) findRenumberings() (found []merge.Renumbering) {
	target := h.in.Tips[h.merge.Target].Graph
	side := h.merge.Target
	add := func(entry specgraph.Ref, from int, fromID string, when time.Time) {
		known := func(r merge.Renumbering) bool { return r.Entry == entry && r.From == from }
		if entry.Entry() != nil && entry.Entry().Number != from && !slices.ContainsFunc(found, known) {
			found = append(found, merge.Renumbering{Side: side, Entry: entry, From: from, FromID: fromID, When: when})
		}
	}
	later := map[string]string{}
	// addTrailers is called with the newest commit first.
	addTrailers := func(commit git.Commit, when time.Time) {
		tip, hints := h.in.Tips[side].Graph, rename.Renumberings(commit.Message)
		for _, hint := range hints {
			later[hint.From] = hint.To
		}
		for _, hint := range hints {
			id := hint.To
			for steps := 0; len(tip.Lookup(id)) == 0 && later[id] != "" && steps < len(later); steps++ {
				id = later[id] // it was renumbered again
			}
			if from, ok := differingNumber(hint.From, hint.To); ok && len(tip.Lookup(id)) == 1 {
				add(tip.Lookup(id)[0], from, hint.From, when)
			}
		}
	}
	landed, cited := h.rebased.landed, h.citedByOldNumbers()
	for _, commit := range h.rebased.commits {
		addTrailers(commit, landed[commit.ID])
		// A renumbering by hand has no trailer. It costs a diff to find, so an old one is only
		// if a slug shows it: a stack can be older than any of its own commits.
		isRecent := slices.ContainsFunc(h.ownCommits(h.merge.Target.Other()), func(own git.Commit) bool { return own.Author.When.Before(landed[commit.ID]) })
		if !isRecent && len(cited) == 0 {
			continue
		}
		for _, d := range h.diff(commit) {
			if d.Old.Exists() == d.New.Exists() || h.set.Layout.Class(d.Path) != layout.Spec {
				continue
			}
			if from, ok := cited[d.Path]; ok && d.New.Exists() {
				record := target.File(d.Path).Root()
				add(record, from, series.Renumbered(record, from), landed[commit.ID])
				delete(cited, d.Path)
			}
			if !isRecent || !d.Old.Mode.IsRegular() {
				continue
			}
			if was := must[*specgraph.File](h.Store)(h.set.File(git.File{Path: d.Path, Entry: d.Old})); was != nil {
				if twins := target.Twins(was.Root()); len(twins) == 1 {
					add(twins[0], was.Root().Entry().Number, was.Root().ID(), landed[commit.ID])
				}
			}
		}
	}
	// A pull can rebase a branch's commits onto its own repair.
	side = side.Other()
	own := h.ownCommits(side)
	for i, commit := range own {
		when := commit.Author.When
		if i > 0 && isRebasedOnto(own[i-1], commit) {
			when = own[i-1].Committer.When // only then did its author get the repair
		}
		if slices.ContainsFunc(own[:i], func(above git.Commit) bool { return above.Author.When.Before(when) }) {
			addTrailers(commit, when)
		}
	}
	return found
}

// isRebasedOnto reports whether a commit was rewritten on top of one that someone else made.
func isRebasedOnto(c, parent git.Commit) bool {
	return c.Committer.Email != parent.Committer.Email && c.Committer.When.After(c.Author.When) && c.Committer.When.After(parent.Author.When)
}

// A newBase is the last commits that a rebased branch starts from, newest first, and
// when each reached the target.
type newBase struct {
	commits []git.Commit
	landed  map[git.OID]time.Time
	missing []string // see missingRecords
}

// paths returns where the entries are that those commits renumbered, or may have.
func (b newBase) paths() []string {
	paths := slices.Clone(b.missing)
	for _, commit := range b.commits {
		for _, hint := range rename.Renumberings(commit.Message) {
			if end := strings.IndexAny(hint.To+":", ":#"); fs.ValidPath(hint.To[:end]) {
				paths = append(paths, hint.To[:end])
			}
		}
	}
	return paths
}

// findNewBase returns nothing unless the incoming side was rebased: what it merged in
// later is known from the merges.
func (r *run) findNewBase(incoming func() ([]git.Commit, error), detect func() (*load.Set, error)) (newBase, error) {
	own, err := incoming()
	if len(own) == 0 || !r.merge.TargetIsDefault || len(own[len(own)-1].Parents) == 0 {
		return newBase{}, err
	}
	start, err := r.Repo.Commit(r.ctx, own[len(own)-1].Parents[0])
	if err != nil && r.Repo.IsShallow() {
		return newBase{}, nil
	}
	rebased := func(c git.Commit) bool {
		return c.Author.When.Before(start.Committer.When) || c.Author.When.Before(c.Committer.When)
	}
	if err != nil || !slices.ContainsFunc(own, rebased) {
		return newBase{}, err
	}
	commits, err := r.Repo.Log(r.ctx, git.LogRequest{Include: []git.OID{start.ID}, Limit: maxPast})
	if err != nil {
		return newBase{}, err
	}
	landed := map[git.OID]time.Time{}
	mainline := start.ID
	for _, commit := range commits {
		if commit.ID == mainline {
			landed[commit.ID], mainline = commit.Committer.When, append(slices.Clip(commit.Parents), "")[0]
		}
		for _, parent := range commit.Parents { // a merged branch landed when its merge did
			if when, known := landed[parent]; !known || landed[commit.ID].Before(when) {
				landed[parent] = landed[commit.ID]
			}
		}
	}
	set, err := detect()
	if err != nil {
		return newBase{}, err
	}
	missing, err := r.missingRecords(set.Layout)
	return newBase{commits, landed, missing}, err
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
