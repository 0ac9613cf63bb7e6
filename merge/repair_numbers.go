package merge

import (
	"maps"
	"slices"

	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
)

// settleNumbers returns the entries that must give up their numbers. The default
// branch's stay, through whichever side they arrive, and failing that the target's.
func (r *result) settleNumbers() []sequence.Shift {
	target := r.from[r.target]
	stays := func(n specgraph.Ref) bool {
		if holders := r.graph.Holders(n.Entry().Sequence, n.Entry().Number); len(holders) > 1 && !r.targetIsDefault && slices.ContainsFunc(holders, r.history.OnDefault) {
			return r.history.OnDefault(n)
		}
		kept := target.Back(n)
		return kept.Valid() && kept.Entry() != nil && kept.Entry().Number == n.Entry().Number
	}
	files := slices.Clone(target.New)
	if !r.targetIsDefault {
		files = append(files, slices.DeleteFunc(slices.Clone(r.from[r.incoming()].New), target.Differs)...)
	}
	shifts := sequence.Settle(r.graph, slices.DeleteFunc(files, func(f *specgraph.File) bool { return f.Guest || r.conflicts.has(f.Path) }), stays)
	var alone []specgraph.Ref
	var places []int
	for i, shift := range shifts {
		if !shift.Node.Entry().Together {
			alone, places = append(alone, shift.Node), append(places, i)
		}
	}
	if len(alone) > 0 {
		for i, number := range r.history.Numbers(r.graph, alone) {
			shifts[places[i]].To = number
		}
	}
	return shifts
}

// renumberings returns the moves that make the shifts. A file that only shares an
// entry's number, such as an image, goes along if it came with the entry.
func (r *result) renumberings(shifts []sequence.Shift) ([]rename.Move, error) {
	var moves []rename.Move
	for _, shift := range shifts {
		numberer, ok := shift.Node.Node().Type.Namer.(specgraph.Numberer)
		if !ok {
			return nil, obstacleIn(shift.Node.File.Path, "%s cannot be given another number", shift.Node.ID())
		}
		move, err := numberer.Renumber(r.graph, shift.Node, shift.To)
		if err != nil {
			return nil, obstacleIn(shift.Node.File.Path, "%s cannot be given the number %d: %w", shift.Node.ID(), shift.To, err)
		}
		paths, other := map[string]string{}, r.target
		if r.from[other].Back(shift.Node).Valid() {
			other = r.incoming()
		}
		for from, to := range move.Companions {
			if r.tips[other].To.File(from) == nil && r.base.File(from) == nil {
				paths[from] = to
			}
		}
		maps.Copy(paths, move.Paths)
		move.Paths = paths
		moves = append(moves, rename.Move{Node: shift.Node, Move: move})
	}
	return moves, nil
}
