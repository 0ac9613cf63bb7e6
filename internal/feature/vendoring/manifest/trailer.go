package manifest

import "strings"

const (
	nameTrailer     = "Ah-Vendor-Name: "
	upstreamTrailer = "Ah-Vendor-Upstream: "
)

// Trailers returns the lines that mark a commit as holding c with no local edit.
// The first names the copy.
func (c Copy) Trailers() []string {
	return []string{nameTrailer + c.Name, upstreamTrailer + c.Commit}
}

// Names returns the copies that a commit's message marks as pristine. A trailer
// counts on any line, because a squash moves it and indents it.
func Names(message string) []string {
	var names []string
	for line := range strings.Lines(message) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), nameTrailer); ok {
			names = append(names, name)
		}
	}
	return names
}
