package adr

import (
	"strings"

	"ah/specgraph/internal/entries"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Cite adds to doc, which has its first node, the citations that can only be of
// a record. It returns a function that adds the rest, such as bare numbers, to be
// called once other dialects have taken theirs. md is nil unless doc is Markdown.
func Cite(doc *specgraph.Document, md *markdown.Doc) (finish func()) {
	s := scanner{text: doc.Text, md: md, isIndex: doc.Dialect == Name && doc.Nodes[0].Type == specgraph.FileType}
	for start, end := range prose.Digits(doc.Text) {
		if end-start <= maxDigits {
			s.number(start, end)
		}
	}
	prose.Add(doc, s.sure)
	return func() {
		prose.Add(doc, s.weak)
		if doc.Nodes[0].Type == recordType {
			relate(doc)
		} else if doc.Nodes[0].Type != folderType {
			prose.MarkRows(doc, md, rows)
		}
	}
}

// maxDigits is the length of the longest number of a record.
const maxDigits = 6

// A scanner finds the candidates, which [citation.Classify] then judges. Which
// of them it takes for sure must not change: see [entries].
type scanner struct {
	text       string
	md         *markdown.Doc
	isIndex    bool
	sure, weak []prose.Found

	last  specgraph.Span // the digits of the last sure citation
	lists bool           // it followed "ADRs", so plain numbers may continue it
}

// number judges the digits from start to end by what is around them.
func (s *scanner) number(start, end int) {
	text := s.text
	padded := end-start > 2 && text[start] == '0'
	// Whether a rewritten number is a link must not turn on its zeros, which it
	// can outgrow.
	wide := end-start > 2
	if prose.IsAlnum(prose.At(text, end)) || !wide && !prose.EndsNumber(text, end) {
		return
	}
	word, gap := wordBefore(text, start, s.md == nil)
	slug := entries.NameEnd(text, end)
	before := prose.At(text, start-1)
	alone := !prose.IsAlnum(before) && before != '.' && prose.EndsNumber(text, end)
	switch {
	case wide && slug > end && s.isExample(start):
		s.add(&s.sure, doubtful, start, end, end)
	case prose.IsOneOf(word, "adr", "adrs", "madr") || gap == "/" && wide && prose.IsOneOf(word, "decisions"):
		s.prefixed(word, gap, start, end, slug)
	case !alone:
	case s.continues(start):
		if alike := end-start == int(s.last.End-s.last.Start); padded && alike {
			s.cite(start, end, slug)
		} else if padded || s.lists || wide && alike {
			s.last = specgraph.At(start, end)
			s.add(&s.weak, doubtful, start, end, end)
		}
	case (prose.Name{Digits: text[start:end], Rest: text[end:]}).IsDate():
	case slug > end && wide && !s.isAsset(slug) && !isAtCommit(s.urlBefore(start)):
		if end-start > 3 || prose.HasPrefixFold(text[slug:], ".md") {
			s.add(&s.sure, byName, start, end, slug)
		} else {
			s.add(&s.weak, byName, start, end, slug)
		}
	case wide && s.isIndex && s.opensRow(start):
		s.add(&s.weak, byNumber, start, end, end)
	case padded && (word == "" || gap != "-") && before != ':' && before != ',',
		prose.IsOneOf(word, "decision", "decisions", "record"), prose.IsOneOf(word, "dr", "ad") && gap == "-":
		s.add(&s.weak, doubtful, start, end, end)
	case slug > end && !wide && before != '-' && entries.StandsAlone(text, start, slug):
		s.add(&s.weak, byShortName, start, end, slug)
	}
}

// prefixed takes a number after "ADR", unless it is part of a name in code.
func (s *scanner) prefixed(word, gap string, start, end, slug int) {
	wide := end-start > 2
	upper := word[0] == 'A' || word[0] == 'M'
	switch {
	case gap == "" && !wide:
	case gap == "_" && !prose.HasPrefixFold(s.text[slug:], ".md"), prose.At(s.text, start-len(gap)-len(word)-1) == '_' && prose.At(s.text, end) == '_',
		!upper && !wide && gap != "-" && gap != "/", s.isAsset(slug), isAtCommit(s.urlBefore(start)), slug == end && s.urlBefore(start) != "",
		prose.InRange(s.text, s.text[start-len(gap)-len(word):start], start, end):
		s.add(&s.sure, doubtful, start, end, end)
	case slug > end && (gap == "/" || prose.HasPrefixFold(s.text[slug:], ".md") || s.urlBefore(start) != ""):
		s.add(&s.sure, byName, start, end, slug)
	case urlAfter(s.text, slug) != "":
		s.labelsURL(start, end, slug)
	default:
		s.cite(start, end, slug)
		s.lists = prose.IsOneOf(word, "adrs")
	}
}

// labelsURL takes a number in the text of a link to a URL, which may well be
// another project's record. It is sure only if the URL has a record's name.
func (s *scanner) labelsURL(start, end, slug int) {
	if url := urlAfter(s.text, slug); nameInURL(url, prose.Number(s.text[start:end])) != "" && !isAtCommit(url) {
		s.add(&s.sure, byURL, start, end, slug)
	} else {
		s.add(&s.sure, doubtful, start, end, end)
	}
}

func (s *scanner) cite(start, end, slug int) {
	s.last = specgraph.At(start, end)
	if slug > end {
		s.add(&s.sure, withSlug, start, end, slug)
	} else {
		s.add(&s.sure, byNumber, start, end, end)
	}
}

func (s *scanner) add(to *[]prose.Found, t *specgraph.LinkType, start, digitsEnd, end int) {
	if n := prose.Number(s.text[start:digitsEnd]); n > 0 {
		*to = append(*to, prose.Found{Link: specgraph.Link{Type: t, Span: specgraph.At(start, end)}, Key: keys.Of(n)})
	}
}

// continues reports whether a number goes on with a list, as in "ADR-0084/0085".
func (s *scanner) continues(start int) bool {
	if s.last.End == 0 || start-int(s.last.End) > len(", and ") {
		return false
	}
	return prose.IsOneOf(strings.TrimSpace(s.text[s.last.End:start]), "/", ",", "and", ", and", "or", "&", "+")
}

// isAsset reports whether a name that ends at i has an extension other than Markdown's.
func (s *scanner) isAsset(i int) bool {
	ext := prose.Extension(s.text[i:])
	return ext != "" && !specgraph.IsPage(ext)
}

// urlBefore returns the start of the URL that i is in, without its scheme, or "".
func (s *scanner) urlBefore(i int) string {
	_, url, _ := strings.Cut(prose.Token(s.text[:i], "["), "://")
	return url
}

// isAtCommit reports whether a URL is that of a file on GitHub at one commit.
// [citation.Classify] knows the other URLs that no later move changes.
func isAtCommit(url string) bool {
	_, rest, _ := strings.Cut(url, "/blob/")
	revision, _, _ := strings.Cut(rest, "/")
	return len(revision) >= 7 && strings.Trim(revision, "0123456789abcdef") == ""
}

// opensRow reports whether only a table's first pipe is before i on its line.
func (s *scanner) opensRow(i int) bool {
	lead := strings.TrimRight(s.text[:i], " *`")
	return lead == "|" || strings.HasSuffix(lead, "\n|")
}

// isExample reports whether i is in the destination of a Markdown link that a
// fence only shows.
func (s *scanner) isExample(i int) bool {
	return s.md.InCode(int32(i)) && strings.Contains(prose.Token(s.text[:i], "["), "](")
}

// wordBefore is [prose.WordBefore] for text in which a string may have an escape
// such as \n right before the word.
func wordBefore(text string, at int, isCode bool) (word, gap string) {
	word, gap = prose.WordBefore(text, at)
	if isCode && len(word) > 1 && prose.At(text, at-len(gap)-len(word)-1) == '\\' {
		word = word[1:]
	}
	return word, gap
}
