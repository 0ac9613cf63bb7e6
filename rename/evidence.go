package rename

import (
	"cmp"
	"slices"
	"strings"

	"ah/specgraph"
)

// A candidate is a pair of nodes that might be one node under two ids.
type candidate struct{ old, newer specgraph.Ref }

// clues are the evidence for a candidate.
type clues struct {
	content, references, title bool
	similarity                 float64
}

// A round gathers the evidence that the pairs known so far allow.
type round struct {
	*inference
	olds, news []specgraph.Ref // not paired, or paired by name with other content
	open       map[specgraph.Ref]bool
	clues      map[candidate]*clues
}

// round settles the renames of files, or else of all nodes, that the evidence
// singles out. It reports whether there were any.
func (in *inference) round(roots bool) bool {
	r := &round{inference: in, open: map[specgraph.Ref]bool{}, clues: map[candidate]*clues{}}
	// Comparing text is what costs, so the nodes without a rival go before it, as well as after.
	r.olds, r.news = r.withRivals(r.changed(in.olds, in.forward, roots), r.changed(in.news, in.back, roots))
	r.olds, r.news = r.withRivals(r.suspects(r.olds, in.forward), r.suspects(r.news, in.back))
	if r.Doubts = nil; len(r.olds) == 0 || len(r.news) == 0 {
		return false
	}
	for _, n := range slices.Concat(r.olds, r.news) {
		r.open[n] = true
	}
	r.equalContent()
	r.movedReferences()
	r.similarText()
	if roots {
		r.equalRows()
	}
	return r.decide()
}

// changed returns the nodes that have no partner, or one that is written differently.
func (r *round) changed(nodes []specgraph.Ref, pairs map[specgraph.Ref]specgraph.Ref, roots bool) (found []specgraph.Ref) {
	for _, n := range nodes {
		if roots && n.Index != 0 || r.settled[n] {
			continue
		}
		if partner := pairs[n]; !partner.Valid() || !sameText(n, partner) && !sameTitle(n, partner) {
			found = append(found, n)
		}
	}
	return found
}

// suspects drops the nodes that differ from their partners only in how links and spaces are written.
func (r *round) suspects(nodes []specgraph.Ref, pairs map[specgraph.Ref]specgraph.Ref) []specgraph.Ref {
	return slices.DeleteFunc(nodes, func(n specgraph.Ref) bool { return pairs[n].Valid() && r.text(n) == r.text(pairs[n]) })
}

// text returns a node's content, with each link by the id that its target has
// in the later graph, as far as that is known.
func (r *round) text(n specgraph.Ref) string {
	text, ok := r.texts[n]
	if !ok {
		text = r.content(n, func(target specgraph.Ref) bool { return target == n })
		r.texts[n] = text
	}
	return text
}

// content is text, with the links that local picks named within their own file.
func (r *round) content(n specgraph.Ref, local func(specgraph.Ref) bool) string {
	g, later := r.From, r.Forward
	if r.To.File(n.File.Path) == n.File {
		g, later = r.To, func(ref specgraph.Ref) specgraph.Ref { return ref }
	}
	var b strings.Builder
	for _, v := range n.Content(func(l specgraph.LinkRef) string {
		switch target := g.Target(l); {
		case !target.Valid():
			return l.Wants()
		case local(target.Ref) && (target.Ref == n || target.Index == 0):
			return "\x00" + l.Rest(target)
		case local(target.Ref):
			return "\x00" + target.Node().Name + l.Rest(target)
		default:
			return cmp.Or(later(target.Ref), target.Ref).ID() + l.Rest(target)
		}
	}) {
		b.WriteString(v.Field + "\x01 " + v.Text + " ")
	}
	return b.String()
}

func (r *round) note(old, newer specgraph.Ref) *clues {
	c := candidate{old, newer}
	if !r.open[old] || !r.open[newer] || !r.mayBecome(old, newer) || r.Foreign != nil && r.Foreign(newer) {
		return &clues{}
	}
	if r.clues[c] == nil {
		r.clues[c] = &clues{}
	}
	return r.clues[c]
}

func (r *round) equalContent() {
	r.join(r.text, func(c *clues) { c.content = true })
	r.join(r.nextAfterEmpty, func(c *clues) { c.content = true })
	r.join(func(n specgraph.Ref) string {
		if e := n.Entry(); e != nil {
			return e.Title
		}
		return ""
	}, func(c *clues) { c.title = true })
}

// nextAfterEmpty identifies a heading that has no text of its own by the node after
// it, which is usually its first subsection. It returns "" for any other node.
func (r *round) nextAfterEmpty(n specgraph.Ref) string {
	node, next := n.Node(), specgraph.Ref{File: n.File, Index: n.Index + 1}
	isEmptyHeading := node.Type.Minor && n.Index != 0 && n.Entry() == nil && len(node.Fields) > 0 && r.text(n) == ""
	if !isEmptyHeading || int(next.Index) == len(n.File.Doc().Nodes) {
		return ""
	}
	if r.From.File(n.File.Path) == n.File {
		next = r.forward[next]
	}
	if !r.back[next].Valid() {
		return ""
	}
	return next.ID()
}

// join marks the candidates whose two nodes have one key, other than "".
func (r *round) join(key func(specgraph.Ref) string, mark func(*clues)) {
	type place struct {
		key  string
		file *specgraph.File
	}
	within := func(n, root specgraph.Ref) place {
		if staysInFile(n) {
			return place{key(n), root.File}
		}
		return place{key: key(n)}
	}
	byKey := map[place][]specgraph.Ref{}
	for _, newer := range r.news {
		// A few equal candidates are enough to make a doubt.
		if k := within(newer, newer.File.Root()); k.key != "" && len(byKey[k]) < maxRepeats {
			byKey[k] = append(byKey[k], newer)
		}
	}
	for _, old := range r.olds {
		for _, newer := range byKey[within(old, r.forward[old.File.Root()])] {
			mark(r.note(old, newer))
		}
	}
}

// equalRows finds a file whose rows mostly stand, unchanged, under another id.
// Their links to their own file have then moved from one id to the other.
func (r *round) equalRows() {
	rows := func(root specgraph.Ref) (keys []string) {
		for _, n := range nodesOf(nil, root.File)[1:] {
			if t := n.Node().Type; !t.Minor && !t.Policy().Prose {
				if text := r.content(n, func(target specgraph.Ref) bool { return target.File == n.File }); text != "" {
					keys = append(keys, n.Node().Name+" "+text)
				}
			}
		}
		return keys
	}
	byRow, size := map[string][]specgraph.Ref{}, map[specgraph.Ref]int{}
	for _, newer := range r.news {
		for _, key := range rows(newer) {
			size[newer]++
			if len(byRow[key]) < maxRepeats {
				byRow[key] = append(byRow[key], newer)
			}
		}
	}
	for _, old := range r.olds {
		keys, shared := rows(old), map[specgraph.Ref]int{}
		for _, key := range keys {
			for _, newer := range byRow[key] {
				shared[newer]++
			}
		}
		for newer, n := range shared {
			if 2*n > max(len(keys), size[newer]) {
				r.note(old, newer).references = true
			}
		}
	}
}

// weigh returns how good the evidence for a candidate is, or 0 if it will not do.
func (r *round) weigh(c candidate, k *clues) (float64, Evidence) {
	t := c.old.Node().Type
	numbered := c.old.Entry() != nil
	survives := r.forward[c.old].Valid() || r.back[c.newer].Valid()
	switch {
	case k.content && k.references:
		return 4, ByBoth
	case survives && !numbered && !t.Minor:
		return 0, ""
	case k.content && k.title:
		return 3.5, ByContent
	case k.content && (numbered || t.Policy().Prose):
		return 3, ByContent
	case k.title:
		return 2, ByTitle
	case k.content:
		return 1, ByContent
	case survives:
		return 0, ""
	case k.references && !t.Policy().Prose && !numbered:
		// Prose is edited too freely for a changed link to show a rename.
		return 1, ByReferences
	case k.similarity >= similarityNeeded(c, k):
		return 1, BySimilarity
	}
	return 0, ""
}

// decide settles each candidate that is better than any other for both its nodes.
func (r *round) decide() bool {
	type rivals struct {
		weight float64
		best   []candidate
	}
	byNode, evidence := map[specgraph.Ref]rivals{}, map[candidate]Evidence{}
	for c, k := range r.clues {
		var weight float64
		weight, evidence[c] = r.weigh(c, k)
		for _, n := range []specgraph.Ref{c.old, c.newer} {
			switch known := byNode[n]; {
			case weight > known.weight:
				byNode[n] = rivals{weight, []candidate{c}}
			case weight > 0 && weight == known.weight:
				byNode[n] = rivals{weight, append(known.best, c)}
			}
		}
	}
	progress := false
	for _, old := range r.olds {
		best := byNode[old].best
		switch {
		case len(best) == 1 && slices.Equal(best, byNode[best[0].newer].best):
			progress = r.settle(old, best[0].newer, evidence[best[0]]) || progress
		case len(best) > 0 && !r.forward[old].Valid() && !old.Node().Type.Minor:
			doubt := Doubt{ID: old.ID()}
			for _, c := range best {
				doubt.Candidates = append(doubt.Candidates, c.newer.ID())
			}
			slices.Sort(doubt.Candidates)
			r.Doubts = append(r.Doubts, doubt)
		}
	}
	return progress
}
