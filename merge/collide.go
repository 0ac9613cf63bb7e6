package merge

import (
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// collisions are the ids that both sides claim, and the settings that excused others.
type collisions struct {
	found  []Collision
	waived []string
}

// findCollisions returns the collisions that neither the history nor a setting excuses.
func findCollisions(sides *comparison, in Input) (out collisions) {
	files, separated := map[*specgraph.File]string{}, map[*specgraph.File]bool{}
	for _, found := range sides.fork.Collisions() {
		ours, theirs := found.Nodes[overlap.Ours], found.Nodes[overlap.Theirs]
		switch {
		case found.Cause == overlap.Minted && in.Carried != nil && in.Carried(theirs.ID()):
		case slices.Contains(in.Separated, found.ID) || separated[theirs.File]:
			separated[theirs.File] = separated[theirs.File] || theirs.Index == 0
		case found.Equal && in.Settings.AllowIdentical:
			out.waived = []string{"identical_ids"}
		default:
			c := Collision{
				ID: found.ID, Cause: found.Cause, Equal: found.Equal, Within: files[theirs.File],
				Ours: Definition{ours.ID(), ours.Location()}, Theirs: Definition{theirs.ID(), theirs.Location()},
			}
			if e := theirs.Entry(); e != nil && found.Cause == overlap.Minted {
				c.Number = e.Number
			}
			out.found = append(out.found, c)
			if theirs.Index == 0 {
				files[theirs.File] = found.ID
			}
		}
	}
	return out
}
