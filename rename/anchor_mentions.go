package rename

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/page"
)

// anchorMentions returns a warning for each FILE#ANCHOR that is not a link, as in a
// code comment or a URL, and may name a heading of f whose anchor has changed.
func (r *Result) anchorMentions(f *specgraph.File, declined func(*specgraph.File, specgraph.Location) bool) (findings []linter.Finding) {
	changed := map[string]string{}
	for _, n := range nodesOf(nil, f) {
		if now := r.After(n); page.IsAnchor(n) && now.Node().Name != n.Node().Name {
			changed[n.Node().Name] = f.Path + "#" + now.Node().Name
		}
	}
	name := path.Base(f.Path) + "#"
	mention := regexp.MustCompile(`([\pL\pN_./-]*` + regexp.QuoteMeta(path.Base(f.Path)) + `)#([\pL\pN_-]+)`)
	for _, from := range r.Graph.Files() {
		doc := from.Doc()
		if !strings.Contains(doc.Text, name) {
			continue
		}
		for _, m := range mention.FindAllStringSubmatchIndex(doc.Text, -1) {
			span, anchor := specgraph.At(m[0], m[1]), specgraph.At(m[4], m[5])
			now := changed[strings.ToLower(anchor.In(doc.Text))]
			if now == "" || !mayName(doc.Text[m[2]:m[3]], from.Path, f.Path) {
				continue
			}
			at := doc.Locate(span)
			isLink := slices.ContainsFunc(doc.Links, func(l specgraph.Link) bool { return l.Span.Contains(anchor) })
			if !isLink && (declined == nil || !declined(from, at)) {
				findings = append(findings, linter.Finding{
					Rule: RuleDoubtfulCitation, Severity: specgraph.Warning, ID: from.Root().ID(), Target: now, Location: at,
					Message: fmt.Sprintf("%s is left as it is, but may cite what is now %s", span.In(doc.Text), now),
					Cure:    "read the line, and correct it by hand if it means that heading",
				})
			}
		}
	}
	return findings
}

// mayName reports whether a path that is written in the file from may mean target: as
// a relative path, as the end of target's path, or as a URL that ends with it.
func mayName(written, from, target string) bool {
	return path.Join(path.Dir(from), written) == target || strings.HasSuffix("/"+target, path.Clean("/"+written)) ||
		strings.HasPrefix(written, "//") && strings.HasSuffix(written, "/"+target)
}
