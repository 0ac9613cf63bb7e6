package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/internal/series"
)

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
	switch dialect := d.Dialect(file); {
	case prefix == "Revision ":
		return true
	case dialect == "spec-kit":
		return specKitID.MatchString(prefix)
	case dialect == "openspec" && strings.Contains(file, "openspec/changes/"): // it restates requirements
		return true
	default:
		return dialect != "adr" && d.Claimed(file)
	}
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
		hasSameLines := slices.Equal(other.Line, s.Line) && slices.Equal(other.ExceptUnder, s.ExceptUnder)
		if s.Scope != series.Repository && other.Scope == s.Scope && other.OnClash == s.OnClash && hasSameLines {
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
		s.Line, s.ExceptUnder = append(s.Line, src.shape.Line...), append(s.ExceptUnder, src.shape.ExceptUnder...)
	}
	s.Line, s.ExceptUnder = sorted(s.Line), sorted(s.ExceptUnder)
	held, entries, best := numbers{}, map[string]bool{}, item
	byTree, hasEvidence := make([][]mark, len(d.trees)), false
	var holders []holder
	for _, src := range sources {
		if !d.matchesOnlyEntries(src.file, s) { // another file's pattern may match citations here
			continue
		}
		s.Files, best = append(s.Files, series.Quote(src.file)), min(best, src.form)
		holders = append(holders, src.holder)
		hasEvidence = hasEvidence || numberEntries(src.file, slices.Concat(src.marks...))
		for tree := range byTree {
			byTree[tree] = append(byTree[tree], d.matching(tree, src.file, s)...)
		}
		for _, m := range slices.Concat(src.marks...) {
			held[m.number()], entries[m.digits+m.title+m.opening] = true, true
		}
	}
	isPlain := !strings.ContainsAny(prefix, "-_") && !slices.ContainsFunc(slices.Concat(sources[0].marks...), mark.isPadded)
	if !hasEvidence || len(entries) < 2 || isPlain && len(entries) < 3 {
		return s, false
	}
	// A list that starts anywhere is an extract, or holds a tracker's ids.
	isCounted := areCounted(held, holders)
	isWhole := held.lowest()%100 <= 1 && isCounted
	if !isCounted || trackerWords.has(s.Name) || addsFollowUp(byTree) {
		s.OnClash = series.Warn
	}
	return s, isWhole || best <= anchor && len(held) > 2
}
