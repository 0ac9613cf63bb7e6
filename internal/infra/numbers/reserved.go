package numbers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/layout"
)

const (
	// searchWindow is how many numbers one pass over the files looks for.
	searchWindow = 32
	// maxSearched is the size above which a file outside the graph is taken for data.
	maxSearched = 1 << 20
)

// reservation returns an index row or a sure citation that has a free number of an
// entry's sequence, or the zero LinkRef. Each format spells those in its own way,
// so it gives the entry that number on trial and sees which links come to mean it.
func (a *Allocator) reservation(like specgraph.Ref, number int) (specgraph.LinkRef, error) {
	files, err := a.mentioning(mention{number, like.Index == 0})
	if len(files) == 0 || err != nil {
		return specgraph.LinkRef{}, err
	}
	trial := a.try(like, number)
	for _, f := range files {
		for i := range f.Doc().Links {
			link := specgraph.LinkRef{File: f, Index: int32(i)}
			if !series.HasNumber(link.Text(), number) || link.Link().Type.Role == specgraph.Doubtful && !opensRow(link) {
				continue
			}
			if resolve(a.req.Graph, link).Valid() || !trial.captures(link) || a.writtenWhileMerging(link) {
				continue
			}
			if whole, err := a.req.Whole(); err != nil || !resolve(whole, link).Valid() {
				return link, err
			}
		}
	}
	return specgraph.LinkRef{}, nil
}

// writtenWhileMerging reports whether a link is on neither side. Whoever resolved a
// conflict with it was citing the number that the check had announced.
func (a *Allocator) writtenWhileMerging(link specgraph.LinkRef) bool {
	merged := a.req.Graph.File(link.File.Path)
	return len(a.req.Sides) > 0 && merged != nil && merged.Version == link.File.Version && !slices.ContainsFunc(a.req.Sides, func(side *specgraph.Graph) bool {
		f := side.File(link.File.Path)
		return f == nil || strings.Contains(f.Doc().Text, link.Text())
	})
}

// resolve returns the node that a link means in a graph, which need not hold its file.
func resolve(g *specgraph.Graph, link specgraph.LinkRef) specgraph.Ref {
	if t := link.Link().Type.Syntax.Resolve(g, link.File, link.Link()); t.Status != specgraph.Dangling && t.Status != specgraph.Placeholder {
		return t.Ref
	}
	return specgraph.Ref{}
}

// opensRow reports whether a link is the first cell or word of a row in a spec, as
// the bare number in an index's "| 0007 | reserved |" is.
func opensRow(link specgraph.LinkRef) bool {
	before := link.File.Doc().Text[:link.Link().Span.Start]
	lead := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	return link.File.IsSpec() && lead != "" && strings.Trim(lead, "|-+*_`[ \t") == ""
}

// A trial is a graph in which an entry has been given a free number.
type trial struct {
	layout *layout.Layout
	like   specgraph.Ref
	number int
	graph  *specgraph.Graph
	keys   []string // those that the entry gained
}

func (a *Allocator) try(like specgraph.Ref, number int) trial {
	t := trial{layout: a.req.Layout, like: like, number: number, graph: a.req.Graph}
	numberer, ok := like.Node().Type.Namer.(specgraph.Numberer)
	if !ok {
		return t
	}
	// If the entry cannot be renumbered, the caller finds that out when it tries.
	move, err := numberer.Renumber(t.graph, like, number)
	if err != nil {
		return t
	}
	text, err := specgraph.Splice(like.File.Doc().Text, move.Edits)
	if err != nil {
		return t
	}
	moved := like.File.Rewritten(t.layout, cmp.Or(move.Paths[like.File.Path], like.File.Path), text)
	t.graph = t.graph.With([]*specgraph.File{moved}, nil)
	t.keys = slices.DeleteFunc(slices.Clone(moved.Keys().Provides), func(key string) bool { return slices.Contains(like.File.Keys().Provides, key) })
	return t
}

// captures reports whether a link is about the trial's number: it means the entry
// now, or it names another entry with that number, by its slug or by its path.
func (t trial) captures(link specgraph.LinkRef) bool {
	hasNumber := func(e specgraph.Entry) bool { return e.Sequence == t.like.Entry().Sequence && e.Number == t.number }
	if target := resolve(t.graph, link); target.Valid() && target.Entry() != nil && hasNumber(*target.Entry()) {
		return true
	}
	wanted, _, _ := strings.Cut(link.Wants(), "#")
	if slices.ContainsFunc(t.keys, func(key string) bool { return strings.HasPrefix(wanted+"-", key+"-") }) {
		return true
	}
	// The entry may be a file, or a folder with a main file.
	return slices.ContainsFunc([]string{wanted, path.Join(wanted, path.Base(t.like.File.Path))}, func(file string) bool {
		return t.layout.Class(file) == layout.Spec && slices.ContainsFunc(t.layout.Read(file, "").Entries, hasNumber)
	})
}

// A mention is a number, and whether it is that of a whole file or folder.
type mention struct {
	number int
	ofFile bool
}

// mentioning returns the files whose text has a number, with any padding.
func (a *Allocator) mentioning(m mention) ([]*specgraph.File, error) {
	if files, searched := a.mentions[m]; searched {
		return files, nil
	}
	number := m.number
	var found [searchWindow][]*specgraph.File
	search := func(f *specgraph.File, text string) {
		for n := range series.NumbersIn(text) {
			if i := n - number; i >= 0 && i < searchWindow && (len(found[i]) == 0 || found[i][len(found[i])-1] != f) {
				found[i] = append(found[i], f)
			}
		}
	}
	isInWindow := func(key string) bool {
		for n := range series.NumbersIn(key) {
			if n >= number && n < number+searchWindow {
				return true
			}
		}
		return false
	}
	for _, f := range a.req.Graph.Files() {
		// A spec's keys name every other file that it cites, so few need to be parsed.
		if f.Guest || !m.ofFile || slices.ContainsFunc(f.Keys().Cites, isInWindow) {
			search(f, f.Doc().Text)
		}
	}
	outside, err := a.outsideGraph()
	if err == nil && len(outside) > 0 {
		err = a.read(outside, maxSearched, func(f git.File, text string) {
			if !strings.Contains(text, "\x00") {
				search(specgraph.GuestFile(f.Path, f.ID, func() *specgraph.Document { return a.req.Layout.Read(f.Path, text) }), text)
			}
		})
	}
	if err != nil {
		return nil, err
	}
	for i, files := range found {
		a.mentions[mention{number + i, m.ofFile}] = files
	}
	return found[0], nil
}

// outsideGraph lists the files of the request's trees that the graph does not stand for.
func (a *Allocator) outsideGraph() (outside []git.File, err error) {
	l := a.req.Layout
	for i, tree := range a.req.Trees {
		var files []git.File
		if i == 0 {
			files, err = a.repo.Walk(a.ctx, tree, "", func(f git.File) bool {
				return f.Mode != git.ModeTree && (a.req.Graph.File(f.Path) != nil || l.Class(f.Path) == layout.Spec)
			})
		} else {
			var diff []git.Difference
			diff, err = a.repo.Diff(a.ctx, a.req.Trees[0], tree)
			for _, d := range diff {
				files = append(files, git.File{Path: d.Path, Entry: d.New})
			}
		}
		if err != nil {
			return nil, err
		}
		outside = append(outside, files...)
	}
	return slices.DeleteFunc(outside, func(f git.File) bool { return !f.Mode.IsRegular() || l.Class(f.Path) == layout.Ignored }), nil
}
