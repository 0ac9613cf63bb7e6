package merge

import (
	"iter"
	"slices"

	"ah/merge/internal/align"
	"ah/merge/overlap"
	"ah/specgraph"
)

type meanings = map[specgraph.LinkRef]specgraph.Target

// meaning returns what the writer of a link in a tip meant by it. A number that
// two entries hold, as after a rebase, means the one that the side itself added.
func (c *comparison) meaning(s overlap.Side, l specgraph.LinkRef) specgraph.Target {
	if target, ok := c.known[s][l]; ok {
		return target
	}
	tip := c.tips[s]
	target := tip.To.Target(l)
	if target.Status != specgraph.Ambiguous || target.Entry() == nil {
		return target
	}
	holders := tip.To.Holders(target.Entry().Sequence, target.Entry().Number)
	wrote := c.wrote(s, l)
	holders = slices.DeleteFunc(holders, func(n specgraph.Ref) bool { return tip.Back(n).Valid() == wrote })
	if len(holders) == 1 {
		target.Ref, target.Status = holders[0], specgraph.Resolved
	}
	return target
}

// origin returns the ancestor's link that a link of a tip is, if any.
func (c *comparison) origin(s overlap.Side, l specgraph.LinkRef) align.Origin {
	if !c.tips[s].Differs(l.File) {
		return align.Origin{Link: l, SameLine: true}
	}
	if c.origins[s][l.File] == nil {
		c.origins[s][l.File] = align.Lines(c.tips[s], c.base.Target, l.File).Leftovers(nil)
	}
	return c.origins[s][l.File].Origins[l.Index]
}

// wrote reports whether a link stands in a line, or a cell, that the side added
// or changed. Respelling its links after the side's own rename is not a change.
func (c *comparison) wrote(s overlap.Side, l specgraph.LinkRef) bool {
	if _, ok := c.known[s][l]; ok {
		return true
	}
	o := c.origin(s, l)
	if !o.SameLine {
		return true
	}
	was, now := c.base.Target(o.Link), c.tips[s].To.Target(l)
	return o.Link.Text() != l.Text() && c.tips[s].Forward(was.Ref) != now.Ref
}

// changedFilesLinks yields the links of the files that a side changed. It looks into
// non-spec files only if asked, since that means reading every one of them.
func (c *comparison) changedFilesLinks(s overlap.Side, nonSpecs bool) iter.Seq[specgraph.LinkRef] {
	return func(yield func(specgraph.LinkRef) bool) {
		for _, f := range c.tips[s].New {
			if f.Guest && !nonSpecs {
				continue
			}
			for i := range f.Doc().Links {
				if !yield(specgraph.LinkRef{File: f, Index: int32(i)}) {
					return
				}
			}
		}
	}
}

// replayedAs returns the id that a side's link must name after the other side's
// renames, or "" if it can stay as it is.
func (c *comparison) replayedAs(s overlap.Side, l specgraph.LinkRef) string {
	return c.replayOf(s, l, l.Link().Type, c.meaning(s, l))
}

// replayOf is replayedAs for a link that is taken to have a type and a target.
func (c *comparison) replayOf(s overlap.Side, l specgraph.LinkRef, t *specgraph.LinkType, target specgraph.Target) string {
	other := c.tips[s.Other()]
	base := c.tips[s].Back(target.Ref)
	now := other.Forward(base)
	if !now.Valid() || now.ID() == target.ID() && now.File.Path == target.File.Path ||
		now.ID() == base.ID() && now.File.Path == base.File.Path {
		return ""
	}
	isLocal := !l.Policy().Prose && target.File == l.File && l.Text() != l.Wants()
	if isLocal && other.Back(now.File.Root()).File == base.File {
		// The link leaves out its own file's id, so only the node's name matters.
		if name := now.Node().Name; now.Index == 0 || name == base.Node().Name || name == target.Node().Name {
			return ""
		}
		return now.ID()
	}
	target.Ref = now
	if placer, ok := l.Link().Type.Syntax.(specgraph.Placer); ok && placer.Place(l.File, target) != l.File.Path {
		return now.ID()
	}
	if link := l.Link(); target.Status != specgraph.Ambiguous && t.Role != specgraph.Doubtful {
		for _, e := range t.Syntax.Spell(other.To, l.File, link, target) {
			if e.Text != e.In(l.File.Doc().Text) {
				return now.ID()
			}
		}
	}
	return ""
}

// renamedOrRemoved reports whether a side renamed, moved or removed anything that the
// other side's non-spec files might cite.
func (c *comparison) renamedOrRemoved(s overlap.Side) bool {
	tip := c.tips[s]
	olds, _ := tip.Compared()
	return len(tip.Renames) > 0 || slices.ContainsFunc(olds, func(n specgraph.Ref) bool {
		now := tip.Forward(n)
		return !n.File.Guest && (!now.Valid() || now.File.Path != n.File.Path)
	})
}
