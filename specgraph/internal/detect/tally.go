package detect

import (
	"maps"
	"path"
)

// A tally sums up the marks that some sources have in one tree, so that a file
// can be compared with all of them at once.
type tally struct {
	tree, target int
	sources      []*source

	held, inTarget numbers
	byNumber       map[int][]sourceMark
	forms          map[form]bool
	layouts        map[markLayout]bool
	singles        map[singlePlace]int // counts the files that have one mark
}

type sourceMark struct {
	mark
	source *source
}

type markLayout struct {
	form    form
	columns string
}

type singlePlace struct{ dir, shape string }

func (d *detector) newTally(tree int, sources []*source) *tally {
	t := &tally{
		tree: tree, target: d.Target, held: numbers{}, inTarget: numbers{}, byNumber: map[int][]sourceMark{},
		forms: map[form]bool{}, layouts: map[markLayout]bool{}, singles: map[singlePlace]int{},
	}
	for _, s := range sources {
		t.add(s)
	}
	return t
}

func (t *tally) add(s *source) {
	t.sources, t.forms[s.form] = append(t.sources, s), true
	maps.Copy(t.inTarget, numbersOf(s.marks[t.target]))
	marks := s.marks[t.tree]
	for _, m := range marks {
		t.held[m.number()], t.layouts[markLayout{m.form, m.columns}] = true, true
		t.byNumber[m.number()] = append(t.byNumber[m.number()], sourceMark{m, s})
	}
	if len(marks) == 1 {
		t.singles[singlePlace{path.Dir(s.file), marks[0].shape()}]++
	}
}

// hasFormAfter reports whether a source writes its entries in a lesser form than f.
func (t *tally) hasFormAfter(f form) bool {
	for other := range t.forms {
		if other > f {
			return true
		}
	}
	return false
}
