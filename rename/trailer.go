package rename

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ah/internal/trailer"
	"ah/specgraph"
)

const trailerKey, renumberedKey = "Ah-Rename:", "Ah-Renumbered:"

// Trailer returns the commit trailer that records the rename.
func (h Hint) Trailer() string { return trailerKey + " " + h.String() }

// Renumbered returns the commit trailer that records a repair's change of number.
func (h Hint) Renumbered() string { return renumberedKey + " " + h.String() }

// String returns "old -> new" on one line. An id that would not read back as it
// stands is quoted as in Go.
func (h Hint) String() string { return quote(h.From) + " -> " + quote(h.To) }

func quote(id string) string {
	if strings.Contains(id, "->") || strings.HasPrefix(id, `"`) || id != strings.TrimSpace(id) ||
		strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(id)
	}
	return id
}

// Trailers returns the renames that a commit message records. They count on any
// line, since a squash moves them and indents or bullets them.
func Trailers(message string) []Hint { return trailers(message, trailerKey) }

// Renumberings returns the ids that a commit message says were given other numbers,
// by a repair or by a rename.
func Renumberings(message string) []Hint {
	return append(trailers(message, renumberedKey), Trailers(message)...)
}

func trailers(message, key string) []Hint {
	var hints []Hint
	for _, value := range trailer.Values(message, key) {
		from, rest := cutID(value)
		if to, _ := cutID(rest); from != "" && to != "" {
			hints = append(hints, Hint{from, to, ByTrailer})
		}
	}
	return hints
}

// cutID returns the id at the start of text, and what follows its arrow.
func cutID(text string) (id, rest string) {
	text = strings.TrimSpace(text)
	if quoted, err := strconv.QuotedPrefix(text); err == nil && quoted[0] == '"' {
		id, _ = strconv.Unquote(quoted)
		_, rest, _ = strings.Cut(text[len(quoted):], "->")
		return id, rest
	}
	id, rest, _ = strings.Cut(text, "->")
	return strings.TrimSpace(id), rest
}

// A Chain collapses the renames of a series of commits into those from before
// the first to after the last. The zero Chain is empty.
type Chain struct {
	origin map[string]string // by the id that a node has now
}

// Origin returns the id that a node had before the first commit.
func (c *Chain) Origin(id string) string { return mapID(c.origin, id) }

// mapID replaces the longest start of an id that names has, such as its file's id.
func mapID(names map[string]string, id string) string {
	for cut := range specgraph.Cuts(id) {
		if name, ok := names[id[:cut]]; ok {
			return name + id[cut:]
		}
	}
	return id
}

// Add appends one commit's renames. They happen at once, so that a swap works,
// but an id that was not defined before the commit is a step on the way: a
// squash lists a whole chain, in either order. Renaming a new node that took
// over a name which an earlier commit had freed adds nothing.
func (c *Chain) Add(hints []Hint, definedBefore func(id string) bool) {
	next, current := map[string]string{}, map[string]string{}
	for _, h := range hints {
		next[h.From] = h.To
	}
	known := slices.Sorted(maps.Keys(c.origin))
	for _, now := range known {
		current[c.origin[now]] = now
	}
	ends, origin, taken := map[string]string{}, map[string]string{}, map[string]bool{}
	for _, h := range hints {
		was := c.Origin(h.From)
		if now := mapID(current, was); !definedBefore(h.From) || now != h.From && definedBefore(now) {
			continue
		}
		to := h.To
		for steps := 0; next[to] != "" && steps < len(hints) && !definedBefore(to); steps++ {
			to = next[to]
		}
		ends[h.From], origin[to], taken[was] = to, was, true
	}
	for _, id := range known {
		if now := mapID(ends, id); origin[now] == "" && !taken[c.origin[id]] {
			origin[now] = c.origin[id]
		}
	}
	c.origin = origin
}

// Hints returns the collapsed renames, sorted by the new id.
func (c *Chain) Hints() []Hint {
	var hints []Hint
	for _, now := range slices.Sorted(maps.Keys(c.origin)) {
		if was := c.origin[now]; was != now {
			hints = append(hints, Hint{was, now, ByTrailer})
		}
	}
	return hints
}
