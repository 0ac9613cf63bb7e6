// Package combine merges three versions of a Markdown file by its rows, cells,
// list items, frontmatter keys and sections, and its prose by lines. It knows
// neither git nor any dialect.
//
// Each version is read as a list of blocks, some of which hold blocks of their
// own. Blocks are first paired across the versions, by id where they have one.
// Their order is then merged apart from their content, so one side may move
// what the other edits. Blank lines are not blocks: they follow their neighbours.
package combine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Request is three versions of one file. Rows are matched by their ids as
// they stand, so renames must already be replayed onto all three.
type Request struct {
	Base         *specgraph.Document // nil if both sides added the file
	Ours, Theirs *specgraph.Document

	// OursLabel and TheirsLabel follow the conflict markers. They default to
	// "ours" and "theirs".
	OursLabel, TheirsLabel string
	// MarkerSize is the length of a conflict marker. It defaults to 7.
	MarkerSize int
}

// A Result is the combined file. Different entries that hold one number are
// all in it: renumbering is a step of its own. Any other two additions that start
// with one number, id or version are a conflict.
type Result struct {
	// Text has markers around the rows or lines of each conflict.
	Text      string
	Conflicts []Conflict // in the order of Text
}

// A Conflict is a place that a person must settle.
type Conflict struct {
	ID     string `json:"id"` // the id, key or first cell concerned, if there is one
	Reason string `json:"reason"`
	Base   string `json:"base"`
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
	Line   int    `json:"line"` // of the opening marker in the result, from 1
}

// An UnreadableError says that a version has no structure to merge by, so
// git's own conflict markers should stay.
type UnreadableError struct {
	Side   string // "base", "ours" or "theirs"
	Path   string
	Reason string
}

func (e *UnreadableError) Error() string {
	return fmt.Sprintf("cannot combine %s (%s): %s", e.Path, e.Side, e.Reason)
}

// A side is one of the three versions.
type side int

const (
	base side = iota
	ours
	theirs
)

var bothSides = [...]side{ours, theirs}

func (s side) other() side { return ours + theirs - s }

func (s side) String() string { return [...]string{"base", "ours", "theirs"}[s] }

// Merge combines both sides' changes. What is left in conflict is part of the
// result; the only error is an [*UnreadableError].
func Merge(req Request) (Result, error) {
	if req.Base == nil {
		req.Base = (&specgraph.Document{Path: req.Ours.Path}).Seal()
	}
	docs := [3]*specgraph.Document{req.Base, req.Ours, req.Theirs}
	var parsed [3]*markdown.Doc
	for s, doc := range docs {
		parsed[s] = markdown.Parse(doc.Text)
		if reason := unreadable(doc, parsed[s]); reason != "" {
			return Result{}, &UnreadableError{Side: side(s).String(), Path: doc.Path, Reason: reason}
		}
	}
	if text, ok := choose(req.Base.Text, req.Ours.Text, req.Theirs.Text); ok {
		return Result{Text: text}, nil
	}
	return mergeParsed(req, parsed), nil
}

func mergeParsed(req Request, parsed [3]*markdown.Doc) Result {
	form := mergeForms(req.Base.Text, req.Ours.Text, req.Theirs.Text)
	w := newWriter(req, form)
	var lists [3][]*block
	for s, doc := range [3]*specgraph.Document{req.Base, req.Ours, req.Theirs} {
		lists[s] = readBlocks(doc, parsed[s], side(s), form)
	}
	if len(parsed[base].Headings) == 0 {
		demoteTitle(lists[ours])
		demoteTitle(lists[theirs])
	}
	keepNewTags(lists)
	w.ids = newIDCounts(lists)
	w.list(lists)
	if versions := [3]string{req.Base.Text, req.Ours.Text, req.Theirs.Text}; len(w.conflicts) == 0 && regrouped(versions, w.out.String()) {
		w = newWriter(req, form)
		w.byLines(versions, form)
	}
	return Result{Text: form.restore(w.out.String(), w.endsInMarker()), Conflicts: w.conflicts}
}

// demoteTitle makes prose of a file's title, so that two files that were
// written apart conflict instead of becoming two chapters of one.
func demoteTitle(list []*block) {
	if i := slices.IndexFunc(list, (*block).opensSection); i >= 0 && list[i].kind == heading && list[i].level == 1 {
		list[i].kind, list[i].level = prose, 0
	}
}

// unreadable returns why a document cannot be combined, or "".
func unreadable(doc *specgraph.Document, md *markdown.Doc) string {
	if !specgraph.IsPage(doc.Path) {
		return "it is not Markdown"
	}
	// Git has one line where Markdown has several, and each would be given an end.
	if strings.Contains(strings.ReplaceAll(strings.TrimSuffix(doc.Text, "\r"), "\r\n", ""), "\r") {
		return "a line ends in a carriage return alone"
	}
	// Bytes of another encoding are kept like any others, if the dialect takes them.
	own := slices.DeleteFunc(slices.Clone(md.Problems), func(p specgraph.Problem) bool {
		return p.Span.End == p.Span.Start+1 && doc.Text[p.Span.Start] >= utf8.RuneSelf
	})
	for _, p := range slices.Concat(doc.Problems, own) {
		if p.Severity == specgraph.Error {
			return cmp.Or(p.Message, p.Rule, "it does not parse")
		}
	}
	return ""
}

// choose merges a value that has no parts. If the sides changed it two ways, it
// returns ours and false.
func choose[T comparable](base, ours, theirs T) (T, bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}
