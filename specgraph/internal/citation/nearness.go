package citation

import (
	"path"
	"strings"

	"ah/specgraph"
)

// Nearness ranks the entries that have one number: the citing entry or file itself,
// one in the folder written before the citation, one beside the citing file, and
// then by the folders that they share with it. The highest is nearest.
func Nearness(from string, entry specgraph.Ref, before string) int {
	const far = 1 << 16 // more than the folders of any path
	place := entry.File.Path
	if entry.Index == 0 {
		place = entry.ID()
	}
	dir, _ := path.Split(place)
	own, _ := path.Split(from)
	switch {
	case from == entry.File.Path || strings.HasPrefix(from, place+"/"):
		return far + 2
	case dir != "" && strings.HasSuffix(before, dir):
		return far + 1
	case dir == own:
		return far
	}
	return sharedFolders(dir, own)
}

// sharedFolders counts the folders at the start of two paths that are the same.
func sharedFolders(a, b string) (shared int) {
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}
