package adr

import (
	"strings"

	"ah/specgraph/internal/entries"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/page"
)

// Link is the type of a Markdown link to the path of a record.
var Link = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: page.Syntax{}, Missing: specgraph.Error})

// A number that no record has is a placeholder: it may be another project's, or
// a record that is still to come.
var (
	byNumber = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: plain, Missing: specgraph.Error})
	withSlug = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: syntax{PathSyntax: entries.PathSyntax{Keys: keys, Checked: true}}, Digested: plain, Missing: specgraph.Error})
	byName   = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: syntax{PathSyntax: entries.PathSyntax{Keys: keys, Named: true}}, Missing: specgraph.Error})
	byURL    = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: syntax{PathSyntax: plain.PathSyntax, linked: true}, Missing: specgraph.Error})
	doubtful = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Doubtful, Syntax: syntax{PathSyntax: entries.PathSyntax{Keys: keys, Bare: true}}})
	// byShortName is a name with a short number, which approval digests take for plain text.
	byShortName = entries.Policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: byName.Syntax})
)

// What each type of link becomes in an index, or after a word for a relation.
var (
	rows       = variants(func(t *specgraph.LinkType) { t.Index = true })
	supersedes = variants(func(t *specgraph.LinkType) { t.Field, t.Role, t.Supersedes = "supersedes", specgraph.Changes, true })
	inPart     = variants(func(t *specgraph.LinkType) {
		t.Field, t.Role, t.Supersedes, t.InPart = "supersedes", specgraph.Changes, true, true
	})
	amends = variants(func(t *specgraph.LinkType) { t.Field, t.Role = "amends", specgraph.Changes })
)

func variants(change func(*specgraph.LinkType)) map[*specgraph.LinkType]*specgraph.LinkType {
	of := map[*specgraph.LinkType]*specgraph.LinkType{}
	for _, t := range []*specgraph.LinkType{Link, byNumber, withSlug, byName, byURL} {
		variant := *t
		change(&variant)
		of[t] = &variant
	}
	return of
}

// maxLead is how far before a link its relation is looked for, in bytes.
const maxLead = 120

// relate gives their own types to the links with which a record supersedes or
// amends others: the first after the word, and those in a list with it.
func relate(doc *specgraph.Document) {
	var relation map[*specgraph.LinkType]*specgraph.LinkType
	done := int32(0)
	for i := range doc.Links {
		l := &doc.Links[i]
		lead := doc.Text[max(done, l.Span.Start-maxLead):l.Span.Start]
		if l.Type == Link {
			lead = lead[:max(strings.LastIndexByte(lead, '['), 0)]
		}
		if relation == nil || !joins(lead) {
			relation = relationIn(lead, l.Span.Start <= maxLead && done == 0)
		}
		if t := relation[l.Type]; t != nil && !isOwn(doc, l) {
			if t.Supersedes && isQualified(doc, i) {
				t = inPart[l.Type]
			}
			l.Type = t
		}
		done = l.Span.End
	}
}

func isFiller(word string) bool {
	return prose.IsOneOf(word, "adr", "adrs", "and", "md", "doc", "docs", "decisions")
}

// joins reports whether only punctuation and "and" part two links of a paragraph.
func joins(gap string) bool {
	if strings.Contains(gap, "\n\n") || strings.Contains(gap, "\n\r\n") || strings.ContainsAny(gap, "(;|") || strings.Contains(gap, ". ") {
		return false
	}
	for _, word := range prose.Words(gap) {
		if !isFiller(word) {
			return false
		}
	}
	return true
}

// relationIn returns the relation that the text before a link ends with. Its
// subject must be the record itself: the word opens its line or its sentence, or
// follows "this".
func relationIn(lead string, fromStart bool) map[*specgraph.LinkType]*specgraph.LinkType {
	if !strings.Contains(lead, "edes") && !strings.Contains(lead, "mends") {
		return nil
	}
	// A list's items may be on the lines after the word.
	lead = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(lead, markup), "ADR"), markup+"[\r\n")
	start := max(strings.LastIndexByte(lead, '\n'), strings.LastIndex(lead, ". "))
	w := prose.Words(lead[start+1:])
	for len(w) > 0 && isFiller(w[len(w)-1]) {
		w = w[:len(w)-1]
	}
	if len(w) == 0 || start < 0 && !fromStart && !prose.IsOneOf(w[0], "this", "it") {
		return nil
	}
	if len(w) > 1 && (!prose.IsOneOf(w[0], "this", "it", "status", "accepted", "proposed") || len(w) > 4) {
		return nil
	}
	switch w[len(w)-1] {
	case "supersedes", "supercedes":
		if len(w) > 1 && prose.IsOneOf(w[len(w)-2], "part", "partly", "partially") {
			return amends
		}
		return supersedes
	case "amends":
		return amends
	}
	return nil
}

// isOwn reports whether a link names the record that holds it.
func isOwn(doc *specgraph.Document, l *specgraph.Link) bool {
	if l.Type == Link {
		target, _, _ := strings.Cut(l.Type.Syntax.Wants(doc, l), "#")
		return target == doc.Path
	}
	digits, slug := entries.Parts(doc, l)
	return slug == "" && len(doc.Entries) > 0 && prose.Number(digits.In(doc.Text)) == doc.Entries[0].Number
}
