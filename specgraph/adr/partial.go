package adr

import (
	"regexp"
	"strings"
	"sync"

	"ah/specgraph"
)

// isQualified reports whether the words around link i limit it to a part of its
// record, as in "ADR-0010's framing" or "ADR-0010 (storage only)".
func isQualified(doc *specgraph.Document, i int) bool {
	l, end := &doc.Links[i], int32(len(doc.Text))
	if i+1 < len(doc.Links) && doc.Links[i+1].Type.Role != specgraph.Doubtful {
		end = max(l.Span.End, doc.Links[i+1].Extent().Start)
	}
	after := doc.Text[l.Span.End:min(end, l.Span.End+maxLead)]
	// A Markdown link's text comes before its destination.
	if before, ok := strings.CutSuffix(doc.Text[max(0, l.Span.Start-maxLead):l.Span.Start], "]("); ok {
		label := before[strings.LastIndexByte(before, '[')+1:]
		if rest := strings.TrimLeft(label, "*`ADRadr-# "); namesAPart().MatchString(strings.TrimLeft(rest, "0123456789")) {
			return true
		}
		_, after, _ = strings.Cut(after, ")")
	}
	return namesAPart().MatchString(after) || saysPartly(after)
}

// saysPartly reports whether the first sentence of a text limits what it says.
func saysPartly(text string) bool {
	text, _, _ = strings.Cut(text, "[") // what follows is about another link
	if end := sentenceEnd().FindStringIndex(text); end != nil {
		text = text[:end[0]]
	}
	return limits().MatchString(text)
}

var (
	namesAPart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[*_\x60]*(['’]s\b|[,\s(]*(§|(section|decision|point|item|part|clause)s?\s+[#§]?\d))`)
	})
	// "Only" limits what stands before it, unlike in "which only ran on Linux" or "read-only".
	limits = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(in part|partly|partially|partial[);,])|[\s(*]only[*_]*(\s*([^\w\s-]|$)|\s+(by|where|insofar)\b)|^\W*only\b`)
	})
	// A link's text and destination repeat a title, which may have any words.
	withoutLinks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\]]*\](\([^)]*\))?`) })
	sentenceEnd  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.[*_]*\s|\n\s*([-*+#|>\n]|$)`) })
)
