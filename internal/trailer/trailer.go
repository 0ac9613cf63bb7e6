// Package trailer reads the trailers that ah records in commit messages.
//
// Git looks for trailers only in a message's last paragraph. Here they count on any
// line, since a squash moves them, and indents, bullets or quotes them.
package trailer

import (
	"regexp"
	"slices"
	"strings"
)

// A Trailer is a line such as "Ah-Rename: old -> new".
type Trailer struct {
	Key, Value string
	// Nested says that it is indented, bulleted or quoted, and so was another commit's.
	Nested bool
}

var pattern = regexp.MustCompile(`(?im)^([ \t*+>-]*)(Ah-[a-z-]+):(.*)$`)

// All returns the trailers of a message, in order.
func All(message string) (trailers []Trailer) {
	for line := range strings.Lines(message) {
		// A check reads hundreds of messages, and the pattern is slow to reject a line.
		if rest := strings.TrimLeft(line, " \t*+>-"); len(rest) < 3 || !strings.EqualFold(rest[:3], "Ah-") {
			continue
		}
		if parts := pattern.FindStringSubmatch(line); parts != nil {
			trailers = append(trailers, Trailer{Key: parts[2], Value: strings.TrimSpace(parts[3]), Nested: parts[1] != ""})
		}
	}
	return trailers
}

// Is reports whether the trailer has a key, which may be given with its colon and space.
// As in git, case does not matter.
func (t Trailer) Is(key string) bool { return strings.EqualFold(t.Key, strings.TrimRight(key, ": ")) }

// Values returns the value of each trailer that has a key.
func Values(message, key string) (values []string) {
	for _, t := range All(message) {
		if t.Is(key) {
			values = append(values, t.Value)
		}
	}
	return values
}

// OwnValues is [Values] without the nested trailers. It is for those that say what kind
// of commit this is, which does not hold for a squash that contains it.
func OwnValues(message, key string) (values []string) {
	for _, t := range All(message) {
		if t.Is(key) && !t.Nested {
			values = append(values, t.Value)
		}
	}
	return values
}

// HasOwn reports whether a message has a trailer that is not nested.
func HasOwn(message string) bool {
	return slices.ContainsFunc(All(message), func(t Trailer) bool { return !t.Nested })
}
