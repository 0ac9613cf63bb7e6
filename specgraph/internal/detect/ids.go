package detect

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/internal/series"
)

// A source is a file that defines ids of one prefix.
type source struct {
	file     string
	form     form
	patterns []string
	marks    [][]mark // by tree
	holder
}

// idSeries returns the series of ids, such as "REQ-012", that start lines of the
// pages. Those that cites spells belong to other series.
func (d *detector) idSeries(pages, cites []string) (found []series.Series) {
	type place struct{ dir, prefix string }
	done := map[place]bool{}
	for _, start := range pages {
		for _, prefix := range d.prefixesIn(start) {
			isTaken := slices.ContainsFunc(cites, func(cite string) bool { return strings.EqualFold(nameOf(cite), nameOf(prefix)) })
			if isTaken || done[place{path.Dir(start), prefix}] && !d.isSelfContained(start) {
				continue
			}
			files := d.filesWith(prefix, start)
			if done[place{files[0], prefix}] {
				continue
			}
			done[place{files[0], prefix}] = true
			for _, file := range files {
				done[place{path.Dir(file), prefix}] = !d.isSelfContained(start)
			}
			found = append(found, d.seriesOfSources(prefix, d.sources(prefix, files))...)
		}
	}
	return found
}

// specKitID matches the prefixes that Spec Kit's own reader takes.
var specKitID = regexp.MustCompile(`^(T|US|User Story |[A-Z]{2,4}-)$`)

// isRead reports whether a built-in format or the config already reads such lines of a file.
func (d *detector) isRead(file, prefix string) bool {
	dialect := d.Dialect(file)
	return dialect == "spec-kit" && specKitID.MatchString(prefix) || prefix == "Revision " || dialect != "adr" && dialect != "spec-kit" && d.Claimed(file)
}

// isSelfContained reports whether a file is, or is part of, a numbered entry. Its ids are that entry's own.
func (d *detector) isSelfContained(file string) bool {
	dialect := d.Dialect(file)
	return dialect == "spec-kit" || dialect == "adr" && d.Claimed(file)
}

// prefixesIn returns the prefixes of the ids that a file has in any tree.
func (d *detector) prefixesIn(file string) (prefixes []string) {
	for tree := range d.trees {
		prefixes = append(prefixes, d.page(tree, file).prefixes...)
	}
	return slices.DeleteFunc(sorted(prefixes), func(prefix string) bool {
		w := words(prefix)
		return len(w) == 1 && isNeverID(w[0]) || standardWords.has(w[0]) || d.isRead(file, prefix)
	})
}

func (d *detector) hasPrefix(file, prefix string) bool {
	return slices.ContainsFunc(d.order, func(tree int) bool { return slices.Contains(d.page(tree, file).prefixes, prefix) })
}

// filesWith returns the files, near start and start itself, that have ids with a prefix.
func (d *detector) filesWith(prefix, start string) (files []string) {
	in := func(dir string) []string {
		pages := d.pagesIn(dir)
		d.prefetch(pages)
		return slices.DeleteFunc(pages, func(file string) bool {
			return !d.hasPrefix(file, prefix) || d.isSelfContained(file) != d.isSelfContained(start) || d.isRead(file, prefix)
		})
	}
	dir := path.Dir(start)
	switch {
	case d.isSelfContained(start) && d.Dialect(start) == "adr":
		return []string{start}
	case d.isSelfContained(start) || copyFolder.MatchString(path.Base(dir)):
		return in(dir)
	}
	for _, dir := range d.spread(dir, func(dir string) bool { return !copyFolder.MatchString(path.Base(dir)) && len(in(dir)) > 0 }) {
		files = append(files, in(dir)...)
	}
	return files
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
		waiting = slices.DeleteFunc(waiting, func(s *source) bool {
			if len(s.marks[tree]) == 0 {
				return false
			}
			s.holder = holder{numbersOf(s.marks[tree]), tree != d.Target}
			if !d.onlyCites(s, tree, accepted) {
				accepted = append(accepted, s)
			}
			return true
		})
	}
	slices.SortFunc(accepted, func(a, b *source) int { return cmp.Compare(a.file, b.file) })
	return accepted
}

// sortDefiningFirst puts the files in the order in which they are likely to define
// their ids: by form, then by how much they say, and last those that sum up others.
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
			part := held[other]
			if other != s && other.form == s.form && len(part) > 0 && part.shared(held[s]) == len(part) && part.shared(covered) == 0 {
				maps.Copy(covered, part)
				parts++
			}
		}
		if parts > 1 && len(covered) == len(held[s]) {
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
	var defining []mark
	for tree := range d.trees {
		for _, m := range d.marksOf(tree, file) {
			if m.prefix == prefix && m.isID() && !m.isMention {
				defining, s.form = append(defining, m), min(s.form, m.form)
			}
		}
	}
	for _, m := range defining {
		if m.form == s.form {
			s.patterns = append(s.patterns, m.pattern)
		}
	}
	s.patterns = sorted(s.patterns)
	if len(defining) == 0 || s.form > anchor && announcesMentions(stem(path.Base(file))) || !d.matchesOnlyEntries(file, s.patterns) {
		return nil
	}
	for tree := range d.trees {
		s.marks[tree] = d.matching(tree, file, s.patterns)
	}
	return s
}

func (d *detector) matching(tree int, file string, patterns []string) []mark {
	return slices.DeleteFunc(slices.Clone(d.marksOf(tree, file)), func(m mark) bool { return !slices.Contains(patterns, m.pattern) })
}

// matchesOnlyEntries reports whether every number that the patterns find twice in
// a file, in any tree, looks like an accident.
func (d *detector) matchesOnlyEntries(file string, patterns []string) bool {
	for tree := range d.trees {
		marks := d.matching(tree, file, patterns)
		first, repeats := map[int]mark{}, 0
		for _, m := range marks {
			earlier, isRepeat := first[m.number()]
			if !isRepeat {
				first[m.number()] = m
				continue
			}
			repeats++
			startsAgain := m.number() <= 1 && (m.block != earlier.block || len(first) > 1)
			isRestated := m.form != anchor && m.title == earlier.title && m.block != earlier.block
			if startsAgain || isRestated || m.isMention || earlier.isMention || m.pattern != earlier.pattern || m.columns != earlier.columns {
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

// onlyCites reports whether a file, as it first appears in a tree, lists ids that
// the accepted files define.
func (d *detector) onlyCites(s *source, tree int, accepted []*source) bool {
	titles, held, inTarget := map[string]bool{}, numbers{}, numbers{}
	hasPeer := false // a file that writes its entries in the same way
	for _, other := range accepted {
		for _, m := range other.marks[tree] {
			titles[m.digits+m.title], held[m.number()] = true, true
			hasPeer = hasPeer || m.form == s.form && m.columns == s.marks[tree][0].columns
		}
		maps.Copy(inTarget, numbersOf(other.marks[d.Target]))
	}
	repeats := s.numbers.shared(held)
	switch {
	case len(held) == 0:
		return false
	case 2*repeats < len(s.numbers):
		return !slices.ContainsFunc(accepted, func(other *source) bool { return other.form == s.form })
	case !hasPeer || announcesMentions(stem(path.Base(s.file))):
		return true
	case most(s.marks[tree], func(m mark) bool { return m.title == "" || titles[m.digits+m.title] }):
		return true
	case s.startsAtOne():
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

// seriesOfSources divides the files that define ids of a prefix into series.
func (d *detector) seriesOfSources(prefix string, sources []*source) (found []series.Series) {
	holders, perFolder := make([]holder, len(sources)), map[string]int{}
	for i, s := range sources {
		holders[i] = s.holder
		perFolder[path.Dir(s.file)]++
	}
	all := sequences(holders)
	for _, members := range all {
		own := pick(sources, members)
		s, ok := d.seriesOfLines(prefix, own)
		if !ok {
			continue
		}
		file := own[0].file
		_, isInNumberedFile := parseName(path.Base(file), false)
		// The short ids in a numbered document are its own, unless they carry its number.
		isLocal := (isInNumberedFile || isEntryFolder(path.Dir(file))) && !strings.ContainsAny(prefix, "0123456789")
		switch {
		case !d.isSelfContained(file) && (len(members) > 1 || len(all) == 1 && !isLocal):
			s.Scope = series.Repository
		case perFolder[path.Dir(file)] == len(members) && !isInNumberedFile:
			s.Scope = series.Folder
		default:
			s.Scope = series.File
		}
		found = addSeries(found, s)
	}
	return found
}

// addSeries adds s to a list, as more files of a series there that differs in nothing else.
func addSeries(list []series.Series, s series.Series) []series.Series {
	for i, other := range list {
		if s.Scope != series.Repository && other.Scope == s.Scope && other.OnClash == s.OnClash && slices.Equal(other.Line, s.Line) {
			list[i].Files = sorted(append(other.Files, s.Files...))
			return list
		}
	}
	return append(list, s)
}

// seriesOfLines returns the series of files that share a sequence.
func (d *detector) seriesOfLines(prefix string, sources []*source) (series.Series, bool) {
	s := series.Series{Name: nameOf(prefix), Cite: []string{prefix + "{n}"}, OnClash: series.Renumber}
	if recordFolders.has(s.Name) {
		s.Cite = spellings(prefix, "")
	}
	for _, src := range sources {
		s.Line = append(s.Line, src.patterns...)
	}
	s.Line = sorted(s.Line)
	held, entries, best := numbers{}, map[string]bool{}, item
	for _, src := range sources {
		if !d.matchesOnlyEntries(src.file, s.Line) { // another file's pattern may match citations here
			continue
		}
		s.Files, best = append(s.Files, quote(src.file)), min(best, src.form)
		for _, m := range slices.Concat(src.marks...) {
			held[m.number()], entries[m.digits+m.title] = true, true
		}
	}
	isPlain := !strings.ContainsAny(prefix, "-_") && !slices.ContainsFunc(slices.Concat(sources[0].marks...), mark.isPadded)
	if len(entries) < 2 || isPlain && len(entries) < 3 {
		return s, false
	}
	// A list that starts anywhere is an extract, or holds a tracker's ids.
	isWhole := held.lowest()%100 <= 1 && held.isDense()
	if !held.isDense() || trackerWords.has(s.Name) {
		s.OnClash = series.Warn
	}
	return s, isWhole || best <= anchor && len(held) > 2
}
