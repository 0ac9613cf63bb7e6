package merge

import (
	"fmt"
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// displaced returns the files that the text merge has got wrong, conflict or not,
// because it pairs by path: one side moved a spec and put another in its place,
// and the other side's edits of the first went into the second.
func (c *comparison) displaced(result *specgraph.Graph, conflicts []TextConflict) map[string]Conflict {
	found := map[string]Conflict{}
	for _, s := range overlap.Sides {
		for _, r := range c.tips[s].Renames {
			base, path := r.Old.File, r.Old.File.Path
			successor, edited, merged := c.tips[s].To.File(path), c.tips[s.Other()].Forward(r.Old).File, result.File(path)
			if r.Old.Index != 0 || base.Guest || successor == nil || successor == r.New.File || merged == nil ||
				edited == nil || edited.Path != path || !c.tips[s.Other()].Differs(edited) {
				continue
			}
			open := slices.ContainsFunc(conflicts, func(open TextConflict) bool { return open.Path == path })
			byPath, _ := mergeLines(base.Doc().Text, successor.Doc().Text, edited.Doc().Text)
			if !open && (merged.Doc().Text == successor.Doc().Text || merged.Doc().Text != byPath) {
				continue // a person has sorted it out
			}
			reason := fmt.Sprintf("%s moved this file to %s and put another in its place; the edits of %s belong there",
				c.names[s], r.New.File.Path, c.names[s.Other()])
			found[path] = Conflict{Path: path, Kind: "displaced", Text: merged.Doc().Text, Hunks: []Hunk{{ID: r.Old.ID(), Reason: reason, Line: 1}}}
		}
	}
	return found
}
