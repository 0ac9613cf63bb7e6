// Package layout decides which files of a tree are specs, and which format's
// reader takes each. A [Layout] is the one [specgraph.Reader].
package layout

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"ah/specgraph/internal/entries"

	"ah/internal/format"
	"ah/specgraph/internal/citation"
)

// A Class says how a file is treated.
type Class uint8

// The classes.
const (
	// Guest is any other file. It is loaded only if it changed, or for a rename.
	Guest Class = iota
	// Spec is always loaded and linted.
	Spec
	// Ignored is excluded or archived, and is never linted or rewritten.
	Ignored
)

// A Layout is where the specs of some trees are. It is immutable, and safe for
// concurrent use. Its paths are slash-separated, from the root, which is ".".
type Layout struct {
	formats formats
	above   map[string]bool // the folders that lead to a format's folders
	extras  []string
	series  entries.Set
	// specFolders are the folders that hold specs.
	specFolders citation.Folders
	prose       bool
	links       bool // approval digests take Markdown links for links
	// attributes are those of each tree that has any.
	attributes  []citation.Attributes
	fingerprint func() string
}

// formats answers for all the formats together. It is the [format.Layout].
type formats struct {
	all, on []format.Format // on leaves out those that are turned off
	exclude []format.Pattern
}

func (s *formats) Is(trait format.Trait, file string) bool {
	asked := s.on
	if trait == format.Reserved || trait == format.OwnFolder {
		asked = s.all
	}
	return trait == format.Ignored && slices.ContainsFunc(s.exclude, func(p format.Pattern) bool { return p.Covers(file) }) ||
		slices.ContainsFunc(asked, func(f format.Format) bool { return f.Is(trait, file) })
}

func (s *formats) Declares(file, text string) bool {
	return slices.ContainsFunc(s.on, func(f format.Format) bool { return f.Declares(file, text) })
}

// finish ends the making of l, once its folders are known.
func (l *Layout) finish() *Layout {
	l.above, l.specFolders = map[string]bool{}, citation.Folders{}
	for _, f := range l.formats.on {
		for _, folder := range f.Folders() {
			l.prose = l.prose || f.Policy.Prose
			l.links = l.links || f.Policy.Prose && !f.Policy.SeparateReview && !f.Is(format.Shared, folder.Base)
			l.specFolders.Add(folder.Base)
			for dir := folder.Base; dir != "." && !l.above[dir]; dir = path.Dir(dir) {
				l.above[dir] = true
			}
		}
	}
	l.extras = slices.DeleteFunc(l.extras, func(file string) bool { return l.Class(file) != Spec || l.Enter(path.Dir(file)) })
	slices.Sort(l.extras)
	l.extras = slices.Compact(l.extras)
	l.fingerprint = sync.OnceValue(l.hash)
	return l
}

// Enter reports whether a folder might hold a Spec file, other than the [Layout.Extras].
func (l *Layout) Enter(dir string) bool {
	if dir == "." || dir == "" {
		return true
	}
	return !l.ignores(dir) && (l.above[dir] || slices.ContainsFunc(l.formats.on, func(f format.Format) bool { return f.Enter(dir) }))
}

// Folders returns, sorted, the folders below the root in which specs are kept. It
// leaves out those that the settings give as globs.
func (l *Layout) Folders() (dirs []string) {
	for _, f := range l.formats.on {
		for _, folder := range f.Folders() {
			if folder.Glob == folder.Base && folder.Base != "." {
				dirs = append(dirs, folder.Base)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(dirs)))
}

// Class says how the file at a path is treated.
func (l *Layout) Class(file string) Class {
	switch {
	case l.ignores(file):
		return Ignored
	case slices.ContainsFunc(l.formats.on, func(f format.Format) bool { return f.Claim(&l.formats, file) != format.None }):
		return Spec
	}
	return Guest
}

// Extras lists the Spec files that some tree has outside the folders that
// [Layout.Enter] accepts, such as changelogs. The caller must not change it.
func (l *Layout) Extras() []string { return l.extras }

// ignores reports whether a file is never read. That includes all that ah stores. An approval,
// for one, lists ids as they were; read as citations, they would be rewritten, and would change
// the very digest that it holds.
func (l *Layout) ignores(file string) bool {
	return strings.HasPrefix(file, ".ah/") || strings.Contains(file, "/.ah/") || l.formats.Is(format.Ignored, file)
}

// Loose reports whether a format is present that any file may cite in prose.
func (l *Layout) Loose() bool { return l.prose }

// Fingerprint identifies all that [Layout.Read] depends on besides its arguments
// and the version of this program.
func (l *Layout) Fingerprint() string { return l.fingerprint() }

func (l *Layout) hash() string {
	all := fmt.Appendf(nil, "%#v %#v", l.formats.exclude, l.attributes)
	for _, f := range l.formats.on {
		all = fmt.Appendf(all, " %q %#v", f.Name, f.State())
	}
	return fmt.Sprintf("%x", sha256.Sum256(all))[:32]
}

// Describe says where specs were looked for, in words that can follow "in".
func (l *Layout) Describe() string {
	var places, absent []string
	for _, f := range l.formats.on {
		for _, folder := range f.Folders() {
			if f.Policy.Prose {
				places = slices.DeleteFunc(places, folder.Covers)
			} else if folder.Glob == "." {
				return "the whole tree"
			}
			places = append(places, folder.Glob)
		}
		if f.Policy.Prose && f.Name != "" && !l.prose {
			absent = append(absent, f.Name)
		}
	}
	if len(absent) > 0 {
		places = append(places, "the usual folders of "+list(absent))
	}
	return list(places)
}

func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
