package detect

import (
	"path"
	"regexp"
	"strings"

	"ah/internal/series"
	"ah/specgraph/internal/prose"
)

// A name is that of a numbered file or folder.
type name struct {
	prose.Name        // without the extension
	ext        string // "/" for a folder
}

// maxPrefix is the length of the longest prefix, such as "architecture-decision-".
const maxPrefix = 24

// secondNumber matches what follows the first number of "2-3-story" or "3_0_0".
var secondNumber = regexp.MustCompile(`^[-_ ]\d{1,2}($|[-_ .])`)

// parseName reads a name whose first number may be an id.
func parseName(base string, isDir bool) (name, bool) {
	n := name{ext: "/"}
	if !isDir {
		n.ext = path.Ext(base)
		base = stem(base)
		if strings.HasSuffix(base, ".up") { // its ".down" twin is no entry
			base, n.ext = stem(base), ".up"+n.ext
		}
	}
	start := prose.Skip(base, 0, func(c byte) bool { return prose.IsLetter(c) || strings.IndexByte("-_ ", c) >= 0 })
	end := prose.Skip(base, start, prose.IsDigit)
	n.Name = prose.Name{Prefix: base[:start], Digits: base[start:end], Rest: base[end:]}
	switch {
	case start == end || start > maxPrefix || !prose.EndsNumber(base, end):
	case n.Rest != "" && strings.IndexByte("-_ .", n.Rest[0]) < 0:
	case n.Number() <= 0 || n.IsDate():
	case n.isProse() && n.Prefix == n.word() && n.Prefix != "" && len(n.Digits) == 1: // one word, as "mp3" is
	case len(n.Digits) < 3 && secondNumber.MatchString(n.Rest):
	case n.isProse():
		return n, true
	default:
		return n, codeExtensions.has(path.Ext(n.ext)) && !strings.HasSuffix(n.Rest, ".down")
	}
	return name{}, false
}

func (n name) isFolder() bool { return n.ext == "/" }

// isProse reports whether the name is that of a document, or of a folder that may hold one.
func (n name) isProse() bool { return n.isFolder() || proseExtensions.has(n.ext) }

// base returns the name as it is in its folder.
func (n name) base() string { return n.String() + strings.TrimSuffix(n.ext, "/") }

// word returns the prefix without the separator that ends it.
func (n name) word() string { return strings.Trim(n.Prefix, "-_ ") }

func (n name) slug() string { return strings.ToLower(strings.TrimLeft(n.Rest, "-_ .")) }

// isPadded reports whether the number has more digits than an ordering prefix needs.
func (n name) isPadded() bool { return len(n.Digits) > 2 }

// pattern returns the glob for the names in dir that have the shape of this one.
func (n name) pattern(dir string) string {
	rest := ""
	if n.Rest != "" {
		rest = n.Rest[:1] + "*"
	}
	return path.Join(series.Quote(dir), n.Prefix+"{n}"+rest) + n.ext
}

// accompanies reports whether n, which has the number of entry, is a part or a
// translation of it and not a rival.
func (n name) accompanies(entry name) bool {
	own, other := n.slug(), entry.slug()
	switch {
	case n.isFolder() && !entry.isFolder() && (own == "" || own == other):
		return true
	case own == other:
		return false
	}
	if rest, ok := strings.CutPrefix(own, other); ok && other != "" && rest != "" && !prose.IsAlnum(rest[0]) {
		return true
	}
	w := words(own)
	return len(w) > 0 && (companionWords.has(w[0]) || companionWords.has(w[len(w)-1]))
}
