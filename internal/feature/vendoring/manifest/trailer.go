package manifest

import "ah/internal/trailer"

const (
	nameTrailer     = "Ah-Vendor-Name: "
	upstreamTrailer = "Ah-Vendor-Upstream: "
)

// Trailers returns the lines that mark a commit as holding c with no local edit.
// The first names the copy.
func (c Copy) Trailers() []string {
	return []string{nameTrailer + c.Name, upstreamTrailer + c.Commit}
}

// Names returns the copies that a commit's message marks as pristine.
func Names(message string) []string { return trailer.Values(message, nameTrailer) }
