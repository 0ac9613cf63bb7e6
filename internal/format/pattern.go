package format

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	aherr "ah/errors"
)

// A Pattern is a folder or a glob. It covers what it matches and all below that.
type Pattern struct {
	Glob string
	Base string // the folder above the first wildcard, or all of Glob if it has none
}

// Dir returns the pattern of one folder, whatever characters its name has.
func Dir(dir string) Pattern { return Pattern{dir, dir} }

// Dirs returns the patterns of the folders that are the keys of a map, in order.
func Dirs[V any](folders map[string]V) (dirs []Pattern) {
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		dirs = append(dirs, Dir(dir))
	}
	return dirs
}

// Compile returns the patterns that a setting lists.
func Compile(setting string, globs []string) ([]Pattern, error) {
	patterns := make([]Pattern, len(globs))
	for i, written := range globs {
		glob := path.Clean(written)
		if written == "" || !fs.ValidPath(glob) {
			return nil, aherr.New(aherr.BadConfig, "%s: %q is not within the repository; give a folder or glob from its root, such as docs/specs", setting, written)
		}
		if !doublestar.ValidatePattern(glob) {
			return nil, aherr.New(aherr.BadConfig, "%s: %q is not a valid glob; close its brackets and braces, or put a backslash before them", setting, written)
		}
		patterns[i] = Pattern{glob, glob}
		if wild := strings.IndexAny(glob, `*?[{\`); wild >= 0 {
			patterns[i].Base = path.Dir(glob[:wild] + "x")
		}
	}
	return patterns, nil
}

// below returns the rest of a path that is dir or is in it.
func below(dir, file string) (string, bool) {
	switch {
	case dir == file:
		return "", true
	case dir == ".":
		return file, true
	case len(file) > len(dir) && file[len(dir)] == '/' && file[:len(dir)] == dir:
		return file[len(dir)+1:], true
	}
	return "", false
}

// Finds reports whether a search by the pattern, which skips some folders, comes to a file.
func (p Pattern) Finds(file string) bool {
	return p.Glob == file || p.reaches(path.Dir(file)) && p.Covers(file)
}

// Covers reports whether the pattern matches a path or a folder above it.
func (p Pattern) Covers(file string) bool {
	if _, ok := below(p.Base, file); !ok || p.Glob == p.Base {
		return ok
	}
	for ; file != "."; file = path.Dir(file) {
		if doublestar.MatchUnvalidated(p.Glob, file) {
			return true
		}
	}
	return false
}

// reaches reports whether dir is at or below the pattern's base, with no skipped
// folder on the way that the pattern does not itself name.
func (p Pattern) reaches(dir string) bool {
	rest, ok := below(p.Base, dir)
	for name := range strings.SplitSeq(rest, "/") {
		if IsSkipped(name) && !strings.Contains("/"+p.Glob+"/", "/"+name+"/") {
			return false
		}
	}
	return ok
}

// Enter reports whether dir is at or below the base, and can hold what the pattern finds.
func (p Pattern) Enter(dir string) bool {
	if reached := p.reaches(dir); !reached || p.Glob == p.Base || strings.Contains(p.Glob, "{") {
		return reached
	}
	globs, names := strings.Split(p.Glob, "/"), strings.Split(dir, "/")
	for i := 0; i < len(globs) && i < len(names) && globs[i] != "**"; i++ {
		if !doublestar.MatchUnvalidated(globs[i], names[i]) {
			return false
		}
	}
	return true
}

// IsSkipped reports whether a folder is hidden or holds build output or packages.
func IsSkipped(name string) bool {
	return name == "target" || name == "node_modules" || len(name) > 1 && name[0] == '.'
}
