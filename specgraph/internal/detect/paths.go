package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
)

// A group is the numbered names of one folder that have one prefix, and are
// either all prose or all code.
type group struct {
	dir     string
	entries []name // the target's come first
	except  []name // companions of those
	holder
	repeats int // among the entries that numbers was taken from
	evidence
}

// pathSeries returns the series of files and folders that have entries in dirs.
func (d *detector) pathSeries(dirs []string) (found []series.Series) {
	done := map[*group]bool{}
	for _, dir := range dirs {
		for _, g := range d.groupsIn(dir) {
			if done[g] {
				continue
			}
			related := d.relatives(g)
			holders := make([]holder, len(related))
			for i, r := range related {
				holders[i], done[r] = r.holder, true
			}
			for _, members := range sequences(holders) {
				if s, ok := seriesOfGroups(pick(related, members)); ok {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

func pick[T any](list []T, indexes []int) (picked []T) {
	for _, i := range indexes {
		picked = append(picked, list[i])
	}
	return picked
}

// relatives returns g and the groups near it that may share its sequence.
func (d *detector) relatives(g *group) (related []*group) {
	if g.family == "" {
		return []*group{g}
	}
	in := func(dir string) []*group {
		return slices.DeleteFunc(slices.Clone(d.groupsIn(dir)), func(other *group) bool {
			return other.family != g.family || !strings.EqualFold(other.entries[0].word(), g.entries[0].word())
		})
	}
	for _, dir := range d.spread(g.dir, func(dir string) bool { return !isEntryFolder(dir) && len(in(dir)) > 0 }) {
		related = append(related, in(dir)...)
	}
	return related
}

// isEntryFolder reports whether a folder is named as an entry is, and not as a topic.
func isEntryFolder(dir string) bool {
	n, ok := parseName(path.Base(dir), true)
	return ok && n.isPadded()
}

// groupsIn returns the groups of a folder that have evidence of being a series.
func (d *detector) groupsIn(dir string) []*group {
	groups, known := d.groups[dir]
	if known {
		return groups
	}
	type key struct {
		word    string
		isProse bool
	}
	var keys []key
	names := map[key][]name{}
	f := d.folder(dir)
	for i, base := range slices.Concat(f.files, f.dirs) {
		n, ok := parseName(base, i >= len(f.files))
		if !ok || d.Skips(path.Join(dir, base)) {
			continue
		}
		k := key{strings.ToLower(n.word()), n.isProse()}
		if names[k] == nil {
			keys = append(keys, k)
		}
		names[k] = append(names[k], n)
	}
	for _, k := range keys {
		if slices.ContainsFunc(names[k], func(n name) bool { return d.Claimed(path.Join(dir, n.base())) }) {
			continue
		}
		g := d.newGroup(dir, d.withoutAssetFolders(dir, names[k]))
		if len(g.entries) == 0 {
			continue
		}
		if g.evidence = d.weigh(g); g.strength > none {
			groups = append(groups, g)
		}
	}
	d.groups[dir] = groups
	return groups
}

// withoutAssetFolders leaves out the numbered folders, unless some hold a document of their own.
func (d *detector) withoutAssetFolders(dir string, names []name) []name {
	folders := slices.DeleteFunc(slices.Clone(names), func(n name) bool { return !n.isFolder() })
	if slices.ContainsFunc(sample(folders), func(n name) bool { return d.document(dir, n) != "" }) {
		return names
	}
	return slices.DeleteFunc(names, name.isFolder)
}

// document returns the path of an entry's text, or "" if it is a folder with none.
func (d *detector) document(dir string, n name) string {
	at := path.Join(dir, n.base())
	if !n.isFolder() {
		return at
	}
	for _, file := range d.folder(at).files {
		if proseExtensions.has(path.Ext(file)) && (isIndex(file) || stem(file) == n.base()) {
			return path.Join(at, file)
		}
	}
	return ""
}

func isIndex(file string) bool {
	return strings.EqualFold(stem(file), "readme") || strings.EqualFold(stem(file), "index")
}

// newGroup tells entries from their companions, each in the first tree that has it.
func (d *detector) newGroup(dir string, names []name) *group {
	g := &group{dir: dir}
	// An entry's slug is no longer than those of the files that extend it.
	slices.SortStableFunc(names, func(a, b name) int { return cmp.Or(a.Number()-b.Number(), len(a.Rest)-len(b.Rest)) })
	bases := make([]string, len(names))
	for i, n := range names {
		bases[i] = n.base()
	}
	decided, isEntry := make([]bool, len(names)), make([]bool, len(names))
	for _, tree := range d.order {
		listing, isFirst := d.folder(dir).in[tree], len(g.numbers) == 0
		if isFirst {
			g.holder, g.repeats = holder{numbers: make(numbers, len(names)), isNew: tree != d.Target}, 0
		}
		var held []int // the tree's names with one number
		for i, n := range names {
			if listing[bases[i]] != nil {
				held = append(held, i)
			}
			if i+1 < len(names) && names[i+1].Number() == n.Number() {
				continue
			}
			var slugs []string
			for _, j := range held {
				if own := names[j]; !decided[j] {
					decided[j], isEntry[j] = true, !slices.ContainsFunc(held, func(k int) bool {
						return k != j && own.accompanies(names[k]) && (isEntry[k] || !names[k].accompanies(own))
					})
					if isEntry[j] {
						g.entries = append(g.entries, own)
					} else {
						g.except = append(g.except, own)
					}
				}
				if isEntry[j] && isFirst {
					g.numbers[n.Number()], slugs = true, append(slugs, names[j].slug())
				}
			}
			if held = held[:0]; len(slugs) > 1 {
				g.repeats += len(sorted(slugs)) - 1
			}
		}
	}
	return g
}

// seriesOfGroups returns the series of groups that share a sequence.
func seriesOfGroups(groups []*group) (series.Series, bool) {
	s := series.Series{OnClash: series.Renumber}
	all, entries, repeats, doubted := numbers{}, 0, 0, 0
	var holders []holder
	for _, g := range groups {
		holders = append(holders, g.holder)
		for _, n := range g.entries {
			all[n.Number()] = true
			s.Path = append(s.Path, n.pattern(g.dir))
		}
		for _, n := range g.except {
			s.Except = append(s.Except, series.Quote(path.Join(g.dir, n.base())))
		}
		entries, repeats = entries+len(g.entries), repeats+g.repeats
		if g.strength < ids {
			doubted += len(g.entries)
		}
	}
	s.Path, s.Except = sorted(s.Path), sorted(s.Except)
	s.Name, s.Cite = commonFolder(groups), groups[0].cite
	switch {
	case len(s.Cite) > 0:
		s.Name = nameOf(s.Cite[0])
	case s.Name == ".":
		s.Name = "root folder"
	}
	if 2*doubted >= entries || !areCounted(all, holders) {
		s.OnClash = series.Warn
	}
	isCounted := len(all) > 1 || groups[0].entries[0].isPadded()
	return s, entries > 1 && isCounted && areFew(repeats, entries)
}

// commonFolder returns the folder above all the groups or, if that is the root, the first group's own.
func commonFolder(groups []*group) string {
	dir := groups[0].dir
	for _, g := range groups {
		for !strings.HasPrefix(g.dir+"/", dir+"/") {
			if dir = path.Dir(dir); dir == "." {
				return groups[0].dir
			}
		}
	}
	return dir
}

// nameOf returns the name of the series that a pattern cites.
func nameOf(cite string) string { return strings.TrimRight(strings.TrimSuffix(cite, "{n}"), "-_ #.") }
