package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
)

// discusses reports whether a file takes up a few of the ids that a longer list defines
// in a lesser form, as the headings of some design notes do.
func (s *source) discusses(all *tally) bool {
	if !all.hasFormAfter(s.form) {
		return false
	}
	better, lesser := numbers{}, numbers{}
	for _, other := range all.sources {
		into := better
		if other.form > s.form {
			if into = lesser; isReview(stem(path.Base(other.file))) {
				continue
			}
		}
		for _, m := range other.marks[all.tree] {
			into[m.number()] = true
		}
	}
	isOwnList := s.startsAtOne() && len(s.numbers) > 1 && s.numbers.isDense()
	return !isOwnList && s.numbers.shared(lesser) == len(s.numbers) && 2*len(better) < len(lesser)
}

// continues reports whether a file's ids carry on from those that the accepted files
// hold in another form, and no file uses the other's form to cite.
func (d *detector) continues(s *source, held numbers, accepted []*source) bool {
	both := maps.Clone(held)
	maps.Copy(both, s.numbers)
	isList := len(s.numbers) > 2 || s.numbers.lowest() > slices.Max(held.sorted()) // and no stray example
	return isList && both.isDense() && !isReview(stem(path.Base(s.file))) && !slices.ContainsFunc(accepted, func(other *source) bool {
		return d.hasLinesOf(other, s) || d.hasLinesOf(s, other)
	})
}

// hasLinesOf reports whether a file, in any tree, has a line like another's entries.
func (d *detector) hasLinesOf(s, other *source) bool {
	return slices.ContainsFunc(d.order, func(tree int) bool {
		return len(d.matching(tree, s.file, series.Series{Line: other.shape.Line})) > 0
	})
}

// onlyCites reports whether a file, as it first appears in a tree, lists ids that
// the accepted files define.
func (d *detector) onlyCites(s *source, accepted *tally) bool {
	marks, held, inTarget := s.marks[accepted.tree], accepted.held, accepted.inTarget
	hasPeer := accepted.layouts[markLayout{s.form, marks[0].columns}] // a file that writes its entries in the same way
	isRestated := func(m mark) bool {
		return m.title == "" || slices.ContainsFunc(accepted.byNumber[m.number()], func(other sourceMark) bool { return other.digits == m.digits && other.title == m.title })
	}
	repeats := s.numbers.shared(held)
	switch {
	case len(held) == 0:
		return false
	case 2*repeats < len(s.numbers):
		return !accepted.forms[s.form] && (repeats > 0 || !d.continues(s, held, accepted.sources))
	case !hasPeer || isReview(stem(path.Base(s.file))) || most(marks, mark.isFollowUp):
		return true
	case most(marks, isRestated):
		return !s.startsAtOne() || !s.goesItsOwnWay(accepted.sources)
	case s.startsAtOne(), 2*repeats == len(s.numbers) && s.numbers.isDense(), s.isSingle && !s.isNew:
		return false
	}
	// A branch that was rebased or squashed repeats the target's latest numbers, and no others.
	for number := range s.numbers {
		if held[number] && (!inTarget[number] || inTarget[number+1] && !s.numbers[number+1]) {
			return true
		}
	}
	return !s.isNew
}

// isOneOfAFileEach reports whether a file has one id, as its title, just as several beside
// it have. None of those may have the same id with a word of the same title.
func (s *source) isOneOfAFileEach(all *tally) bool {
	own := s.marks[all.tree][0]
	if len(s.marks[all.tree]) > 1 || !strings.HasPrefix(own.pattern, "# ") {
		return false
	}
	isAlike := func(m sourceMark) bool {
		return m.source != s && slices.ContainsFunc(words(m.title), func(word string) bool { return slices.Contains(words(own.title), word) })
	}
	peers := all.singles[singlePlace{path.Dir(s.file), own.shape()}] - 1
	return peers > 2 && !slices.ContainsFunc(all.byNumber[own.number()], isAlike)
}

// goesItsOwnWay reports whether a file that looks like a copy has, in some tree,
// an entry that no accepted file has there in similar words.
func (s *source) goesItsOwnWay(accepted []*source) bool {
	for tree, marks := range s.marks {
		titles := map[int][]string{}
		for _, other := range accepted {
			for _, m := range other.marks[tree] {
				titles[m.number()] = append(titles[m.number()], words(m.title)...)
			}
		}
		for _, m := range marks {
			known, isHeld := titles[m.number()]
			own := words(m.title)
			if !isHeld || len(own) > 0 && !most(own, func(word string) bool { return slices.Contains(known, word) }) {
				return true
			}
		}
	}
	return false
}
