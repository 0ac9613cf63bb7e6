package trail

import (
	"strings"

	"ah/internal/infra/git"
	"ah/internal/trailer"
	"ah/rename"
)

// trailerKinds maps each trailer key, in lower case, to its kind.
var trailerKinds = map[string]Kind{
	"ah-approved-by": Landing,
	"ah-rename":      Rename,
	"ah-replayed":    Replay,
	"ah-renumbered":  Renumber,
	"ah-resolved-by": Resolution,
	"ah-checked-by":  Verification,
}

// readTrailers returns each distinct trailer of a commit.
func readTrailers(commit git.Commit) []Entry {
	var entries []Entry
	seen := map[string]bool{}
	for _, t := range trailer.All(commit.Message) {
		line := t.Key + ": " + t.Value
		kind, ok := trailerKinds[strings.ToLower(t.Key)]
		if !ok || seen[line] {
			continue
		}
		e := entryOf(commit, kind)
		e.Detail = t.Value
		if kind == Rename || kind == Replay || kind == Renumber {
			// These three trailers all have the form OLD -> NEW.
			if hints := rename.Trailers("Ah-Rename:" + t.Value); len(hints) == 1 {
				e.From, e.To, e.Detail = hints[0].From, hints[0].To, ""
				e.IDs = []string{e.From, e.To}
			} else {
				e.Kind, e.Detail = Damaged, "the trailer is not of the form OLD -> NEW: "+line
			}
		}
		seen[line], entries = true, append(entries, e)
	}
	return entries
}
