package similar

import (
	"path"
	"strings"

	"ah/specgraph"
)

// sharedLines is the share of its lines that a file keeps when it moves, as for git.
const sharedLines = 0.5

// Files finds where files have moved to, and caches the lines of those that it compares.
type Files map[*specgraph.File]map[string]bool

// MovedTo returns the added file that has most of the lines of one that is gone. Of
// several that are as close, it returns the one with the same name, and otherwise nil.
func (c Files) MovedTo(gone *specgraph.File, added []*specgraph.File) *specgraph.File {
	var closest, namesakes []*specgraph.File
	top := sharedLines
	for _, f := range added {
		score := Score(c.lines(gone), c.lines(f), top)
		if score < top {
			continue
		}
		if score > top {
			top, closest, namesakes = score, nil, nil
		}
		closest = append(closest, f)
		if path.Base(f.Path) == path.Base(gone.Path) {
			namesakes = append(namesakes, f)
		}
	}
	switch {
	case len(closest) == 1:
		return closest[0]
	case len(namesakes) == 1:
		return namesakes[0]
	}
	return nil
}

func (c Files) lines(f *specgraph.File) map[string]bool {
	if c[f] == nil {
		c[f] = map[string]bool{}
		for line := range strings.Lines(f.Doc().Text) {
			if line = strings.TrimSpace(line); line != "" {
				c[f][line] = true
			}
		}
	}
	return c[f]
}
