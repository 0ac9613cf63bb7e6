package merge

import (
	"slices"

	"ah/internal/similar"
	"ah/rename"
	"ah/specgraph"
)

// movedFiles finds the non-spec files that a side moved while the other edited them.
// Git's merge puts those edits in the new place, so the links among them must be
// looked for there.
func movedFiles(tip *rename.Match, other *specgraph.Graph) (moves []rename.Hint) {
	added := slices.DeleteFunc(slices.Clone(tip.New), func(f *specgraph.File) bool { return !f.Guest || tip.Back(f.Root()).Valid() })
	files := similar.Files{}
	for _, old := range tip.Old {
		edited := other.File(old.Path)
		if !old.Guest || edited == nil || edited.Version == old.Version || tip.Forward(old.Root()).Valid() || len(edited.Doc().Links) == 0 {
			continue
		}
		if to := files.MovedTo(old, added); to != nil {
			moves = append(moves, rename.Hint{From: old.Path, To: to.Path, Evidence: rename.BySimilarity})
		}
	}
	return moves
}
