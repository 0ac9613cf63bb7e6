package align

import (
	"strings"

	"ah/specgraph"
)

// spellings groups the ways in which one link may be written: as it was, and as
// it is once it follows a rename. Lines are compared by these groups, so a line
// finds its earlier self whether or not it has been repaired, even across a swap.
type spellings struct {
	texts  map[string]int
	forms  map[form]int
	parent []int
}

func (f *File) spellings(u unit) *spellings {
	first, end := u.earlier.Doc().LinksIn(u.was)
	k := &spellings{texts: make(map[string]int, end-first), forms: map[form]int{}}
	for i := first; i < end; i++ {
		l := specgraph.LinkRef{File: u.earlier, Index: int32(i)}
		if target := f.meaning(l); target.Status != specgraph.Ambiguous {
			k.join(l.Text(), f.match.Forward(target.Ref))
		}
	}
	first, end = f.later.Doc().LinksIn(u.now)
	for i := first; i < end; i++ {
		l := specgraph.LinkRef{File: f.later, Index: int32(i)}
		if target := f.match.To.Target(l); target.Status != specgraph.Ambiguous {
			k.join(l.Text(), target.Ref)
		}
	}
	return k
}

// A form is a node of the later graph, as it is cited by its number or else by a name.
// The two stay apart, so that a number which two entries hold does not join their names.
type form struct {
	node     specgraph.Ref
	isNumber bool
}

func (k *spellings) join(text string, node specgraph.Ref) {
	if node.Valid() {
		a, b := k.of(text), groupOf(k, k.forms, form{node, strings.Trim(text, "0123456789") == ""})
		k.parent[a] = b
	}
}

// of returns the number of the group of a link's text.
func (k *spellings) of(text string) int { return groupOf(k, k.texts, text) }

func groupOf[M comparable](k *spellings, index map[M]int, member M) int {
	i, ok := index[member]
	if !ok {
		i = len(k.parent)
		index[member], k.parent = i, append(k.parent, i)
	}
	for k.parent[i] != i {
		k.parent[i] = k.parent[k.parent[i]]
		i = k.parent[i]
	}
	return i
}
