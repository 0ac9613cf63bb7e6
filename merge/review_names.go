package merge

import (
	"strings"

	"ah/merge/overlap"
	"ah/specgraph"
)

// contestedNames finds a name that both sides give out, where one does so only in
// a pending change. That is no collision yet, and the radii miss it if the two differ
// in case, or if one side renamed a node to it.
func (c *comparison) contestedNames() (found []forced) {
	ours := map[string][]*overlap.Change{}
	for _, change := range c.fork.Changes(overlap.Ours) {
		if key := strings.ToLower(nameGiven(change)); key != "" {
			ours[key] = append(ours[key], change)
		}
	}
	for _, theirs := range c.fork.Changes(overlap.Theirs) {
		for _, change := range ours[strings.ToLower(nameGiven(theirs))] {
			isPending := change.Through.File != nil || theirs.Through.File != nil
			if isPending && change.Identity != theirs.Identity {
				name := min(nameGiven(change), nameGiven(theirs)) // the same with the sides swapped
				found = append(found,
					forced{why: SameName, side: overlap.Ours, change: change, name: name},
					forced{why: SameName, side: overlap.Theirs, change: theirs, name: name})
			}
		}
	}
	return found
}

// nameGiven returns the new id that a change brings in, if its format ignores case.
func nameGiven(change *overlap.Change) string {
	switch l := change.Through; {
	case l.File != nil:
		// A link that may well dangle is one that brings its target into being.
		if l.Policy().IgnoreCase && l.Link().Type.Missing == specgraph.Silent && !change.Base.Valid() {
			return change.ID
		}
	case change.New.Valid() && change.New.Policy().IgnoreCase && (!change.Old.Valid() || change.Renamed()):
		return change.New.ID()
	}
	return ""
}
