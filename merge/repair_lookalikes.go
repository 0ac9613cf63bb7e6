package merge

import (
	"fmt"

	"ah/internal/similar"
	"ah/linter"
	"ah/merge/sequence"
	"ah/specgraph"
)

// lookalikes warns of each incoming entry that must move, and reads much like one that the
// target may have renumbered. After a squash, nothing shows whether they are one entry.
func (r *result) lookalikes(shifts []sequence.Shift) (findings []Finding) {
	const least = 0.75
	var moving []specgraph.Ref
	for _, shift := range shifts {
		if !r.from[r.target].Back(shift.Node).Valid() {
			moving = append(moving, shift.Node)
		}
	}
	if len(moving) == 0 {
		return nil
	}
	added, warned := r.addedEntries(r.target), map[specgraph.Ref]bool{}
	for _, pair := range similar.Pairs(wordsOfEach(moving), wordsOfEach(added), least) {
		if n, later := moving[pair.A], added[pair.B]; isAfter(later, n) && !warned[n] {
			warned[n] = true
			findings = append(findings, Finding{Finding: linter.Finding{
				Rule: RulePossibleCopy, Severity: specgraph.Warning, ID: n.ID(), Location: n.Location(),
				Message: fmt.Sprintf("this reads much like %s on %s, and may be an earlier version of it", later.ID(), r.names[r.target]),
				Cure:    "if it is, remove it, and cite " + later.ID() + " instead",
			}})
		}
	}
	return findings
}

func wordsOfEach(entries []specgraph.Ref) (texts [][]string) {
	for _, n := range entries {
		texts = append(texts, wordsOf(n))
	}
	return texts
}
