package rename

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ah/internal/rst"
	"ah/internal/series"
	"ah/linter"
	"ah/specgraph"
)

// A Request says what [Rewrite] is to bring about.
type Request struct {
	// Moves change what nodes are called. They happen at once.
	Moves []Move
	// Meanings are what links must mean afterwards. Those that would not are
	// spelt anew, and the rest keep their bytes.
	Meanings map[specgraph.LinkRef]specgraph.Target
	// Citations take the place of Meanings for their links. Those that are not
	// sure are left as they are, and listed if they may then be wrong.
	Citations map[specgraph.LinkRef]Citation
	// Declined, if set, reports whether the links on a line of a file must be left as they are.
	Declined func(*specgraph.File, specgraph.Location) bool
}

// A Move is a dialect's answer to how one node gets another name.
type Move struct {
	Node specgraph.Ref
	specgraph.Move
}

// A Result is a graph after a rewrite.
type Result struct {
	Graph *specgraph.Graph
	// Edits are sorted by where they were made.
	Edits []Edit
	// Paths maps the old path of each file that moved to its new one.
	Paths map[string]string
	// Declined are the links that would have been rewritten but for a person's choice.
	Declined []specgraph.Location
	// Findings are the doubtful citations, as they stand after the rewrite.
	Findings []linter.Finding
}

// An Edit is one name or link that was rewritten.
type Edit struct {
	specgraph.Location        // before the rewrite
	From               string `json:"from"`
	To                 string `json:"to"`

	// Link is the link that was rewritten. It has no File if a name was.
	Link specgraph.LinkRef `json:"-"`
	// Node is the node that was named, or that the link means.
	Node specgraph.Ref `json:"-"`
}

// After returns what a node became.
func (r *Result) After(n specgraph.Ref) specgraph.Ref {
	if n.Valid() {
		n.File = r.file(n.File)
	}
	return n
}

func (r *Result) file(f *specgraph.File) *specgraph.File {
	return r.Graph.File(cmp.Or(r.Paths[f.Path], f.Path))
}

// rewrite makes the moves, and then respells each link that does not have its meaning.
func rewrite(g *specgraph.Graph, reader specgraph.Reader, moves []Move, meanings map[specgraph.LinkRef]specgraph.Target) (*Result, error) {
	res := &Result{Graph: g, Paths: map[string]string{}}
	links := slices.SortedFunc(maps.Keys(meanings), func(a, b specgraph.LinkRef) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
	})
	if err := res.move(reader, slices.Concat(moves, res.place(links, meanings, moves))); err != nil {
		return nil, err
	}
	var cramped []specgraph.LinkRef
	for range maxPasses {
		edits := map[*specgraph.File][]specgraph.Edit{}
		for _, l := range links {
			if now, want, ok := res.means(l, meanings[l]); !ok {
				edits[now.File] = append(edits[now.File], now.Link().Type.Syntax.Spell(res.Graph, now.File, now.Link(), want)...)
			}
		}
		if len(edits) == 0 {
			break
		}
		noRoom := fit(edits)
		links = slices.DeleteFunc(links, func(l specgraph.LinkRef) bool {
			if noRoom[res.afterLink(l)] {
				cramped = append(cramped, l)
			}
			return noRoom[res.afterLink(l)]
		})
		if err := res.splice(reader, edits, nil); err != nil {
			return nil, err
		}
	}
	for _, l := range cramped {
		meant := res.After(meanings[l].Ref).ID()
		finding := DoubtfulCitation(res.afterLink(l), meant, fmt.Sprintf("%s cites what is now %s, but is left as it is: its table has no room for that", l.Text(), meant))
		finding.Cure = "widen the column, and correct the citation by hand"
		res.Findings = append(res.Findings, finding)
	}
	type place struct {
		path         string
		line, column int
	}
	named := map[place]bool{} // a companion's title may be a link too, and is listed once
	for _, e := range res.Edits {
		named[place{e.Path, e.Line, e.Column}] = e.Link.File == nil && e.Path != e.Node.File.Path
	}
	for _, l := range links {
		now, want, ok := res.means(l, meanings[l])
		if !ok {
			e := want.Entry()
			return nil, spellingError{l, want.ID(), e != nil && len(res.Graph.Holders(e.Sequence, e.Number)) > 1}
		}
		if now.Text() == l.Text() {
			continue
		}
		if at := l.Location(); !named[place{at.Path, at.Line, at.Column}] {
			res.Edits = append(res.Edits, Edit{Location: at, From: l.Text(), To: now.Text(), Link: l, Node: meanings[l].Ref})
		}
	}
	slices.SortStableFunc(res.Edits, func(a, b Edit) int { return a.Compare(b.Location) })
	return res, nil
}

// fit makes the edits of links keep reStructuredText whole, and returns the links
// whose edits it had to take out.
func fit(edits map[*specgraph.File][]specgraph.Edit) map[specgraph.LinkRef]bool {
	noRoom := map[specgraph.LinkRef]bool{}
	for f := range edits {
		if !rst.Is(f.Path) {
			continue
		}
		var cramped []specgraph.Edit
		edits[f], cramped = rst.Fit(f.Path, f.Doc().Text, edits[f])
		for _, e := range cramped {
			i := slices.IndexFunc(f.Doc().Links, func(l specgraph.Link) bool { return l.Extent().Contains(e.Span) })
			noRoom[specgraph.LinkRef{File: f, Index: int32(i)}] = true
		}
	}
	return noRoom
}

// A spellingError is a link that cannot be given its meaning.
type spellingError struct {
	link     specgraph.LinkRef // before the rewrite
	meant    string
	isShared bool // another entry has the number of what it means
}

func (e spellingError) Error() string {
	at := e.Location()
	if e.isShared {
		return fmt.Sprintf("%s:%d: the citation of %s must follow to %s, but that number is used twice", at.Path, at.Line, e.link.Text(), e.meant)
	}
	return fmt.Sprintf("%s:%d: the link to %s cannot be written so that it means %s", at.Path, at.Line, e.link.Text(), e.meant)
}

// Location returns where the link is, so that an audit can tell whether it was corrected later.
func (e spellingError) Location() specgraph.Location { return e.link.Location() }

// place returns the moves of the files whose links can mean what they must only
// from another folder, once the planned moves are made. It lists them among the edits.
func (r *Result) place(links []specgraph.LinkRef, meanings map[specgraph.LinkRef]specgraph.Target, planned []Move) (moves []Move) {
	paths := map[string]string{}
	for _, m := range planned {
		maps.Copy(paths, m.Paths)
	}
	for _, l := range links {
		want := meanings[l]
		placer, ok := l.Link().Type.Syntax.(specgraph.Placer)
		if !ok || paths[l.File.Path] != "" {
			continue
		}
		then := want
		if to := paths[want.File.Path]; to != "" {
			then.File = specgraph.GuestFile(to, "", want.File.Doc)
		}
		if to := placer.Place(l.File, then); to != l.File.Path {
			moves = append(moves, Move{l.File.Root(), specgraph.Move{Paths: map[string]string{l.File.Path: to}}})
			r.Edits = append(r.Edits, Edit{Location: l.Location(), From: l.File.Path, To: to, Link: l, Node: want.Ref})
		}
	}
	return moves
}

// maxPasses bounds the respelling. A citation within a heading is part of the
// heading's anchor, so one pass can give the next more to do.
const maxPasses = 4

// means returns a link and its meaning as they stand in the rewritten graph, and
// whether the one has the other.
func (r *Result) means(l specgraph.LinkRef, want specgraph.Target) (specgraph.LinkRef, specgraph.Target, bool) {
	l.File, want.Ref = r.file(l.File), r.After(want.Ref)
	isWanted := func(t specgraph.Target) bool { return names(t, want) }
	return l, want, isWanted(r.Graph.Target(l)) || slices.ContainsFunc(series.Nearest(l.Link().Type.Syntax, r.Graph, l.File, l.Link()), isWanted)
}

// names reports whether a link with this target stands for what is wanted as well as
// it can. A number that two entries hold does, if the node is one of them.
func names(target, want specgraph.Target) bool {
	switch {
	case target.Ref == want.Ref:
		return true
	case want.Status == specgraph.Dangling: // no more than its file was ever found
		return target.File == want.File
	case target.Status == specgraph.Ambiguous:
		a, b := target.Entry(), want.Entry()
		return a != nil && b != nil && a.Sequence == b.Sequence && a.Number == b.Number
	}
	return false
}

// Holds reports whether a link, after the rewrite, means what is wanted.
func (r *Result) Holds(l specgraph.LinkRef, want specgraph.Target) bool {
	_, _, ok := r.means(l, want)
	return ok
}

func (r *Result) move(reader specgraph.Reader, moves []Move) error {
	edits := map[*specgraph.File][]specgraph.Edit{}
	for _, m := range moves {
		edit := func(f *specgraph.File, list []specgraph.Edit) {
			for _, e := range list {
				edits[f] = append(edits[f], e)
				r.Edits = append(r.Edits, Edit{Location: f.Doc().Locate(e.Span), From: e.In(f.Doc().Text), To: e.Text, Node: m.Node})
			}
		}
		edit(m.Node.File, m.Edits)
		for from, to := range m.Paths {
			if f := r.Graph.File(from); f != nil && !f.Fixed && from != to {
				if r.Paths[from] == "" {
					edit(f, m.PartEdits[from])
				}
				r.Paths[from] = to
			}
		}
	}
	taken := map[string]bool{}
	for _, from := range slices.Sorted(maps.Keys(r.Paths)) {
		to := r.Paths[from]
		if taken[to] || r.Graph.File(to) != nil && r.Paths[to] == "" {
			return fmt.Errorf("%s cannot move to %s: there is a file there", from, to)
		}
		taken[to] = true
		if f := r.Graph.File(from); edits[f] == nil {
			edits[f] = []specgraph.Edit{}
		}
	}
	return r.splice(reader, edits, r.Paths)
}

// splice replaces each file by what its edits and its new path, if any, make of it.
func (r *Result) splice(reader specgraph.Reader, edits map[*specgraph.File][]specgraph.Edit, paths map[string]string) error {
	if len(edits) == 0 {
		return nil
	}
	var put []*specgraph.File
	for _, f := range slices.SortedFunc(maps.Keys(edits), func(a, b *specgraph.File) int { return cmp.Compare(a.Path, b.Path) }) {
		was, path := f.Doc(), cmp.Or(paths[f.Path], f.Path)
		text, err := specgraph.Splice(was.Text, edits[f])
		if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		after := f.Rewritten(reader, path, text)
		if text == was.Text {
			after.Version = f.Version // so that a file never read as text can move too
		}
		if err := checkSameShape(was, after.Doc()); err != nil {
			return err
		}
		put = append(put, after)
	}
	r.Graph = r.Graph.With(put, slices.Collect(maps.Keys(paths)))
	return nil
}
