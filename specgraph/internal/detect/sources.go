package detect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
)

// A source is a file that defines ids of one prefix.
type source struct {
	file  string
	form  form
	shape series.Series // its Line and ExceptUnder
	marks [][]mark      // by tree
	holder
}

// sources returns the files that define ids with a prefix, and do not only cite them.
func (d *detector) sources(prefix string, files []string) (accepted []*source) {
	var waiting []*source
	for _, file := range files {
		if s := d.newSource(prefix, file); s != nil {
			waiting = append(waiting, s)
		}
	}
	for _, tree := range d.order {
		sortDefiningFirst(waiting, tree)
		all, defining := d.newTally(tree, slices.Concat(accepted, waiting)), d.newTally(tree, accepted)
		waiting = slices.DeleteFunc(waiting, func(s *source) bool {
			if len(s.marks[tree]) == 0 {
				return false
			}
			s.holder = holder{numbers: numbersOf(s.marks[tree]), isNew: tree != d.Target, isSingle: s.isOneOfAFileEach(all)}
			if !s.discusses(all) && !d.onlyCites(s, defining) {
				defining.add(s)
			}
			return true
		})
		accepted = defining.sources
	}
	slices.SortFunc(accepted, func(a, b *source) int { return cmp.Compare(a.file, b.file) })
	return accepted
}

// sortDefiningFirst puts the files in the order in which they are likely to define
// their ids: by form, then by how much they say, and last those that go over others.
func sortDefiningFirst(sources []*source, tree int) {
	held, size, sumsUp := map[*source]numbers{}, map[*source]int{}, map[*source]int{}
	for _, s := range sources {
		held[s] = numbersOf(s.marks[tree])
		for _, m := range s.marks[tree] {
			size[s] += len(m.title)
		}
	}
	for _, s := range sources {
		covered, parts := numbers{}, 0
		for _, other := range sources {
			if len(held[s]) < 2 {
				break // it cannot have several parts
			}
			part := held[other]
			if other != s && other.form == s.form && len(part) > 0 && part.shared(held[s]) == len(part) && part.shared(covered) == 0 {
				maps.Copy(covered, part)
				parts++
			}
		}
		if parts > 1 && len(covered) == len(held[s]) || isReview(stem(path.Base(s.file))) {
			sumsUp[s] = 1
		}
	}
	slices.SortStableFunc(sources, func(a, b *source) int {
		return cmp.Or(cmp.Compare(a.form, b.form), cmp.Compare(sumsUp[a], sumsUp[b]), cmp.Compare(size[b], size[a]))
	})
}

// newSource returns a file's lines of its best form, or nil if their pattern
// would also match lines that cite, or lists that start again.
func (d *detector) newSource(prefix, file string) *source {
	s := &source{file: file, form: item, marks: make([][]mark, len(d.trees))}
	byTree := make([][]mark, len(d.trees))
	for tree := range d.trees {
		byTree[tree] = slices.DeleteFunc(slices.Clone(d.marksOf(tree, file)), func(m mark) bool { return m.prefix != prefix || !m.isID() })
		s.shape.ExceptUnder = append(s.shape.ExceptUnder, citingSections(byTree[tree])...)
	}
	all := slices.Concat(byTree...)
	for _, m := range all {
		if !m.isUnder(s.shape.ExceptUnder) {
			s.form = min(s.form, m.form)
		}
	}
	for tree, marks := range byTree {
		byTree[tree] = slices.DeleteFunc(marks, func(m mark) bool { return m.form != s.form || m.isUnder(s.shape.ExceptUnder) })
	}
	s.shape.Line = definingPatterns(byTree)
	s.shape.ExceptUnder = slices.DeleteFunc(sorted(s.shape.ExceptUnder), func(title string) bool {
		return !slices.ContainsFunc(all, func(m mark) bool { return slices.Contains(m.under, title) && m.matches(s.shape.Line) })
	})
	if len(s.shape.Line) == 0 || s.form > anchor && announcesMentions(stem(path.Base(file))) || !d.matchesOnlyEntries(file, s.shape) {
		return nil
	}
	for tree := range d.trees {
		s.marks[tree] = d.matching(tree, file, s.shape)
	}
	return s
}

// citingSections returns the titles of the sections that say that they cite, or
// that go over ids from above again.
func citingSections(marks []mark) (titles []string) {
	type id struct {
		number int
		form   form
	}
	first := map[id]mark{}
	for _, m := range marks {
		earlier, isRepeat := first[id{m.number(), m.form}]
		for i, title := range m.under {
			isEntry, isNearest := strings.Contains(title, m.prefix+m.digits[:1]), i == len(m.under)-1
			goesOver := isRepeat && !slices.Contains(earlier.under, title) && (isReview(title) || isNearest && m.columns != earlier.columns)
			if !isEntry && (announcesMentions(title) || goesOver) {
				titles = append(titles, title)
				break
			}
		}
		if !isRepeat && !m.isUnder(titles) {
			first[id{m.number(), m.form}] = m
		}
	}
	return titles
}

// announcesMentions reports whether a title or a file's name is that of a list of
// citations, such as "Requirements coverage".
func announcesMentions(title string) bool {
	w := words(title)
	return len(w) > 0 && (mentionWords.has(w[len(w)-1]) || w[0] == "coverage" || slices.Contains(w, "traceability"))
}

func isReview(title string) bool { return announcesMentions(title) || reviewWords.hasAny(words(title)) }

// matching returns the marks of a file that a series would take for entries.
func (d *detector) matching(tree int, file string, s series.Series) []mark {
	return slices.DeleteFunc(slices.Clone(d.marksOf(tree, file)), func(m mark) bool {
		return !m.matches(s.Line) || m.isUnder(s.ExceptUnder)
	})
}

// matchesOnlyEntries reports whether every number that a series finds twice in a
// file, in any tree, looks like an accident or a follow-up.
func (d *detector) matchesOnlyEntries(file string, s series.Series) bool {
	for tree := range d.trees {
		marks := d.matching(tree, file, s)
		first, repeats := map[int]mark{}, 0
		for _, m := range marks {
			earlier, isRepeat := first[m.number()]
			if !isRepeat {
				first[m.number()] = m
				continue
			}
			if m.isFollowUp() || earlier.isFollowUp() {
				continue
			}
			repeats++
			startsAgain := m.number() <= 1 && (m.block != earlier.block || len(first) > 1)
			isRestated := m.form != anchor && m.title == earlier.title && m.block != earlier.block
			if startsAgain || isRestated || m.pattern != earlier.pattern || m.columns != earlier.columns {
				return false
			}
		}
		if tree == d.Target && !areFew(repeats, len(marks)) {
			return false
		}
	}
	return true
}

func numbersOf(marks []mark) numbers {
	held := numbers{}
	for _, m := range marks {
		held[m.number()] = true
	}
	return held
}
