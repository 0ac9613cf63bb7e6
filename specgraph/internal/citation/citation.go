// Package citation decides, for every format, whether text that looks like a
// citation is one, and which files are never rewritten.
//
// A format finds candidates and adds them to a document as links. [Classify] then
// demotes those that the text around them puts in doubt.
package citation

import (
	"slices"
	"sync"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A class says how sure it is that some text is a citation.
type class uint8

const (
	sure      class = iota // rewritten
	doubtful               // listed, and not changed
	unrelated              // ignored
)

// A Form is how a candidate is written.
type Form uint8

// The forms.
const (
	// Prefixed has its series' own spelling, as "ADR-0003" and "FR-012" have.
	Prefixed Form = iota
	// Named is the name of an entry's file, such as "0003-ferry".
	Named
	// Folder is the name of an entry's folder, which a branch may have too.
	Folder
	// Bare is a number alone.
	Bare
	// Fixed is sure wherever it stands, because what follows it depends on it.
	Fixed
)

// A Candidate is what a format says about one of its links.
type Candidate struct {
	Form Form
	// Start is where the citation starts, with its prefix, as a byte offset.
	Start int
	// Digits are its number.
	Digits specgraph.Span
	// InFile says that the entry is a part of a file, and not a file or a folder.
	InFile bool
	// Consecutive says that the series moves in order, so a range or list can follow it.
	Consecutive bool
	// Plural says that the prefix is in the plural, so that the number may be a count.
	Plural bool
	// Own says that the citing file is one of the entry's own.
	Own bool
}

// A Syntax is that of a citation in running text, as opposed to a Markdown link.
type Syntax interface {
	specgraph.Syntax
	Candidate(doc *specgraph.Document, l *specgraph.Link) Candidate
}

// IsInText reports whether links of a type are citations in running text.
func IsInText(t *specgraph.LinkType) bool {
	_, ok := t.Syntax.(Syntax)
	return ok
}

// Classify demotes those of some links in doc that are not sure citations. md is nil unless
// doc is Markdown.
func Classify(doc *specgraph.Document, md *markdown.Doc, links []specgraph.Link, owner Owner, folders Folders) {
	s := surroundings{path: doc.Path, text: doc.Text, md: md, isProse: IsProse(doc.Path), folders: folders}
	inDest := map[int]int{} // by a label's index, where its link's destination has the number
	for i := range links {
		l := &links[i]
		syntax, inText := l.Type.Syntax.(Syntax)
		var c class
		switch {
		case owner == Others && inText:
			c = unrelated
		case inText:
			candidate := syntax.Candidate(doc, l)
			var dest string
			if c, dest = s.classify(candidate, l); dest != "" && c != unrelated {
				l.Type = retyped(l.Type, l.Type.Role, labelling(l.Type, candidate, dest))
				if offset, ok := s.numberInDestination(candidate, dest); ok {
					inDest[i] = offset
				}
			}
		}
		if owner != Team && l.Type.Policy().Prose {
			c = max(c, doubtful)
		}
		l.Type = demoted(l.Type, c)
	}
	// A label changes only along with its destination.
	for i, offset := range inDest {
		if !isSureAt(links, offset) && !isSureAt(doc.Links, offset) {
			links[i].Type = demoted(links[i].Type, doubtful)
		}
	}
}

// isSureAt reports whether one of some links covers an offset, and would be rewritten.
func isSureAt(links []specgraph.Link, offset int) bool {
	return slices.ContainsFunc(links, func(l specgraph.Link) bool {
		return int(l.Span.Start) <= offset && offset < int(l.Span.End) && l.Type.Role != specgraph.Doubtful
	})
}

type demotion struct {
	from *specgraph.LinkType
	to   class
}

var demotions sync.Map // demotion -> *specgraph.LinkType

// demoted returns the type of a link that is no surer than a class.
func demoted(t *specgraph.LinkType, c class) *specgraph.LinkType {
	if c == sure || c == doubtful && t.Role == specgraph.Doubtful {
		return t
	}
	known, ok := demotions.Load(demotion{t, c})
	if !ok {
		syntax := t.Syntax
		if c == unrelated {
			syntax = inert{syntax.(Syntax)}
		}
		known, _ = demotions.LoadOrStore(demotion{t, c}, retyped(t, specgraph.Doubtful, syntax))
	}
	return known.(*specgraph.LinkType)
}

// Ignored returns the type of a citation in running text that turned out to be none.
func Ignored(t *specgraph.LinkType) *specgraph.LinkType { return demoted(t, unrelated) }

// retyped returns t with another role and syntax, and the same part in digests.
func retyped(t *specgraph.LinkType, role specgraph.Role, syntax specgraph.Syntax) *specgraph.LinkType {
	next := *t
	if next.Digested == nil && t.Role != specgraph.Doubtful && !t.Policy().SeparateReview {
		next.Digested = t.Syntax
	}
	if next.Role, next.Syntax = role, syntax; role == specgraph.Doubtful {
		next.Missing, next.Supersedes = specgraph.Silent, false
	}
	return &next
}

// inert is the syntax of text that is not a citation. It stays among a document's
// links, which must be the same before and after a rewrite, but names nothing.
type inert struct{ Syntax }

func (inert) Resolve(*specgraph.Graph, *specgraph.File, *specgraph.Link) specgraph.Target {
	return specgraph.Target{Status: specgraph.Placeholder}
}
