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
func (s *compiled) findParts(trees []fs.FS) (err error) {
	// Most series have no parts, which the names that may share a number show on their own.
	if s.parts, err = s.partsAmong(trees, mayShareNumber); len(s.parts) > 0 {
		s.parts, err = s.partsAmong(trees, slices.Clone)
	}
	return err
}

// mayShareNumber keeps the names that start as another does, up to the end of their first number.
func mayShareNumber(all []listed) []listed {
	start := func(l listed) string {
		digits := len(l.path) - len(l.Name()) + max(0, strings.IndexFunc(l.Name(), func(r rune) bool { return r >= '0' && r <= '9' }))
		return l.path[:prose.Skip(l.path, digits, prose.IsDigit)]
	}
	count := make(map[string]int, len(all))
	for _, l := range all {
		count[start(l)]++
	}
	return slices.DeleteFunc(all, func(l listed) bool { return count[start(l)] == 1 })
}

type listed struct {
	path string
	fs.DirEntry
}

// partsAmong looks only at the names of each tree that choose returns.
func (s *compiled) partsAmong(trees []fs.FS, choose func([]listed) []listed) (parts, error) {
	found, isEntry := parts{}, map[string]bool{}
	for _, tree := range trees {
		groups, err := s.byNumber(tree, choose)
		if err != nil {
			return nil, err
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
	return found, nil
}

// byNumber groups what matches the series' paths in a tree by folder and number.
func (s *compiled) byNumber(tree fs.FS, choose func([]listed) []listed) (map[string][]numbered, error) {
	var all []listed
	globbed := map[string]bool{}
	for _, p := range s.paths {
		if globbed[p.Dir] {
			continue
		}
		globbed[p.Dir] = true
		err := doublestar.GlobWalk(tree, path.Join(p.Dir, "*"), func(file string, e fs.DirEntry) error {
			all = append(all, listed{file, e})
			return nil
		}, doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
	}
	groups := map[string][]numbered{}
	for _, l := range choose(all) {
		if n, ok := s.parse(l.path, l.IsDir()); ok && !IsTranslation(n) {
			key := path.Join(path.Dir(l.path), n.Prefix+n.Digits)
			groups[key] = append(groups[key], numbered{l.path, n})
		}
	}
	return groups, nil
}
