package rename

import (
	"fmt"

	"ah/specgraph"
)

// A shapeError says that a file would be read differently after a rewrite, so that
// its links could not be checked.
type shapeError struct{ error }

// checkSameShape returns an error unless a file has as many nodes and links as it had.
func checkSameShape(was, now *specgraph.Document) error {
	if len(was.Nodes) == len(now.Nodes) && len(was.Links) == len(now.Links) {
		return nil
	}
	isEntry := func(doc *specgraph.Document) bool { return len(doc.Entries) > 0 && doc.Entries[0].Node == 0 }
	switch {
	case isEntry(now) && !isEntry(was):
		return shapeError{fmt.Errorf("%s would become an entry of its own as %s", was.Path, now.Path)}
	case isEntry(was) && !isEntry(now):
		return shapeError{fmt.Errorf("%s would no longer be an entry as %s", was.Path, now.Path)}
	}
	what, spans := "a link", linkSpans
	if len(was.Nodes) != len(now.Nodes) {
		what, spans = "an id or an anchor", nodeSpans
	}
	more, fewer, change := was, now, "no longer"
	if len(spans(now)) > len(spans(was)) {
		more, fewer, change = now, was, "then"
	}
	extra, others := spans(more), spans(fewer)
	i := 0
	for i < len(others) && more.Locate(extra[i]).Line == fewer.Locate(others[i]).Line {
		i++
	}
	return shapeError{fmt.Errorf("%s:%d: %q would %s be read as %s", was.Path, more.Locate(extra[i]).Line, extra[i].In(more.Text), change, what)}
}

func linkSpans(doc *specgraph.Document) (spans []specgraph.Span) {
	for _, l := range doc.Links {
		spans = append(spans, l.Span)
	}
	return spans
}

func nodeSpans(doc *specgraph.Document) (spans []specgraph.Span) {
	for _, n := range doc.Nodes {
		spans = append(spans, n.NameAt)
	}
	return spans
}
