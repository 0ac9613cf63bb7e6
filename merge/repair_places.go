package merge

import (
	"slices"

	"ah/merge/internal/align"
	"ah/specgraph"
)

// placeLink returns the link that a file makes by the folder that it lies in, as a
// delta does to its capability, or the zero LinkRef.
func placeLink(f *specgraph.File) specgraph.LinkRef {
	i := slices.IndexFunc(f.Doc().Links, isPlace)
	if i < 0 {
		return specgraph.LinkRef{}
	}
	return specgraph.LinkRef{File: f, Index: int32(i)}
}

func isPlace(l specgraph.Link) bool {
	_, ok := l.Type.Syntax.(specgraph.Placer)
	return ok
}

// placedByHand reports whether a resolution moved a file to a folder that gives it
// another subject than it has in either tip. That is as deliberate as a rewritten link.
func placedByHand(f *specgraph.File, origins [2]*align.File) bool {
	l, inATip := placeLink(f), false
	if l.File == nil {
		return false
	}
	for _, tip := range origins {
		if was := tip.Origins[l.Index].Link; was.File != nil {
			if inATip = true; was.Wants() == l.Wants() {
				return false
			}
		}
	}
	return inATip
}

// isSettled reports whether a link of a file that was placed by hand is right as it stands.
func isSettled(g *specgraph.Graph, l specgraph.LinkRef) bool {
	return isPlace(*l.Link()) || l.Link().Type.Role == specgraph.Changes && g.Target(l).Status == specgraph.Resolved
}

// followSubjects moves a file after the nodes that it changes, if the other side
// moved them all to one other file.
func (out *traced) followSubjects(f *specgraph.File) {
	place := placeLink(f)
	if place.File == nil {
		return
	}
	var subject *specgraph.File
	for i, link := range f.Doc().Links {
		// Only a block's first link names its subject: the second gives it a new name.
		if link.Type.Role != specgraph.Changes || i > 0 && f.Doc().Links[i-1].From == link.From {
			continue
		}
		meant := out.sure[specgraph.LinkRef{File: f, Index: int32(i)}]
		if !meant.Valid() || subject != nil && meant.File != subject {
			return
		}
		subject = meant.File
	}
	if subject != nil {
		out.sure[place] = specgraph.Target{Ref: subject.Root(), Status: specgraph.Resolved}
		out.orphans = slices.DeleteFunc(out.orphans, func(o orphan) bool { return o.link.File.Path == f.Path && isPlace(*o.link.Link()) })
	}
}
