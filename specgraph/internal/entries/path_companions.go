package entries

import (
	"path"
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// companions returns the new paths of the files that share an entry's number:
// those beside it and, unless it is a folder, those further down and those that it links to.
func companions(g *specgraph.Graph, node specgraph.Ref, n prose.Name, number int) map[string]string {
	paths := map[string]string{}
	dir, rivals := folderOf(node), rivalsOf(g, node)
	add := func(f *specgraph.File, below int) {
		if isFolder(node) && path.Dir(f.Path) != dir {
			return
		}
		if moved, ok := renumbered(f.Path[below:], n, rivals, number); ok && isCompanion(g, f, dir) {
			paths[f.Path] = f.Path[:below] + moved
		}
	}
	for _, t := range g.Targets(node.File) {
		if t.Valid() && !citation.IsProse(t.File.Path) {
			add(t.File, 0)
		}
	}
	if dir != "." {
		for _, f := range prose.Under(g, dir) {
			add(f, len(dir)+1)
		}
	}
	return paths
}

// rivalsOf returns the names of the other entries that have an entry's number, and a slug.
func rivalsOf(g *specgraph.Graph, node specgraph.Ref) (rivals []prose.Name) {
	n := nameOf(node)
	for _, holder := range g.Holders(node.Entry().Sequence, n.Number()) {
		if rival := nameOf(holder); family(rival) != family(n) && family(rival) != "" {
			rivals = append(rivals, rival)
		}
	}
	return rivals
}

// namedAfter returns the companions beside an entry that are its own for certain,
// even if another entry has the number.
func namedAfter(g *specgraph.Graph, node specgraph.Ref, companions map[string]string) map[string]string {
	own, entry := map[string]string{}, nameOf(node)
	if family(entry) == "" || len(rivalsOf(g, node))+1 != len(g.Holders(node.Entry().Sequence, entry.Number())) {
		return own
	}
	for file, to := range companions {
		rest, ok := strings.CutPrefix(Stem(file), path.Join(folderOf(node), entry.Prefix+entry.Digits))
		if ok && isNamedAfter(prose.Name{Rest: rest}, entry) {
			own[file] = to
		}
	}
	return own
}

// isCompanion is false for an entry, for a redirect beside one, and for what lies in
// a subfolder that has entries of its own.
func isCompanion(g *specgraph.Graph, f *specgraph.File, dir string) bool {
	if !f.Guest && f.Root().Entry() != nil {
		return false
	}
	if specgraph.IsPage(f.Path) && path.Dir(f.Path) == dir {
		return !IsRedirect(markdown.Parse(f.Doc().Text))
	}
	for sub := path.Dir(f.Path); strings.HasPrefix(sub, dir+"/"); sub = path.Dir(sub) {
		if hasEntries(g, sub) {
			return false
		}
	}
	return true
}

// hasEntries reports whether a folder is an entry, or has files that are.
func hasEntries(g *specgraph.Graph, dir string) bool {
	return slices.ContainsFunc(prose.Under(g, dir), func(f *specgraph.File) bool {
		return !f.Guest && path.Dir(f.Path) == dir && f.Root().Entry() != nil
	})
}

// renumbered changes each segment of a path that has the entry's number. It is
// not ok if there is none, or if one is named after a rival for that number.
func renumbered(file string, n prose.Name, rivals []prose.Name, number int) (string, bool) {
	segments, ok := strings.Split(file, "/"), false
	for i, segment := range segments {
		s, shares := sharesNumber(segment, n, i == 0)
		if !shares {
			continue
		}
		for _, rival := range rivals {
			isOwn := strings.HasPrefix(family(s), family(n)) && !isNamedAfter(prose.Name{Rest: Stem(s.Rest)}, rival)
			if strings.HasPrefix(s.Rest, family(rival)) && !isOwn {
				return "", false
			}
		}
		segments[i], ok = s.Renumbered(number).String(), true
	}
	return strings.Join(segments, "/"), ok
}

// sharesNumber returns a segment of a path as a name, if it has an entry's number.
// Beside the entry, so does that of a subtask, such as "task-3.1".
func sharesNumber(segment string, entry prose.Name, isBeside bool) (prose.Name, bool) {
	if rest, ok := strings.CutPrefix(segment, entry.Prefix+entry.Digits); ok && (prose.EndsNumber(rest, 0) || isBeside && rest[0] == '.') {
		return prose.Name{Prefix: entry.Prefix, Digits: entry.Digits, Rest: rest}, true
	}
	// An undo script may have another letter, as "U3__fog" has for "V3__fog".
	hasLetters := len(entry.Prefix) == 1 && prose.IsLetter(prose.At(segment, 0))
	if hasLetters && entry.Rest != "" && strings.HasPrefix(segment[1:], entry.Digits+entry.Rest+".") {
		return prose.Name{Prefix: segment[:1], Digits: entry.Digits, Rest: segment[1+len(entry.Digits):]}, true
	}
	s, ok := prose.ParseName(segment)
	hasPrefix := s.Prefix != "" && (strings.EqualFold(s.Prefix, entry.Prefix) || prose.IsRecordPrefix(s.Prefix))
	return s, ok && s.Number() == entry.Number() && (hasPrefix || s.Prefix == "" && s.Digits == entry.Digits)
}
