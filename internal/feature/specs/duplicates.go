package specs

import (
	"context"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/infra/numbers"
	"ah/linter"
	"ah/rename"
	"ah/specgraph"
)

// An Undecided is some entries with a number, none of which is known to have come first.
type Undecided struct {
	Entries []specgraph.Ref
	Reason  string
}

// duplicates returns the entries of a finding that could give up their number. A
// second copy of a record is not a second record, and needs no number.
func (t *Tree) duplicates(f linter.Finding) []specgraph.Ref {
	if f.Rule != linter.UniqueNumber.Name {
		return nil
	}
	var holders []specgraph.Ref
	for _, n := range f.Nodes {
		if _, ok := n.Node().Type.Namer.(specgraph.Numberer); !ok || n.Entry().Clash != specgraph.ClashRenumbers {
			return nil
		}
		isCopy := slices.ContainsFunc(t.Graph.Twins(n), func(twin specgraph.Ref) bool {
			return !slices.Contains(f.Nodes, twin) || slices.Contains(holders, twin)
		})
		if !isCopy && !slices.ContainsFunc(holders, func(other specgraph.Ref) bool { return isRepeatedLine(other, n) }) {
			holders = append(holders, n)
		}
	}
	return holders
}

// isRepeatedLine reports whether two entries within files are one that is written twice.
func isRepeatedLine(a, b specgraph.Ref) bool {
	return a.Index != 0 && b.Index != 0 && a.Entry().Title == b.Entry().Title && rename.SameFields(a, b)
}

// settleDuplicates returns the entries that must give up their numbers, and all
// that hold those numbers. Those that a person has named move; of the rest, the one
// that reached the default branch first stays.
func (t *Tree) settleDuplicates(past *history, chosen []numbers.Override) (later, contested []specgraph.Ref, undecided []Undecided) {
	for _, f := range t.Lint() {
		holders := t.duplicates(f)
		if len(holders) < 2 {
			continue
		}
		staying := slices.DeleteFunc(slices.Clone(holders), func(n specgraph.Ref) bool {
			return slices.ContainsFunc(chosen, func(o numbers.Override) bool { return o.Matches(n) })
		})
		if len(staying) == 0 { // they share an id, so it is still for history to say
			staying = holders
		}
		if len(staying) > 1 {
			var doubt string
			if staying, doubt = past.earliest(staying); doubt != "" {
				undecided = append(undecided, Undecided{staying, doubt})
			}
		}
		if moving := slices.DeleteFunc(slices.Clone(holders), func(n specgraph.Ref) bool { return slices.Contains(staying, n) }); len(moving) > 0 {
			later, contested = append(later, moving...), append(contested, f.Nodes...)
		}
	}
	return later, contested, undecided
}

// renumber returns the moves that give each of the entries a free number.
func (f *Fix) renumber(ctx context.Context, entries []specgraph.Ref, chosen []numbers.Override) (moves []rename.Move, err error) {
	t := f.tree
	if len(entries)+len(chosen) == 0 {
		return nil, nil
	}
	allocator, err := t.allocator(ctx, chosen)
	if err != nil {
		return nil, err
	}
	free, err := allocator.Assign(entries)
	if err != nil {
		return nil, err
	}
	var ids []string
	for i, n := range entries {
		if earlier := f.opts.assigned; len(earlier) == len(free) && len(t.Graph.Holders(n.Entry().Sequence, earlier[i])) == 0 {
			free[i] = earlier[i]
		}
		move, err := n.Node().Type.Namer.(specgraph.Numberer).Renumber(t.Graph, n, free[i])
		if err != nil {
			return nil, aherr.New(aherr.RenameInvalid, "%s: %s cannot be given the number %d: %w", f.failed, n.ID(), free[i], err)
		}
		moves, ids = append(moves, rename.WithCompanions(t.Graph, rename.Move{Node: n, Move: move})), append(ids, n.ID())
	}
	if unused := allocator.Unused(); len(unused) > 0 {
		failure := aherr.New(aherr.Usage, "--number %s matches no entry that shares its number with another", unused[0])
		if len(ids) > 0 {
			failure.Message += "; --fix renumbers " + strings.Join(ids, ", ")
		}
		return nil, failure.Hint(t.Command("lint"), "see the duplicates")
	}
	f.opts.assigned = free
	f.After.Warnings = slices.Concat(t.Warnings, allocator.Warnings())
	return moves, nil
}

// allocator returns what chooses new numbers for entries on disk. It avoids the
// same numbers as [Tree.Next].
func (t *Tree) allocator(ctx context.Context, chosen []numbers.Override) (*numbers.Allocator, error) {
	req, err := t.numbersRequest(ctx)
	if err != nil {
		return nil, err
	}
	req.Overrides = chosen
	// The default branch may have made this repair already, and its number is then the one to take.
	for _, n := range numbers.Entries(req.TargetGraph.Files()...) {
		if e := n.Entry(); len(t.Graph.Holders(e.Sequence, e.Number)) == 0 {
			req.Claims = append(req.Claims, numbers.Claim{Number: e.Number, Branch: git.Short(req.Target), Path: n.File.Path, Entry: n})
		}
	}
	return numbers.New(ctx, t.repo, req), nil
}
