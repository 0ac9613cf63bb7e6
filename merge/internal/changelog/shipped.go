package changelog

import (
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// Shipped is for a merge whose fork point is lost. It returns the first bullet that
// after adds to the newest release of before, and that release's title. Such a
// bullet either slid there in a rebase or is a deliberate correction.
func Shipped(before, after string) (at specgraph.Span, release string, ok bool) {
	md := markdown.Parse(before)
	s := styleOf(md)
	was, now := parse(md, s), parse(markdown.Parse(after), s)
	i := slices.IndexFunc(was.sections, func(s *section) bool {
		return !strings.HasPrefix(s.title, "#") && strings.ContainsAny(s.version(), "0123456789")
	})
	if i < 0 {
		return at, "", false
	}
	j := slices.IndexFunc(now.sections, func(s *section) bool { return s.version() == was.sections[i].version() })
	if j < 0 {
		return at, "", false
	}
	old, bullets := bulletsOf(was.sections[i]), bulletsOf(now.sections[j])
	added := withoutRewordings(without(bullets, bulletsOf(was.sections...)), without(old, bullets))
	if len(added) == 0 {
		return at, "", false
	}
	return now.Lines[added[0].start].Content, now.sections[j].title, true
}
