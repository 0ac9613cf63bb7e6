// Package changelog finds the faults of a text merge of a changelog or an index that
// leave no duplicate id to see: a counter that both sides raised, bullets that slid
// into a release that shipped without them, a group opened twice and a lost entry.
//
// A rebase or a squash causes the same faults. The repairs hold there too, given
// the fork point and the tip from before it. Without those, nothing tells the
// fault from a deliberate edit, and [Shipped] can only point at it.
package changelog

import (
	"strings"

	"ah/merge/internal/lines"
	"ah/specgraph"
)

// Texts are the versions of one file in a merge.
type Texts struct {
	Base     string
	Target   string // the default branch's, or failing that ours
	Incoming string
	Result   string // the text merge, before any link in it is rewritten
}

// A Repair is a change to a merged text.
type Repair struct {
	Edits []specgraph.Edit
	// From and To are, for people, two values of the counter or two headings.
	From, To string
	// At is the place to report, in the text as it is before the edits.
	At specgraph.Span
}

// editsBetween returns edits of whole lines that turn one text into another.
func editsBetween(before, after string) []specgraph.Edit {
	old, changed := lines.Split(before), lines.Split(after)
	var edits []specgraph.Edit
	start, at, next := 0, 0, 0
	flush := func(partner int) {
		if start < at || next < partner {
			edits = append(edits, specgraph.Edit{Span: specgraph.At(start, at), Text: strings.Join(changed[next:partner], "")})
		}
	}
	for i, partner := range lines.Match(old, changed) {
		if partner >= 0 {
			flush(partner)
			start, next = at+len(old[i]), partner+1
		}
		at += len(old[i])
	}
	flush(len(changed))
	return edits
}
