package combine

import (
	"cmp"
	"slices"

	"ah/merge/internal/lines"
	"ah/specgraph"
)

// name is equal for two groups that cannot both stay.
func (g group) name() string {
	switch b := g.head(); {
	case b.trio.token != "":
		return b.trio.token
	case b.tag.number != "":
		return "\x02" + b.tag.key()
	case b.label != "":
		return "\x01" + b.label
	default:
		return b.content()
	}
}

// union keeps the groups of both sides, each side's in its own order. Two that
// have one name become one.
func (p *pairer) union(o, t []group) []piece {
	var names [2][]string
	for n, groups := range [2][]group{o, t} {
		for _, g := range groups {
			names[n] = append(names[n], g.name())
		}
	}
	partners := lines.Match(names[0], names[1])
	twins, taken := twinsOf(names, partners)
	var merged, onlyTheirs []group
	i, j := 0, 0
	for end, partner := range append(partners, len(t)) {
		if partner < 0 {
			continue
		}
		for onlyTheirs = nil; j < partner; j++ {
			if !taken[j] {
				onlyTheirs = append(onlyTheirs, t[j])
			}
		}
		merged = append(merged, interleave(o[i:end], onlyTheirs)...)
		i = min(end+1, len(o))
		merged = append(merged, o[end:i]...)
	}
	var pieces []piece
	for _, g := range merged {
		twin := -1
		if g[0].side == ours {
			twin, twins = twins[0], twins[1:]
		}
		if twin < 0 {
			pieces = append(pieces, piecesOf(g)...)
		} else {
			pieces = append(pieces, p.joinTwins(g, t[twin])...)
		}
	}
	return pieces
}

// twinsOf extends partners to the names that the sides have in different orders.
func twinsOf(names [2][]string, partners []int) (twins []int, taken []bool) {
	twins, taken = slices.Clone(partners), make([]bool, len(names[1]))
	for _, j := range partners {
		if j >= 0 {
			taken[j] = true
		}
	}
	free := map[string][]int{}
	for j, name := range names[1] {
		if !taken[j] {
			free[name] = append(free[name], j)
		}
	}
	for i, name := range names[0] {
		if js := free[name]; twins[i] < 0 && len(js) > 0 {
			twins[i], taken[js[0]], free[name] = js[0], true, js[1:]
		}
	}
	return twins, taken
}

func (p *pairer) joinTwins(o, t group) []piece {
	i, j := slices.Index(o, o.head()), slices.Index(t, t.head())
	if shareOnlyTag(o, t) {
		return []piece{{sides: [3][]*block{nil, o, t}, reason: takenTwice(o[i])}}
	}
	if o[i].kind != t[j].kind || o[i].contested != nil || t[j].contested != nil || o[i].names && !alike(o[i+1:], t[j+1:]) {
		return p.clash([3][]*block{nil, o, t})
	}
	body := p.join(o[i+1:], t[j+1:], o[i], &block{kind: edge})
	return slices.Concat(piecesOf(o[:i]), p.once(o[i:i+1], t[j:j+1]), body)
}

// interleave puts ours first, except that numbers keep the file's direction.
func interleave(o, t []group) []group {
	merged := make([]group, 0, len(o)+len(t))
	both := slices.Concat(o, t)
	if slices.ContainsFunc(both, func(g group) bool { return !g.head().numbered }) {
		return both
	}
	sign := direction(both)
	for len(o) > 0 && len(t) > 0 {
		if sign*cmp.Compare(o[0].head().number, t[0].head().number) <= 0 {
			merged, o = append(merged, o[0]), o[1:]
		} else {
			merged, t = append(merged, t[0]), t[1:]
		}
	}
	return slices.Concat(merged, o, t)
}

// direction is 1 if the numbers around the groups rise, and -1 if they fall.
func direction(groups []group) int {
	votes := 0
	for _, g := range groups {
		b := g.head()
		switch {
		case b.order == specgraph.Descending:
			votes--
		case b.order == specgraph.Ascending:
			votes++
		case b.prev.numbered:
			votes += cmp.Compare(b.number, b.prev.number)
		case b.next.numbered:
			votes += cmp.Compare(b.next.number, b.number)
		}
	}
	return cmp.Or(cmp.Compare(votes, 0), 1)
}
