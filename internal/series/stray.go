package series

import (
	"path"
	"slices"
	"strings"

	"ah/specgraph"
)

// StandIn is for a file that a series does not read, though it may go on there: in a new
// file or topic folder, say, or with another extension. It returns a path at which the
// file would be read as the entry like is, or "" if it is too unlike that or too far away.
func StandIn(like specgraph.Ref, file string) string {
	ext := path.Ext(like.File.Path)
	member, ok := like.Node().Type.Namer.(Member)
	switch {
	case !ok || path.Ext(file) != ext && (like.Index != 0 || !isMarkup(file) || !isMarkup(like.File.Path)):
		return ""
	case like.Index != 0:
		if member.Series(like).Scope == Repository && isNear(path.Dir(like.File.Path), file) {
			return like.File.Path
		}
		return ""
	}
	dir, digits := path.Dir(like.ID()), member.Digits(like)
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if slices.Contains([]string{"readme", "index"}, strings.ToLower(name)) {
		name = path.Base(path.Dir(file))
	}
	if own := firstDigits(name); own == "" || own != Pad(digits, firstNumber(own)) || !isNear(dir, file) {
		return ""
	}
	if like.ID() == path.Dir(like.File.Path) {
		return path.Join(dir, name, "README"+ext)
	}
	return path.Join(dir, name+ext)
}

func isMarkup(file string) bool {
	return specgraph.IsPage(file) || slices.Contains([]string{".rst", ".adoc", ".asciidoc"}, path.Ext(file))
}

// isNear reports whether a file lies in a folder, below it, or in one beside it.
// The folders at the root are too many to be related.
func isNear(dir, file string) bool {
	return path.Dir(file) == dir || strings.HasPrefix(file, dir+"/") || path.Dir(dir) != "." && path.Dir(path.Dir(file)) == path.Dir(dir)
}

func firstDigits(name string) string {
	name = strings.TrimLeftFunc(name, func(r rune) bool { return r < '0' || r > '9' })
	return name[:len(name)-len(strings.TrimLeft(name, "0123456789"))]
}

func firstNumber(text string) int {
	for n := range NumbersIn(text) {
		return n
	}
	return 0
}

// GoingOn returns the entries in a sequence of some files, each read at its [StandIn],
// whose numbers are above highest. There are none if those files start again at 1.
func GoingOn(sequence string, highest int, files ...*specgraph.File) (entries []specgraph.Ref) {
	for _, f := range files {
		for _, e := range f.Doc().Entries {
			switch {
			case e.Sequence != sequence:
			case e.Number <= 1:
				return nil
			case e.Number > highest:
				entries = append(entries, specgraph.Ref{File: f, Index: e.Node})
			}
		}
	}
	return entries
}
