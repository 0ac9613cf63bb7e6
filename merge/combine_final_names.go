package merge

import (
	"slices"
	"strings"

	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// finalNames returns a function that gives a file's versions with both sides'
// renames made in all three, so that they differ only in what else was done.
// It reports false if that failed and an id was reused, so that rows with one id
// might not be one row.
func (c *comparison) finalNames(files []versions) func(versions) (versions, bool) {
	if len(files) == 0 || len(c.tips[0].Renames)+len(c.tips[1].Renames) == 0 {
		return func(v versions) (versions, bool) { return v, true }
	}
	var bases []*specgraph.File
	var tips [2][]*specgraph.File
	for _, v := range files {
		tips[0], tips[1] = append(tips[0], v.tips[0]), append(tips[1], v.tips[1])
		if v.base != nil {
			bases = append(bases, v.base)
		}
	}
	var inBase []renaming
	var renamed [2]func(*specgraph.File) *specgraph.File
	for _, s := range overlap.Sides {
		var inTip []renaming
		for _, r := range c.tips[s.Other()].Renames {
			scope, rest := c.fork.FinalParts(s.Other(), r.New)
			inBase = append(inBase, renaming{r.Old, scope, rest})
			if n := c.tips[s].Forward(r.Old); n.Valid() {
				scope, rest = c.fork.FinalParts(s, n)
				inTip = append(inTip, renaming{n, scope, rest})
			}
			// The node that had the id may be gone from that side. It steps aside.
			for _, gone := range c.base.Lookup(c.fork.Identity(s.Other(), r.New.File.Root()).ID + strings.TrimPrefix(r.New.ID(), r.New.File.Root().ID())) {
				if c.tips[s.Other()].Forward(gone).Valid() {
					continue
				}
				inBase = append(inBase, renaming{gone, scope, rest + removed})
				if n := c.tips[s].Forward(gone); n.Valid() && n.Node().Name == gone.Node().Name {
					inTip = append(inTip, renaming{n, scope, rest + removed})
				}
			}
		}
		renamed[s] = c.renameAll(c.tips[s].To, inTip, tips[s])
	}
	base := c.renameAll(c.base, inBase, bases)
	return func(v versions) (versions, bool) {
		out := versions{base(v.base), [2]*specgraph.File{renamed[0](v.tips[0]), renamed[1](v.tips[1])}}
		if out.tips[0] == nil || out.tips[1] == nil || v.base != nil && out.base == nil {
			// A renamed row then reads as removed and added, which loses nothing.
			return v, !c.reusesID(v.base)
		}
		return out, true
	}
}

// reusesID reports whether a side gave an id of a file of the ancestor to another node.
func (c *comparison) reusesID(base *specgraph.File) bool {
	return slices.ContainsFunc(c.tips[:], func(tip *rename.Match) bool {
		return slices.ContainsFunc(tip.Renames, func(r rename.Rename) bool {
			return r.Old.File == base && r.Old.Entry() == nil && !r.Old.Node().Type.Minor &&
				(len(tip.To.Lookup(r.Old.ID())) > 0 || len(tip.From.Lookup(r.New.ID())) > 0)
		})
	})
}

// A renaming is a node and the two parts of the id that it is to have.
type renaming struct {
	node        specgraph.Ref
	scope, rest string
}

// renameAll makes renamings in g, and respells the links of some files to follow.
// It returns what finds each file afterwards, or nil if that could not be done.
//
// Rows go first, as a row's new id must lie within its file's id as it stands. A
// node whose new id is still taken, as in a swap, goes by way of a spare one.
func (c *comparison) renameAll(g *specgraph.Graph, renamings []renaming, files []*specgraph.File) func(*specgraph.File) *specgraph.File {
	after := func(n specgraph.Ref) specgraph.Ref { return n }
	failed := map[*specgraph.File]bool{}
	for _, pass := range []struct{ roots, spare bool }{{false, true}, {false, false}, {true, true}, {true, false}} {
		var moves []rename.Move
		done := map[specgraph.Ref]bool{}
		for _, r := range renamings {
			n := after(r.node)
			id, namer := r.scope+r.rest, n.Node().Type.Namer
			if !pass.roots && r.scope != "" {
				id = n.File.Doc().Scope + r.rest
			}
			if pass.roots != (n.Index == 0) || done[n] || namer == nil || id == n.ID() {
				continue
			}
			if pass.spare && len(g.Lookup(id)) > 0 {
				id += spare
			}
			if move, err := namer.Rename(g, n, id); err == nil {
				moves, done[n] = append(moves, rename.Move{Node: n, Move: move}), true
			} else if !pass.spare && (!n.Policy().Prose || n.Index != 0 && n.Entry() != nil) {
				failed[r.node.File] = true
			}
		}
		now := make([]*specgraph.File, len(files))
		for i, f := range files {
			now[i] = after(f.Root()).File
		}
		res, err := rename.Rewrite(g, c.reader, rename.Request{Moves: moves, Meanings: rename.Meanings(g, now)})
		if err != nil {
			return func(*specgraph.File) *specgraph.File { return nil }
		}
		before := after
		g, after = res.Graph, func(n specgraph.Ref) specgraph.Ref { return res.After(before(n)) }
	}
	return func(f *specgraph.File) *specgraph.File {
		if now := after(specgraph.Ref{File: f}).File; now != nil && !failed[f] && !strings.Contains(now.Doc().Text, spare) {
			return now
		}
		return nil
	}
}

// The ends of the ids that a node has on its way to another, and that a removed
// node has so that another can take its own. Neither may reach a result.
const (
	spare   = "_ah_spare"
	removed = "_ah_removed"
)
