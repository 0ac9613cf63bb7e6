package merge

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ah/merge/overlap"
	"ah/specgraph"
)

// movedFolders returns, by its old path, each folder that a side moved whole: an
// entry that is a folder, or the folder of a sequence with all of its entries.
// Other folders are left to git, since moving their only file says too little.
func (c *comparison) movedFolders(s overlap.Side) map[string]string {
	moved := map[string]string{}
	for _, r := range c.tips[s].Renames {
		was, now := r.Old.Entry(), r.New.Entry()
		if r.Old.Index != 0 || was == nil || now == nil {
			continue
		}
		if isFolder(r.Old) {
			moved[r.Old.ID()] = r.New.ID()
		}
		from, to := path.Dir(r.Old.ID()), path.Dir(r.New.ID())
		switch known, seen := moved[from]; {
		case from == to || from == "." || strings.HasPrefix(to, from+"/"):
		case seen && known != to:
			moved[from] = "" // it was split
		case !seen && c.tips[s].To.Highest(was.Sequence) == 0:
			moved[from] = to
		}
	}
	maps.DeleteFunc(moved, func(_, to string) bool { return to == "" })
	return moved
}

// isFolder reports whether the first node of a file stands for the folder that holds it.
func isFolder(n specgraph.Ref) bool { return strings.HasPrefix(n.File.Path, n.ID()+"/") }

// findPlaces returns where each new file belongs that lies in a folder which the
// other side has moved, or that is part of a copied entry. It also returns the
// folders that the target has moved, for later merges of the same branch.
func (c *comparison) findPlaces(prior []*Report) (belongs, movedByTarget map[string]string) {
	belongs = map[string]string{}
	for _, s := range overlap.Sides {
		added := slices.DeleteFunc(slices.Clone(c.tips[s].New), func(f *specgraph.File) bool {
			return c.base.File(f.Path) != nil || c.tips[s.Other()].To.File(f.Path) != nil
		})
		if len(added) == 0 && s != c.incoming() {
			continue
		}
		folders := c.movedFolders(s.Other())
		if s == c.incoming() {
			c.addEarlierMoves(folders, prior)
			movedByTarget = maps.Clone(folders)
			for _, cp := range c.copies {
				if cp.entry.Index != 0 {
					continue
				}
				maps.Copy(belongs, renumbering(cp.entry, cp.original.Entry().Number, added...).Companions)
				if belongs[cp.entry.File.Path] = cp.original.File.Path; isFolder(cp.entry) {
					folders[cp.entry.ID()] = cp.original.ID()
				}
			}
		}
		for _, f := range added {
			for dir := path.Dir(f.Path); dir != "." && belongs[f.Path] == "" && !f.Fixed; dir = path.Dir(dir) {
				if to, ok := folders[dir]; ok {
					belongs[f.Path] = to + f.Path[len(dir):]
				}
			}
		}
	}
	return belongs, movedByTarget
}

// addEarlierMoves adds the folders that the target moved before the fork point,
// and that the incoming side has not caught up with.
func (c *comparison) addEarlierMoves(folders map[string]string, prior []*Report) {
	earlier := map[string]string{}
	for _, report := range prior {
		maps.Copy(earlier, report.unfinished.folders)
	}
	for _, r := range c.history.Renumberings() {
		if isFolder(r.Entry) {
			earlier[r.FromID] = r.Entry.ID()
		}
	}
	for from, to := range earlier {
		// A folder that has an entry of its own again is in use, or is a copy.
		if _, known := folders[from]; !known && len(c.tips[c.target].To.Lookup(from)) == 0 && len(c.tips[c.incoming()].To.Lookup(from)) == 0 {
			folders[from] = to
		}
	}
}
