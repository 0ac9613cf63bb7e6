package series

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A PathPattern matches the files or the folders that are entries.
type PathPattern struct {
	// Dir is the glob for the folders that hold them.
	Dir string
	// Before and After are the globs for what stands around the number in a name.
	Before, After string
	IsFolder      bool
}

// ParsePath reads a glob that has {n} in its last element, and ends in a slash if
// it matches folders.
func ParsePath(text string) (PathPattern, error) {
	before, after, err := cutNumber(text)
	if err != nil {
		return PathPattern{}, err
	}
	dir, before := path.Split(before)
	p := PathPattern{Dir: path.Clean(dir), Before: before}
	p.After, p.IsFolder = strings.CutSuffix(after, "/")
	switch {
	case strings.Contains(p.After, "/"):
		err = errors.New("{n} is not in its last element")
	case !fs.ValidPath(p.Dir):
		err = errors.New("it is not within the repository")
	case !doublestar.ValidatePattern(p.Dir) || !doublestar.ValidatePattern(p.Before) || !doublestar.ValidatePattern(p.After):
		err = errors.New("it is not a valid glob")
	}
	return p, err
}

// Covers reports whether entries may lie directly in a folder.
func (p PathPattern) Covers(dir string) bool {
	if dir == "." {
		return p.Dir == "." || p.Dir == "**"
	}
	return doublestar.MatchUnvalidated(p.Dir, dir)
}

// Match returns where the number is in the name of a file or folder.
func (p PathPattern) Match(name string) (start, end int, ok bool) {
	for start = 0; start < len(name); start = end + 1 {
		end, ok = DigitsAt(name, start)
		if ok && doublestar.MatchUnvalidated(p.Before, name[:start]) && doublestar.MatchUnvalidated(p.After, name[end:]) {
			return start, end, true
		}
	}
	return 0, 0, false
}

var globCharacters = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// Quote returns the glob that matches one path.
func Quote(file string) string { return globCharacters.Replace(file) }
