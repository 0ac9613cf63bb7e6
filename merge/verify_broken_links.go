package merge

import (
	"fmt"
	"slices"
	"strings"

	"ah/linter"
	"ah/specgraph"
)

// A brokenLink is a link to a place that worked until a prior merge. The branch's
// tip has had it broken ever since, which would otherwise excuse it.
type brokenLink struct {
	path, text         string
	targetPath, target string
}

// brokenLinks returns the links to a place that a merge broke.
func brokenLinks(fixed repaired) (broken []brokenLink) {
	findings, _ := fixed.withOrphans(nil, fixed.orphans)
	for _, f := range findings {
		if !f.Link.Link().Type.Navigation || f.Severity != specgraph.Error {
			continue
		}
		targetPath, _, _ := strings.Cut(f.Link.Wants(), "#")
		broken = append(broken, brokenLink{path: f.Path, text: f.Link.Text(), target: f.Target, targetPath: targetPath})
	}
	return broken
}

// withBrokenLinks makes an error of each link that a prior merge broke, and that
// still leads nowhere. It adds those links to orphaned.
func (r *result) withBrokenLinks(found []linter.Finding, prior []*Report, orphaned map[specgraph.LinkRef]bool) []linter.Finding {
	for _, report := range prior {
		for _, broken := range report.unfinished.broken {
			f := r.graph.File(broken.path)
			if f == nil {
				continue
			}
			for i, target := range r.graph.Targets(f) {
				l := specgraph.LinkRef{File: f, Index: int32(i)}
				if l.Text() != broken.text || target.Status != specgraph.Dangling || orphaned[l] {
					continue
				}
				finding := goneFinding(l, broken.target, fmt.Sprintf("an earlier merge broke this link to %s, which is gone", broken.target))
				finding.Severity, orphaned[l] = specgraph.Error, true
				found = append(slices.DeleteFunc(found, func(f linter.Finding) bool { return f.Link == l }), finding)
			}
		}
	}
	return found
}
