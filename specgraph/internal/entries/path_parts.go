package entries

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ah/specgraph/internal/prose"
)

// parts are the files and folders that match a series' path, and yet belong to the
// entry with their number, as a migration's down script does. The keys leave out the
// number, so a part is still one after a renumbering.
type parts map[string]bool

func partKey(file string, n prose.Name) string {
	return path.Join(path.Dir(file), n.Prefix+"\x00"+path.Base(file)[len(n.Prefix+n.Digits):])
}

// qualifiers match what tells the files of one entry apart.
var qualifiers = regexp.MustCompile(`(?i)^\.(do|undo)\b|[-_.](up|down|rollback|revert|appendix|addendum|annex)$`)

// family returns what the names of one entry's files have in common after the number.
func family(n prose.Name) string { return qualifiers.ReplaceAllString(n.Rest, "") }

// isNamedAfter reports whether a name is an entry's with another qualifier, as
// "2_fog.down" is for "2_fog.up", and "2-fog.delta-1" for "2-fog".
func isNamedAfter(n, entry prose.Name) bool {
	rest, ok := strings.CutPrefix(family(n), family(entry))
	return ok && (rest == "" || rest[0] == '.' && prose.IsLetter(prose.At(rest, 1)))
}

// A numbered is a file or folder that matches a series' path.
type numbered struct {
	path string
	prose.Name
}

// findParts finds a series' parts. A file is one only if it has an entry beside it in
// every tree, since two sides may well give similar names to different entries.
func (s *compiled) findParts(trees []fs.FS) error {
	found, isEntry := parts{}, map[string]bool{}
	for _, tree := range trees {
		groups, err := s.byNumber(tree)
		if err != nil {
			return err
		}
		for _, group := range groups {
			// The entry has the shortest name, which puts "up" before "down".
			slices.SortFunc(group, func(a, b numbered) int { return cmp.Or(len(a.Rest)-len(b.Rest), cmp.Compare(a.path, b.path)) })
			for i, n := range group {
				hasHead := slices.ContainsFunc(group[:i], func(head numbered) bool { return isNamedAfter(n.Name, head.Name) && !s.excepts(head.path) })
				if key := partKey(n.path, n.Name); hasHead || len(group) > 1 && s.excepts(n.path) {
					found[key] = true
				} else if !s.excepts(n.path) {
					isEntry[key] = true
				}
			}
		}
	}
	for key := range isEntry {
		delete(found, key)
	}
	s.parts = found
	return nil
}

// byNumber groups what matches the series' paths in a tree by folder and number.
func (s *compiled) byNumber(tree fs.FS) (map[string][]numbered, error) {
	groups, globbed := map[string][]numbered{}, map[string]bool{}
	for _, p := range s.paths {
		if globbed[p.Dir] {
			continue
		}
		globbed[p.Dir] = true
		err := doublestar.GlobWalk(tree, path.Join(p.Dir, "*"), func(file string, e fs.DirEntry) error {
			if n, ok := s.parse(file, e.IsDir()); ok && !IsTranslation(n) {
				key := path.Join(path.Dir(file), n.Prefix+n.Digits)
				groups[key] = append(groups[key], numbered{file, n})
			}
			return nil
		}, doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
	}
	return groups, nil
}
