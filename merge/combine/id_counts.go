package combine

// idCounts guards the ids across the whole file, which the merge of any one
// list of blocks cannot.
type idCounts struct {
	in      [3]map[string]int // by unique name
	written map[string]int
	tags    takenTags
}

func newIDCounts(lists [3][]*block) *idCounts {
	c := &idCounts{written: make(map[string]int, len(lists[ours])), tags: takenTags{}}
	for s, list := range lists {
		c.in[s] = make(map[string]int, len(list))
		c.count(side(s), list)
	}
	return c
}

func (c *idCounts) count(s side, blocks []*block) {
	for _, b := range blocks {
		if b.unique != "" {
			c.in[s][b.unique]++
		}
		c.count(s, b.parts)
	}
}

// admit counts b as written. It returns why the result cannot have it, or "".
func (c *idCounts) admit(b *block) string {
	b = defining(b)
	name := b.unique
	if name == "" {
		return c.tags.admit(b)
	}
	if c.in[base][name] > 0 && c.in[b.side.other()][name] == 0 {
		return "one side deleted " + b.id + ", and the other moved or changed it"
	}
	if c.written[name]++; c.written[name] > max(c.in[ours][name], c.in[theirs][name]) {
		return b.id + " would be defined twice"
	}
	return c.tags.admit(b)
}

// admitWhole is like admit, for b and all that it holds.
func (c *idCounts) admitWhole(b *block) string {
	reason := c.admit(b)
	if old := b.in(base); old != nil && old.text == b.text && b.in(b.side.other()) != nil {
		return reason // no part has come or gone
	}
	for i := 0; reason == "" && i < len(b.parts); i++ {
		reason = c.admitWhole(b.parts[i])
	}
	return reason
}

// defining returns the version of b that says what it defines. A side can change
// that without touching b, as by a heading above it.
func defining(b *block) *block {
	old, twin := b.in(base), b.in(b.side.other())
	if old != nil && twin != nil && b.unique == old.unique && twin.unique != old.unique {
		return twin
	}
	return b
}
