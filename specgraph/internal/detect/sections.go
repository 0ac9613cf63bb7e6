package detect

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/internal/series"
)

// isLog reports whether a file is named as a log of records, such as DECISIONS.md.
func isLog(file string) bool {
	name := stem(path.Base(file))
	w := words(name)
	return !strings.ContainsAny(name, "0123456789") && (recordFolders.hasAny(w) && len(w) <= 2 || slices.Equal(w, []string{"decision", "log"}))
}

// sectionSeries returns the series of labels, such as "## 31." or "### Step 2",
// that number the parts of one page. A writer may repeat such a label on purpose,
// so outside a log they are a series only once a merge makes two of them meet.
func (d *detector) sectionSeries(pages []string) (found []series.Series) {
	for _, file := range pages {
		differs := func(tree int) bool { return !slices.Equal(d.page(tree, file).labels, d.page(0, file).labels) }
		if !isLog(file) && (len(d.trees) == 1 || !slices.ContainsFunc(d.order, differs)) {
			continue
		}
		lists := map[string][][]mark{} // by pattern and tree
		for tree := range d.trees {
			for _, m := range d.marksOf(tree, file) {
				if m.isID() {
					continue
				}
				if lists[m.pattern] == nil {
					lists[m.pattern] = make([][]mark, len(d.trees))
				}
				lists[m.pattern][tree] = append(lists[m.pattern][tree], m)
			}
		}
		for _, pattern := range slices.Sorted(maps.Keys(lists)) {
			if s, ok := d.seriesOfLabels(file, lists[pattern]); ok {
				found = append(found, s)
			}
		}
	}
	return found
}

func (d *detector) seriesOfLabels(file string, lists [][]mark) (series.Series, bool) {
	all := slices.Concat(lists...)
	first, w := all[0], words(all[0].prefix)
	isVersion := len(w) == 0 && d.areVersions(file, all)
	if isVersion || measureWords.hasAny(w) || standardWords.hasAny(w) || !numberEntries(file, all) || d.isRead(file, first.prefix) {
		return series.Series{}, false
	}
	s := series.Series{
		Name: file, Files: []string{series.Quote(file)}, Line: []string{first.pattern}, Scope: series.File, OnClash: series.Renumber,
		Consecutive: len(w) == 0 && !isLog(file),
	}
	if len(w) > 0 {
		s.Name, s.Cite = nameOf(first.prefix), []string{first.prefix + "{n}"}
	}
	if addsFollowUp(lists) {
		s.OnClash = series.Warn
	}
	target := lists[d.Target]
	isLogOfRecords := isLog(file) && first.form == heading && (first.prefix == "" || recordWords.hasAny(w)) &&
		len(target) > 1 && numbersOf(target).isDense() && !strings.HasPrefix(first.pattern, "####")
	isSubsection := len(w) == 0 && first.prefix != ""
	switch {
	case isSubsection && len(lists[0]) == 0 && !d.hasSection(file, first.prefix):
		// Both sides added the section itself, and that is what clashes.
	case isLogOfRecords && d.matchesOnlyEntries(file, s), bothSidesAdded(lists):
		return s, true
	case repeatsLast(target, lists):
		s.OnClash = series.Warn
		return s, true
	}
	return series.Series{}, false
}

// areVersions reports whether headings such as "## 1.3" are those of versions: one
// has no words, or the page has no section 1 that they could be the parts of.
func (d *detector) areVersions(file string, marks []mark) bool {
	if slices.ContainsFunc(marks, func(m mark) bool { return m.title == "" || m.title[0] <= '9' }) {
		return true
	}
	top, _, isDotted := strings.Cut(marks[0].prefix, ".")
	isTop := func(title string) bool {
		parts := sectionTitle.FindStringSubmatch(title)
		return parts != nil && parts[2] == top && (parts[1] == "" || orderWords.has(parts[1]))
	}
	return isDotted && !d.hasSection(file, top+".") && !most(marks, func(m mark) bool { return slices.ContainsFunc(m.under, isTop) })
}

// sectionTitle matches the start of "5 Boats" and of "Chapter 5: Boats".
var sectionTitle = regexp.MustCompile(`^(?:(\pL+) )?(\d+)[.:)]?(?: |$)`)

// hasSection reports whether the ancestor's page has the section with a number such as "5.2.".
func (d *detector) hasSection(file, number string) bool {
	return slices.ContainsFunc(d.marksOf(0, file), func(m mark) bool { return m.prefix+m.digits+"." == number })
}

// counts reports whether some marks are numbered from the start, with no repeat and few gaps.
func counts(marks []mark) bool {
	held := numbersOf(marks)
	return len(held) == len(marks) && (len(marks) == 0 || held.isDense() && held.lowest() <= 1)
}

// bothSidesAdded reports whether two trees gave different entries a number that
// the ancestor, which is the first, does not have.
func bothSidesAdded(lists [][]mark) bool {
	if !counts(lists[0]) {
		return false
	}
	old, added := numbersOf(lists[0]), map[int]string{}
	for _, marks := range lists[1:] {
		if !counts(marks) {
			continue
		}
		for _, m := range marks {
			if title, ok := added[m.number()]; ok && title != m.title+m.opening {
				return true
			}
			if !old[m.number()] {
				added[m.number()] = m.title + m.opening
			}
		}
	}
	return false
}

// repeatsLast reports whether a tree has the target's entries and a second one
// with its highest number, as a branch has after a rebase.
func repeatsLast(target []mark, lists [][]mark) bool {
	if len(target) < 2 || !counts(target) {
		return false
	}
	highest := slices.Max(numbersOf(target).sorted())
	return slices.ContainsFunc(lists, func(marks []mark) bool {
		others := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return m.number() == highest })
		return len(marks)-len(others) == 2 && len(numbersOf(others)) == len(others)
	})
}
