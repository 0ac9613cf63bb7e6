package merge

import (
	"slices"
	"strings"

	"ah/internal/similar"
	"ah/rename"
	"ah/specgraph"
)

// movedFiles finds the non-spec files that a side moved while the other edited them.
// Git's merge puts those edits in the new place, so the links among them must be
// looked for there. As for git, half of the lines must be the same.
func movedFiles(tip *rename.Match, other *specgraph.Graph) (moves []rename.Hint) {
	const least = 0.5
	linesOf := func(f *specgraph.File) map[string]bool {
		set := map[string]bool{}
		for line := range strings.Lines(f.Doc().Text) {
			set[strings.TrimSpace(line)] = true
		}
		return set
	}
	added := slices.DeleteFunc(slices.Clone(tip.New), func(f *specgraph.File) bool { return !f.Guest || tip.Back(f.Root()).Valid() })
	addedLines := map[*specgraph.File]map[string]bool{}
	for _, old := range tip.Old {
		edited := other.File(old.Path)
		if !old.Guest || edited == nil || edited.Version == old.Version || tip.Forward(old.Root()).Valid() || len(edited.Doc().Links) == 0 {
			continue
		}
		var best *specgraph.File
		oldLines, top := linesOf(old), least
		for _, f := range added {
			if addedLines[f] == nil {
				addedLines[f] = linesOf(f)
			}
			if score := similar.Score(oldLines, addedLines[f], top); score > top || score == top && best == nil {
				best, top = f, score
			}
		}
		if best != nil {
			moves = append(moves, rename.Hint{From: old.Path, To: best.Path, Evidence: rename.BySimilarity})
		}
	}
	return moves
}
