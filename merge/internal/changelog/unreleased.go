package changelog

import (
	"slices"

	"ah/specgraph"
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
	conflicted := slices.ContainsFunc(result.Problems, func(p specgraph.Problem) bool { return p.Rule == specgraph.ConflictMarkers })
	if len(slid) == 0 || conflicted {
		return Repair{}, false
	}
	_, b.late = partition(b.late, slid)
	mended := result.cut(slid, func(g *group) bool {
		return g.key == "" || slices.ContainsFunc(groupsOf(b.shipped...), func(h *group) bool { return h.key == g.key && len(h.bullets) == 0 })
	})
	first := slid[0]
	from := releases[slices.IndexFunc(releases, func(s *section) bool { return slices.Contains(s.groups, first.group) })]
	return Repair{
		Edits: editsBetween(t.Result, b.put(mended)),
		From:  from.title, To: "Unreleased", At: result.Lines[first.start].Content,
	}, true
}

// Bullets are what one side added under `## Unreleased` while the other released it.
type Bullets struct {
	level   int // of the headings of releases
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
	return b.source.cut(b.late, func(g *group) bool {
		return slices.ContainsFunc(groupsOf(b.base.unreleased()), func(h *group) bool { return h.key == g.key })
	}), b
}

// Put adds the bullets under `## Unreleased` in text, each in its group, and makes
// any heading that is missing. It reports false if they are all there already.
func (b *Bullets) Put(text string) (Repair, bool) {
	edits := editsBetween(text, b.put(text))
	if len(edits) == 0 {
		return Repair{}, false
	}
	return Repair{Edits: edits, From: b.shipped[0].title, To: "Unreleased", At: edits[0].Span}, true
}

func (b *Bullets) parse(text string) *file { return parse(markdown.Parse(text), b.level) }

func findLate(base, releaser, other string) (*Bullets, bool) {
	md := markdown.Parse(other)
	i := slices.IndexFunc(md.Headings, func(h markdown.Heading) bool { return isUnreleased(h.Title.In(other)) })
	if i < 0 {
		return nil, false
	}
	b := &Bullets{level: md.Headings[i].Level}
	b.base, b.source = b.parse(base), parse(md, b.level)
	b.shipped = b.parse(releaser).releasesSince(b.base)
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
