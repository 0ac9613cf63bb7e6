package check

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ah/internal/infra/git"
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
	landed := h.rebased.landed
	for _, commit := range h.rebased.commits {
		addTrailers(commit, landed[commit.ID])
		// A renumbering by hand has no trailer. It costs a diff to find, so only recent ones are.
		if !slices.ContainsFunc(h.ownCommits(h.merge.Target.Other()), func(own git.Commit) bool { return own.Author.When.Before(landed[commit.ID]) }) {
			continue
		}
		for _, d := range h.diff(commit) {
			if d.Old.Exists() == d.New.Exists() || h.set.Layout.Class(d.Path) != layout.Spec {
				continue
			}
			if added := target.File(d.Path); d.New.Exists() && added != nil {
				if from, id, ok := h.numberCitedAs(added.Root()); ok {
					add(added.Root(), from, id, landed[commit.ID])
				}
			}
			if !d.Old.Mode.IsRegular() {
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
		if slices.ContainsFunc(own[:i], func(above git.Commit) bool { return above.Author.When.Before(commit.Author.When) }) {
			addTrailers(commit, commit.Author.When)
		}
	}
	return found
}

// numberCitedAs returns the lower number and the id under which the incoming side cites
// a record of the target by its slug, if it has no record with that id. A squash that
// drops the trailers leaves no other sign that the record was renumbered.
func (h *history) numberCitedAs(record specgraph.Ref) (number int, id string, ok bool) {
	e := record.Entry()
	if e == nil || e.Title == "" {
		return 0, "", false
	}
	member, ok := record.Node().Type.Namer.(series.Member)
	if !ok {
		return 0, "", false
	}
	side := h.merge.Target.Other()
	tip := h.in.Tips[side].Graph
	// The number must be padded as the record's is, and the slug must be whole.
	name := regexp.MustCompile(fmt.Sprintf(`(?:^|\D)(\d{%d})[-_]%s(?:[^\w-]|$)`, len(member.Digits(record)), regexp.QuoteMeta(e.Title)))
	for _, written := range h.changes[side]() {
		f := tip.File(written.Path)
		if f == nil || !strings.Contains(f.Doc().Text, e.Title) {
			continue
		}
		for i, target := range tip.Targets(f) {
			parts := name.FindStringSubmatch(f.Doc().Links[i].Span.In(f.Doc().Text))
			if parts == nil || target.Valid() {
				continue
			}
			number, _ = strconv.Atoi(parts[1])
			if id = series.Renumbered(record, number); number < e.Number && len(tip.Lookup(id)) == 0 {
				return number, id, true
			}
		}
	}
	return 0, "", false
}

// A newBase is the last commits that a rebased branch starts from, newest first, and
// when each reached the target.
type newBase struct {
	commits []git.Commit
	landed  map[git.OID]time.Time
}

// paths returns where the entries are that those commits renumbered.
func (b newBase) paths() (paths []string) {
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
func (r *run) findNewBase(incoming func() ([]git.Commit, error)) (newBase, error) {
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
	return newBase{commits, landed}, err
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
