package specgraph

import (
	"cmp"
	"slices"
)

// A Count is how many things of one kind were read.
type Count struct {
	Kind  string `json:"kind"` // a [NodeType.Kind], or "changelog"
	Count int    `json:"count"`
}

// counts says what a document is: the node that stands for it, a changelog, or
// else the definitions and numbered entries that it holds.
func (d *Document) counts() (counts []Count) {
	switch root := d.Nodes[0].Type; {
	case !root.Minor || len(d.Entries) > 0 && d.Entries[0].Node == 0:
		return []Count{{root.Kind, 1}}
	case d.Changelog:
		return []Count{{"changelog", 1}}
	}
	for _, n := range d.Nodes {
		if !n.Type.Minor {
			counts = addCount(counts, Count{n.Type.Kind, 1})
		}
	}
	for _, e := range d.Entries {
		if t := d.Nodes[e.Node].Type; t.Minor {
			counts = addCount(counts, Count{t.Kind, 1})
		}
	}
	return counts
}

func addCount(counts []Count, c Count) []Count {
	i := slices.IndexFunc(counts, func(known Count) bool { return known.Kind == c.Kind })
	if i < 0 {
		return append(counts, c)
	}
	counts[i].Count += c.Count
	return counts
}

// Census adds up what some files hold, most numerous first. It opens none of them,
// and never returns nil.
func Census(files []*File) []Count {
	total := []Count{}
	for _, f := range files {
		for _, c := range f.keys.Counts {
			total = addCount(total, c)
		}
	}
	slices.SortFunc(total, func(a, b Count) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Kind, b.Kind)) })
	return total
}
