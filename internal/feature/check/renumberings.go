package check

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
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
	"ah/specgraph/markdown"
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
		if slices.ContainsFunc(own[:i], func(above git.Commit) bool { return above.Author.When.Before(commit.Author.When) }) {
			addTrailers(commit, commit.Author.When)
		}
	}
	return found
}

// slugStart matches the first word of a slug.
var slugStart = regexp.MustCompile(`\d[-_]\d*(\pL+)`)

// citedByOldNumbers returns, by path, the lower number under which a rebased side cites a
// record of the target by its slug, if it has no record with that id. A squash that
// drops the trailers leaves no other sign that the record was renumbered.
func (h *history) citedByOldNumbers() map[string]int {
	if len(h.rebased.commits) == 0 {
		return nil
	}
	side := h.merge.Target.Other()
	tip := h.in.Tips[side].Graph
	seen, dead := map[string]bool{}, map[string][]string{} // links that lead nowhere, by slugStart
	for _, written := range h.changes[side]() {
		f := tip.File(written.Path)
		if f == nil || seen[f.Path] {
			continue
		}
		seen[f.Path] = true
		for i, target := range tip.Targets(f) {
			if text := f.Doc().Links[i].Span.In(f.Doc().Text); !target.Valid() {
				for _, parts := range slugStart.FindAllStringSubmatch(text, -1) {
					dead[parts[1]] = append(dead[parts[1]], text)
				}
			}
		}
	}
	cited := map[string]int{}
	if len(dead) == 0 {
		return cited
	}
	for _, f := range h.in.Tips[h.merge.Target].Graph.Files() {
		if f.Guest {
			continue
		}
		for _, parts := range slugStart.FindAllStringSubmatch(f.Path, -1) {
			if number, ok := numberCitedAs(f.Root(), dead[parts[1]], tip); ok {
				cited[f.Path] = number
			}
		}
	}
	return cited
}

// numberCitedAs returns the lower number that one of some links has before a record's slug,
// if g has no such record.
func numberCitedAs(record specgraph.Ref, links []string, g *specgraph.Graph) (int, bool) {
	if len(links) == 0 { // which spares parsing the record
		return 0, false
	}
	e := record.Entry()
	member, ok := record.Node().Type.Namer.(series.Member)
	if !ok || e == nil || e.Title == "" {
		return 0, false
	}
	// The number must be padded as the record's is, and the slug must be whole.
	name := regexp.MustCompile(fmt.Sprintf(`(?:^|\D)(\d{%d})[-_]%s(?:[^\w-]|$)`, len(member.Digits(record)), regexp.QuoteMeta(e.Title)))
	for _, link := range links {
		if parts := name.FindStringSubmatch(link); parts != nil {
			if number, _ := strconv.Atoi(parts[1]); number < e.Number && len(g.Lookup(series.Renumbered(record, number))) == 0 {
				return number, true
			}
		}
	}
	return 0, false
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

// recordInPath matches the part of a path that may name a record.
var recordInPath = regexp.MustCompile(`/\d+[-_]\d*\pL[\pL\pN_-]*(?:\.\w+)?`)

// missingRecords returns the paths with a number and a slug that the incoming side's changed
// files name, where it has only the folder. A series is not detected unless its folder
// differs, and that of a record which was renumbered below a rebased branch does not.
func (r *run) missingRecords(l *layout.Layout) (missing []string, err error) {
	const longestFolder = 256
	tip := r.merge.IncomingTip().Commit
	diff, err := r.Repo.Diff(r.ctx, r.merge.BaseTree, tip)
	if err != nil {
		return nil, err
	}
	diff = slices.DeleteFunc(diff, func(d git.Difference) bool {
		return !d.New.Mode.IsRegular() || l.Class(d.Path) == layout.Ignored
	})
	ids, named := make([]git.OID, len(diff)), map[string]bool{}
	for i, d := range diff {
		ids[i] = d.New.ID
	}
	// The check itself reports a file that cannot be read.
	err = r.Repo.ReadBlobs(r.ctx, ids, markdown.MaxBytes, func(i int, text string, _ error) {
		for _, at := range recordInPath.FindAllStringIndex(text, -1) {
			name := text[max(0, at[0]-longestFolder):at[1]]
			name = name[strings.LastIndexAny(name, " \t\n\"'`([<=:")+1:]
			named[path.Join(".", name)], named[path.Join(path.Dir(diff[i].Path), name)] = true, true
		}
	})
	exists := func(name string) bool { return must[git.Entry](r.Store)(r.Repo.Entry(r.ctx, tip, name)).Exists() }
	for name := range named {
		if fs.ValidPath(name) && path.Dir(name) != "." && exists(path.Dir(name)) && !exists(name) {
			missing = append(missing, name)
		}
	}
	return missing, err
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
