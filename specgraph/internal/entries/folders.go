package entries

import (
	"io/fs"
	"path"

	"github.com/bmatcuk/doublestar/v4"
)

// FileCounts count the trees that have a file, by its folder's key and its name.
type FileCounts map[string]map[string]int

// Add counts the regular files directly in the folders that a glob matches. name
// gives a file's key and name, or false to leave it out.
func (c FileCounts) Add(trees []fs.FS, folders string, name func(file string) (key, name string, ok bool)) error {
	count := func(file string, e fs.DirEntry) error {
		if key, name, ok := name(file); ok && e.Type().IsRegular() {
			if c[key] == nil {
				c[key] = map[string]int{}
			}
			c[key][name]++
		}
		return nil
	}
	for _, tree := range trees {
		if err := doublestar.GlobWalk(tree, path.Join(folders, "*"), count, doublestar.WithNoFollow()); err != nil {
			return err
		}
	}
	return nil
}
