package changelog

import (
	"slices"

	"ah/specgraph/markdown"
)

// Unreleased moves bullets back under `## Unreleased` that one side wrote there,
// and that the result has in a release that the other side cut meanwhile. It is
// the same with the sides swapped, and leaves a result with conflict markers alone.
func Unreleased(t Texts) (Repair, bool) {
	b, ok := findLate(t.Base, t.Target, t.Incoming)
	if !ok {
		if b, ok = findLate(t.Base, t.Incoming, t.Target); !ok {
			return Repair{}, false
		}
	}
	result := b.parse(t.Result)
	releases := result.releasesSince(b.base)
	_, slid := partition(without(bulletsOf(releases...), bulletsOf(b.shipped...)), b.late)
	if len(slid) == 0 || result.isConflicted() {
		return Repair{}, false
	}
	_, b.late = partition(b.late, slid)
	rest := result.cut(slid, func(g *group) bool {
		return g.key == "" || slices.ContainsFunc(groupsOf(b.shipped...), func(h *group) bool { return h.key == g.key && len(h.bullets) == 0 })
	})
	repaired := b.put(rest)
	if !b.losesNothing(result, slid, repaired) {
		return Repair{}, false
	}
	first := slid[0]
	from := releases[slices.IndexFunc(releases, func(s *section) bool { return slices.Contains(s.groups, first.group) })]
	return Repair{
		Edits: editsBetween(t.Result, repaired),
		From:  from.title, To: b.title(), At: result.Lines[first.start].Content,
	}, true
}

// Bullets are what one side added under `## Unreleased` while the other released it.
type Bullets struct {
	style
	base    *file
	source  *file      // the side that wrote them
	shipped []*section // the other side's new releases
	late    []bullet
}

// Lift is for a text merge that conflicts. It returns other without the bullets
// that came too late for releaser's new release, and those bullets, which the
// caller must [Bullets.Put] into the merged text. If there are none, as when the
// sides are the other way round, it returns other as it is, and nil.
func Lift(base, releaser, other string) (string, *Bullets) {
	b, ok := findLate(base, releaser, other)
	if !ok {
		return other, nil
	}
	rest := b.source.cut(b.late, func(g *group) bool {
		return slices.ContainsFunc(groupsOf(b.base.unreleased()), func(h *group) bool { return h.key == g.key })
	})
	if !b.losesNothing(b.source, b.late, b.put(rest)) {
		return other, nil
	}
	return rest, b
}

// losesNothing reports whether a text in which some bullets were moved still has all of
// the original's lines, apart from headings and the bullets that are now unreleased.
func (b *Bullets) losesNothing(original *file, moved []bullet, text string) bool {
	_, arrived := partition(moved, bulletsOf(b.parse(text).unreleased()))
	mayGo := original.linesOf(arrived)
	for _, g := range groupsOf(original.sections...) {
		mark(mayGo, g.start, g.body)
	}
	return original.survivesIn(text, mayGo)
}

// Put adds the bullets under `## Unreleased` in text, each in its group, and makes
// any heading that is missing. It reports false if they are all there already.
func (b *Bullets) Put(text string) (Repair, bool) {
	edits := editsBetween(text, b.put(text))
	if len(edits) == 0 {
		return Repair{}, false
	}
	return Repair{Edits: edits, From: b.shipped[0].title, To: b.title(), At: edits[0].Span}, true
}

func (b *Bullets) parse(text string) *file { return parse(markdown.Parse(text), b.style) }

// title returns what to call the section that the bullets go back to.
func (b *Bullets) title() string {
	if b.unreleased == "" || versionPattern().MatchString(b.unreleased) {
		return "Unreleased"
	}
	return b.unreleased
}

func findLate(base, releaser, other string) (*Bullets, bool) {
	md := markdown.Parse(other)
	old, released := markdown.Parse(base), markdown.Parse(releaser)
	b := &Bullets{style: styleOf(md, released)}
	if parse(md, b.style).unreleased() == nil {
		b.unreleased = releasedTitle(parse(old, b.style), parse(released, b.style))
	}
	b.base, b.source = parse(old, b.style), parse(md, b.style)
	b.shipped = parse(released, b.style).releasesSince(b.base)
	if len(b.shipped) == 0 || len(b.source.releasesSince(b.base)) > 0 {
		return nil, false
	}
	before, now := bulletsOf(b.base.unreleased()), bulletsOf(b.source.unreleased())
	added := withoutRewordings(without(now, before), without(before, now))
	b.late = without(added, without(bulletsOf(b.shipped...), before))
	return b, len(b.late) > 0
}

// withoutRewordings drops, for each removed bullet, the added one that is most
// like it, if they share half their words. That bullet tells of a change that did
// ship, so it belongs in the release.
func withoutRewordings(added, removed []bullet) []bullet {
	for _, old := range removed {
		words := map[string]bool{}
		for _, word := range wordsOf(old.key) {
			words[word] = true
		}
		best, most := -1, 0
		for i, b := range added {
			own := slices.Compact(slices.Sorted(slices.Values(wordsOf(b.key))))
			shorter := min(len(own), len(words))
			shared := len(slices.DeleteFunc(own, func(word string) bool { return !words[word] }))
			if shared > most && 2*shared >= shorter {
				best, most = i, shared
			}
		}
		if best >= 0 {
			added = slices.Delete(added, best, best+1)
		}
	}
	return added
}
