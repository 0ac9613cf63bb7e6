package rename

import (
	"path"
	"slices"
	"strings"

	"ah/specgraph"
)

// Options guide [Infer].
type Options struct {
	// Hints are believed wherever both ids exist and are of one kind.
	Hints []Hint
	// Guests are the paths of the non-spec files that are worth opening, because
	// something links into them. The others are paired by path and version.
	Guests map[string]bool
	// Foreign, if set, reports that a node of the later graph is known to have
	// come from elsewhere, so that no inference takes it for a renamed one.
	Foreign func(specgraph.Ref) bool
}

// maxRounds bounds inference. One rename can make the content of a node that
// cites it equal again, so each round may find what the last could not.
const maxRounds = 32

// Infer pairs the nodes of two graphs: by the hints, then by id, then on
// evidence. It never guesses between equally good candidates. Its cost depends
// on the files that differ.
func Infer(from, to *specgraph.Graph, opts Options) *Match {
	in := &inference{
		Match: &Match{
			From: from, To: to, differs: map[*specgraph.File]bool{},
			forward: map[specgraph.Ref]specgraph.Ref{}, back: map[specgraph.Ref]specgraph.Ref{},
		},
		Options: opts, settled: map[specgraph.Ref]bool{}, texts: map[specgraph.Ref]string{}, idTaken: map[*specgraph.File]bool{},
	}
	in.collect()
	in.applyHints()
	in.pairByName()
	// Files come first: their rows then follow by name, and are not mistaken for
	// rows that moved to another file.
	for _, roots := range []bool{true, false} {
		for range maxRounds {
			if !in.round(roots) {
				break
			}
			in.pairByName()
			clear(in.texts)
		}
	}
	renamed := make(map[string]bool, len(in.Renames))
	for _, r := range in.Renames {
		renamed[r.Old.ID()] = true
	}
	in.Doubts = slices.DeleteFunc(in.Doubts, func(d Doubt) bool { return renamed[d.ID] })
	in.sort()
	return in.Match
}

type inference struct {
	*Match
	Options
	settled map[specgraph.Ref]bool // paired for a better reason than a name
	// These cache the nodes' content and isIDTaken, until the pairs change.
	texts   map[specgraph.Ref]string
	idTaken map[*specgraph.File]bool
}

// collect lists the files that differ and the nodes to compare.
func (in *inference) collect() {
	var gone []*specgraph.File
	var pages []*specgraph.File            // added non-spec pages
	come := map[string][]*specgraph.File{} // added non-spec files, by version and by name
	for _, p := range in.From.Changed(in.To) {
		old, newer := in.From.File(p), in.To.File(p)
		in.Old, in.olds = in.take(in.Old, in.olds, old)
		in.New, in.news = in.take(in.New, in.news, newer)
		switch {
		case old != nil && newer != nil:
			if old.Guest && newer.Guest && !in.opens(old) {
				in.pair(old.Root(), newer.Root())
			}
		case old != nil && old.Guest && in.Guests[p]:
			gone = append(gone, old)
		case newer != nil && newer.Guest:
			come[newer.Version] = append(come[newer.Version], newer)
			come["/"+path.Base(p)] = append(come["/"+path.Base(p)], newer)
			if specgraph.IsPage(p) {
				pages = append(pages, newer)
			}
		}
	}
	opened := map[*specgraph.File]bool{}
	for _, old := range gone {
		same, namesakes := come[old.Version], come["/"+path.Base(old.Path)]
		if old.Version != "" && len(same) == 1 {
			in.settle(old.Root(), same[0].Root(), ByContent)
		}
		candidates := slices.Concat(same, namesakes)
		if len(same) == 0 && in.opens(old) { // it may have been both renamed and edited
			candidates = append(candidates, pages...)
		}
		for _, newer := range candidates {
			if in.opens(old) && !opened[newer] && !in.opens(newer) {
				opened[newer], in.news = true, nodesOf(in.news, newer)
			}
		}
	}
}

// opens reports whether a file's nodes are compared. An image or an archive is
// never read for that.
func (in *inference) opens(f *specgraph.File) bool {
	return !f.Guest || in.Guests[f.Path] && specgraph.IsPage(f.Path)
}

func (in *inference) take(files []*specgraph.File, nodes []specgraph.Ref, f *specgraph.File) ([]*specgraph.File, []specgraph.Ref) {
	if f == nil {
		return files, nodes
	}
	in.differs[f] = true
	if in.opens(f) {
		nodes = nodesOf(nodes, f)
	}
	return append(files, f), nodes
}

func (in *inference) applyHints() {
	for _, hint := range in.Hints {
		olds := in.From.Lookup(hint.From)
		// Of two entries under one id, the hint is about the one whose title went along.
		if i := slices.IndexFunc(olds, func(old specgraph.Ref) bool {
			return slices.ContainsFunc(in.To.Lookup(hint.To), func(newer specgraph.Ref) bool { return sameTitle(old, newer) })
		}); i >= 0 {
			olds = olds[i : i+1]
		}
		for _, old := range olds {
			holders := in.To.Lookup(hint.To)
			// A merge that is yet to be renumbered has two entries under one id.
			if i := slices.IndexFunc(holders, func(newer specgraph.Ref) bool { return sameTitle(old, newer) }); i >= 0 {
				holders = holders[i : i+1]
			}
			for _, newer := range holders {
				if hint.From != hint.To && in.differs[old.File] && in.differs[newer.File] && sameKind(old, newer) {
					in.settle(old, newer, hint.Evidence)
				}
			}
		}
	}
}

// settle records a rename, unless either node is spoken for.
func (in *inference) settle(old, newer specgraph.Ref, evidence Evidence) bool {
	if in.settled[old] || in.settled[newer] {
		return false
	}
	in.settled[old], in.settled[newer] = true, true
	in.pair(old, newer)
	if old.ID() != newer.ID() {
		in.Renames = append(in.Renames, Rename{old, newer, evidence})
	}
	return true
}

// pairByName pairs afresh all nodes that are not settled: each with the node
// that has its id, or its name within the file that its own file became.
func (in *inference) pairByName() {
	byID := make(map[string][]specgraph.Ref, len(in.news))
	for _, newer := range in.news {
		if !in.settled[newer] {
			delete(in.forward, in.back[newer])
			delete(in.back, newer)
			id := newer.ID()
			byID[id] = append(byID[id], newer)
		}
	}
	clear(in.idTaken)
	in.pairRepeatsInOrder(byID)
	// Where an id is repeated, the likest go together.
	unpaired := slices.Clone(in.olds)
	for _, alike := range []func(a, b specgraph.Ref) bool{sameText, sameTitle, sameKind, anyKind} {
		unpaired = slices.DeleteFunc(unpaired, func(old specgraph.Ref) bool { return in.forward[old].Valid() })
		for _, old := range unpaired {
			id := in.expectedID(old)
			group := byID[id]
			if i := slices.IndexFunc(group[:min(len(group), maxRepeats)], func(newer specgraph.Ref) bool { return alike(old, newer) }); i >= 0 {
				in.pair(old, group[i])
				copy(group[1:], group[:i])
				byID[id] = group[1:]
			}
		}
	}
}

// pairRepeatsInOrder pairs by position the prose nodes that share an id, if they
// are as many as before. They are often copies, which their text cannot tell apart.
func (in *inference) pairRepeatsInOrder(byID map[string][]specgraph.Ref) {
	repeats := map[string][]specgraph.Ref{}
	for _, old := range in.olds {
		if t := old.Node().Type; t.Policy().Prose && !t.Minor && old.Entry() == nil && !in.forward[old].Valid() {
			id := in.expectedID(old)
			repeats[id] = append(repeats[id], old)
		}
	}
	for id, olds := range repeats {
		if len(olds) > 1 && slices.EqualFunc(olds, byID[id], sameKind) {
			for i, old := range olds {
				in.pair(old, byID[id][i])
			}
			delete(byID, id)
		}
	}
}

// maxRepeats bounds the search among nodes with one id, which keeps it linear.
const maxRepeats = 64

// expectedID returns the id that a node has if it only followed its file, or ""
// if its file's id went to another file.
func (in *inference) expectedID(old specgraph.Ref) string {
	id, root := old.ID(), in.forward[old.File.Root()]
	if old.Index == 0 {
		return id
	}
	if in.settled[root] && root.Index == 0 {
		was, now := old.File.Doc(), root.File.Doc()
		for _, prefix := range [][2]string{{was.Scope, now.Scope}, {was.ID(0), now.ID(0)}, {path.Dir(was.Path) + ":", path.Dir(now.Path) + ":"}} {
			if rest, ok := strings.CutPrefix(id, prefix[0]); ok && prefix[0] != "" {
				return prefix[1] + rest
			}
		}
	}
	if !root.Valid() && in.isIDTaken(old.File) {
		return ""
	}
	return id
}

// isIDTaken reports whether another node is known to have been renamed to a file's id.
func (in *inference) isIDTaken(old *specgraph.File) bool {
	taken, known := in.idTaken[old]
	if !known {
		taken = slices.ContainsFunc(in.To.Lookup(old.Root().ID()), func(heir specgraph.Ref) bool { return in.settled[heir] })
		in.idTaken[old] = taken
	}
	return taken
}

func sameKind(a, b specgraph.Ref) bool { return a.Node().Type.Kind == b.Node().Type.Kind }

// anyKind pairs a row that moved to another table, but no file with a row, and
// no spec with the plain file that it became.
func anyKind(a, b specgraph.Ref) bool {
	return a.Index != 0 && b.Index != 0 && a.Node().Type.Minor == b.Node().Type.Minor
}

func sameTitle(a, b specgraph.Ref) bool {
	x, y := a.Entry(), b.Entry()
	return x != nil && y != nil && x.Title != "" && x.Title == y.Title && sameKind(a, b)
}

func sameText(a, b specgraph.Ref) bool { return sameKind(a, b) && SameFields(a, b) }

// SameFields reports whether two nodes' fields are written alike, white space
// at their ends aside.
func SameFields(a, b specgraph.Ref) bool {
	x, y := a.File.Doc().Text, b.File.Doc().Text
	return slices.EqualFunc(a.Node().Fields, b.Node().Fields, func(f, g specgraph.Field) bool {
		return f.Name == g.Name && strings.TrimSpace(f.Span.In(x)) == strings.TrimSpace(g.Span.In(y))
	})
}
