package entries

import (
	"cmp"
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Complete adds to doc the entries that are lines, and the citations of the set's
// series. It comes after every format, and changes nothing that an approval digest
// makes of their links. classify judges the links that it adds.
func (set *Set) Complete(doc *specgraph.Document, md *markdown.Doc, classify func([]specgraph.Link)) {
	slices.SortStableFunc(doc.Links, byPosition)
	set.defineLines(doc, md)
	shareContent(doc)
	if len(set.series) == 0 {
		return
	}
	doc.Links = join(doc, judged(doc, set.candidates(doc), classify), false)
	if guesses := set.guesses(doc); len(guesses) > 0 {
		doc.Links = join(doc, judged(doc, guesses, classify), true)
	}
	doc.Links = withoutOwnNumbers(doc, doc.Links)
	attach(doc)
	set.markRows(doc, md)
}

// judged returns the links of some candidates, classified, and adds their keys to doc.
func judged(doc *specgraph.Document, found []prose.Found, classify func([]specgraph.Link)) []specgraph.Link {
	links := make([]specgraph.Link, 0, len(found))
	for _, f := range found {
		f.From = prose.Holder(doc.Nodes, f.Span)
		// An id such as step1_done is a name of its own, whatever it looks like.
		if n := &doc.Nodes[f.From]; n.Type.Policy().Prose || n.Type.Minor || !n.NameAt.Contains(f.Span) {
			links, doc.Cites = append(links, f.Link), append(doc.Cites, f.Key)
		}
	}
	classify(links)
	return links
}

func byPosition(a, b specgraph.Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) }

// join returns the links of doc and the new ones, which are sorted. Where two are
// the same citation, they become one link. Any other overlap leaves out the new.
// areGuesses says that the new ones are of [Set.guesses].
func join(doc *specgraph.Document, links []specgraph.Link, areGuesses bool) []specgraph.Link {
	joined, old := make([]specgraph.Link, 0, len(doc.Links)+len(links)), doc.Links
	for i, l := range links {
		for ; len(old) > 0 && old[0].Extent().Start <= l.Span.Start; old = old[1:] {
			joined = append(joined, old[0])
		}
		var last *specgraph.Link
		if len(joined) > 0 && joined[len(joined)-1].Extent().End > l.Span.Start {
			last = &joined[len(joined)-1]
		}
		switch overlapsNext := len(old) > 0 && old[0].Extent().Start < l.Span.End; {
		case overlapsNext:
		case last == nil:
			joined = append(joined, l)
		case isSameCitation(doc, last, &l):
			if areGuesses && (i == 0 || links[i-1].Span != l.Span) && outweighs(doc, &l, last) {
				last.Type = citation.Ignored(last.Type)
			}
			*last = citation.Join(*last, l, l.Type != byName)
		}
	}
	return append(joined, old...)
}

// isSameCitation reports whether a has the digits of the new link b, or is the whole
// of an id whose prefix starts with digits.
func isSameCitation(doc *specgraph.Document, a, b *specgraph.Link) bool {
	digits, _ := Parts(doc, a)
	isWholeID := int(digits.Start) == b.Type.Syntax.(citation.Syntax).Candidate(doc, b).Start && b.Span.End <= a.Span.End
	return citation.IsInText(a.Type) && (digits.Start == b.Span.Start || isWholeID)
}

// withoutOwnNumbers takes out the links that stand where an entry of the set writes its own number.
func withoutOwnNumbers(doc *specgraph.Document, links []specgraph.Link) []specgraph.Link {
	own := map[int32]bool{}
	for _, spot := range prose.Gaps(&doc.Nodes[0]) {
		own[spot.Start] = true
	}
	for _, e := range doc.Entries {
		if n := &doc.Nodes[e.Node]; e.Node != 0 {
			digits, _ := Parts(doc, &specgraph.Link{Span: n.NameAt})
			for _, spot := range ownNumbersInLine(doc.Text, digits) {
				own[spot.Start] = true
			}
		}
	}
	hasOwn := func(l specgraph.Link) bool {
		for start := range prose.Digits(l.Span.In(doc.Text)) {
			if own[l.Span.Start+int32(start)] {
				return true
			}
		}
		return false
	}
	kept := links[:0]
	for _, l := range links {
		if citation.IsInText(l.Type) && hasOwn(l) {
			if l.Type.Policy().SeparateReview {
				continue
			}
			l.Type = citation.Ignored(l.Type)
		}
		kept = append(kept, l)
	}
	return kept
}

// attach gives each link to the entry that holds it, if that is a line of the set's.
func attach(doc *specgraph.Document) {
	for i := 1; i < len(doc.Nodes); i++ {
		n := &doc.Nodes[i]
		if _, isLine := n.Type.Namer.(*LineNamer); !isLine || !n.Type.Policy().SeparateReview {
			continue
		}
		first, end := doc.LinksIn(n.Span)
		for j := first; j < end; j++ {
			if from := &doc.Links[j].From; *from == n.Parent || doc.Nodes[*from].Type.Policy().SeparateReview {
				*from = int32(i)
			}
		}
	}
}

// markRows makes index rows of the list items and table rows that start with a
// citation of the set's, or with a link to one of its files or folders.
func (set *Set) markRows(doc *specgraph.Document, md *markdown.Doc) {
	if md == nil || doc.Nodes[0].Type != specgraph.FileType {
		return
	}
	for _, line := range md.Lines {
		first, end := doc.LinksIn(line.Span)
		if first == end || !prose.IsRow(md, line) {
			continue
		}
		l := &doc.Links[first]
		if l.Type.Index || l.Type.Role == specgraph.Doubtful || doc.Nodes[l.From].Span.Start == line.Span.Start && l.From != 0 {
			continue
		}
		if set.opensRow(doc, l, line) {
			row := *l.Type
			row.Index = true
			l.Type = &row
		}
	}
}

// maxRowLead is the most letters that may stand before the id that starts a row.
const maxRowLead = 16

func (set *Set) opensRow(doc *specgraph.Document, l *specgraph.Link, line markdown.Line) bool {
	if citation.IsInText(l.Type) {
		lead := strings.TrimLeft(doc.Text[min(line.Content.Start, l.Span.Start):l.Span.Start], "|[*_` \t")
		return l.Type.Policy().SeparateReview && len(lead) <= maxRowLead && !strings.ContainsAny(strings.TrimSpace(lead), " |")
	}
	target, _, hasAnchor := strings.Cut(l.Type.Syntax.Wants(doc, l), "#")
	return !hasAnchor && set.Holds(target) && !set.ReadsLines(target)
}
