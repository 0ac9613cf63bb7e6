package detect

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/specgraph/internal/prose"
)

// A strength says how sure it is that the numbers of a group are ids.
type strength uint8

const (
	none  strength = iota // they only put the files in order
	fixed                 // they should differ, but are not ours to change
	ids
)

// evidence is what the names and some of the texts of a group show.
type evidence struct {
	strength strength
	cite     []string
	// family is what neighbouring groups must have in common to share a sequence.
	// A group with none shares with no other.
	family string
}

// sample returns the few entries that are opened to judge them all.
func sample(names []name) []name {
	const size = 5
	if len(names) <= size {
		return names
	}
	picked := make([]name, size)
	for i := range picked {
		picked[i] = names[i*(len(names)-1)/(size-1)]
	}
	return picked
}

func most[T any](list []T, is func(T) bool) bool {
	count := 0
	for _, item := range list {
		if is(item) {
			count++
		}
	}
	return 2*count > len(list)
}

func (d *detector) weigh(g *group) evidence {
	first := g.entries[0]
	isYear := func(n name) bool {
		return n.Prefix == "" && len(n.Digits) == 4 && n.Number() > 1970 && n.Number() < 2100
	}
	switch {
	case most(g.entries, isYear):
		return evidence{}
	case !first.isProse():
		return weighCode(g)
	case slices.ContainsFunc(words(first.Prefix), isNeverID):
		return evidence{}
	}
	e := d.weighProse(g)
	if copyFolder.MatchString(path.Base(g.dir)) || isEntryFolder(g.dir) {
		e.family = ""
	}
	return e
}

// weighCode looks for migrations, and for other files that are numbered as they are.
func weighCode(g *group) evidence {
	first := g.entries[0]
	isFlyway := first.Prefix == "V" && strings.HasPrefix(first.Rest, "__")
	inMigrations := migrationFolders.hasAny(words(g.dir))
	isCounted := first.Prefix == "" && first.isPadded() && first.Digits[0] == '0' && len(g.entries) > 2 && g.numbers.isDense()
	if isFlyway || inMigrations && first.Prefix == "" || isCounted {
		return evidence{strength: fixed}
	}
	return evidence{}
}

func (d *detector) weighProse(g *group) evidence {
	var heads []head
	for _, n := range sample(g.entries) {
		if file := d.document(g.dir, n); file != "" {
			heads = append(heads, askFirst(d.forest, "head", file, func(text string) head { return readHead(n, text) }))
		}
	}
	word, padded := g.entries[0].word(), most(g.entries, name.isPadded)
	home, isForRecords := homeOf(g.dir)
	spelling := commonSpelling(heads)
	if spelling == "" && (isCapitals(word) || recordWords.has(word)) {
		spelling = g.entries[0].Prefix
	}
	if spelling == "" && padded {
		spelling = d.spellingInIndex(g)
	}
	e := evidence{strength: ids, family: "in " + home}
	switch {
	case spelling == "" && most(heads, func(h head) bool { return h.isChapter }):
		return evidence{}
	case spelling != "":
		e.cite = spellings(spelling, g.entries[0].Prefix)
	case word != "" || g.numbers.isSpacedOut():
		return evidence{}
	case isForRecords || home != "" && padded:
		e.cite = spellingsOfHome(home)
	case padded && most(heads, func(h head) bool { return h.isRecord }):
		e.family = "in " + path.Dir(g.dir)
	case most(g.entries, func(n name) bool { return len(n.Digits) > 3 }) && len(g.entries) > 2:
		return evidence{strength: fixed, family: "in " + path.Dir(g.dir)}
	default:
		return evidence{}
	}
	if len(e.cite) > 0 {
		e.family = strings.ToLower(nameOf(e.cite[0]))
	}
	if trackerWords.has(e.family) || most(heads, func(h head) bool { return h.isTracked }) {
		e.strength = fixed
	}
	return e
}

// homeOf returns dir or its parent if that is named for what entries are, and
// whether the name leaves no doubt that they are records or proposals.
func homeOf(dir string) (home string, isForRecords bool) {
	for _, at := range []string{dir, path.Dir(dir)} {
		if _, numbered := parseName(path.Base(at), true); numbered {
			break
		}
		switch w := words(path.Base(at)); {
		case recordFolders.hasAny(w):
			return at, at == dir
		case workFolders.hasAny(w):
			return at, false
		}
	}
	return "", false
}

func spellingsOfHome(home string) []string {
	for _, word := range words(path.Base(home)) {
		switch word = strings.TrimSuffix(word, "s"); word {
		case "adr", "madr", "decision":
			return spellings("ADR-", "")
		case "rfc", "rfd", "bip", "eip", "jep", "kep", "pep":
			return spellings(strings.ToUpper(word)+"-", "")
		}
	}
	return nil
}

// spellings returns the ways to cite entries that write own before their number,
// in files whose names start with prefix.
func spellings(own, prefix string) []string {
	word := strings.TrimRight(own, "-_ #")
	all := []string{own}
	if len(word) > 1 {
		all = append(all, word+"-")
	}
	if len(word) > 2 && isCapitals(word) {
		all = append(all, word+" ")
	}
	if strings.EqualFold(word+"-", prefix) {
		all = append(all, prefix)
	}
	if recordFolders.has(word) {
		all = append(all, strings.ToUpper(word)+"-", strings.ToUpper(word)+" ")
	}
	var cites []string
	for _, before := range all {
		if !slices.Contains(cites, before+"{n}") {
			cites = append(cites, before+"{n}")
		}
	}
	return cites
}

// A head is what the first lines of an entry say about its number.
type head struct {
	spelling  string // what it writes before the number, if that makes it an id
	isChapter bool   // it calls itself a chapter, a lesson or the like
	isRecord  bool   // it has a status or the sections of a proposal, or its title starts with a long number
	isTracked bool   // the number is that of its pull request or issue
}

var (
	// wordBefore matches the end of the text before a number, as in "SE-" or "PEP: ".
	wordBefore = regexp.MustCompile(`(?:^|[^\pL\d/-])(\pL{1,16})(-| #|: ["']?|_| |)$`)
	statusLine = regexp.MustCompile(`(?i)^[-*#=:|\s]*status[*\s]*($|[:|])`)
)

func readHead(n name, text string) (h head) {
	const maxLines = 30
	count := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		h.isRecord = h.isRecord || prose.IsOneOf(strings.Trim(line, "#=* "), "motivation", "decision", "abstract", "alternatives considered")
		if count++; count > maxLines {
			continue
		}
		h.isRecord = h.isRecord || statusLine.MatchString(line)
		for start, end := range prose.Digits(line) {
			if prose.Number(line[start:end]) == n.Number() && prose.EndsNumber(line, end) {
				h.note(n, line[:start], line[start:end])
			}
		}
	}
	return h
}

// note takes in one place where an entry writes its own number.
func (h *head) note(n name, before, digits string) {
	if strings.HasSuffix(before, "/pull/") || strings.HasSuffix(before, "/issues/") || strings.HasSuffix(before, "/merge_requests/") {
		h.isTracked = true
	}
	if strings.Trim(before, "#= ") == "" && len(digits) > 3 {
		h.isRecord = true
	}
	m := wordBefore.FindStringSubmatch(before)
	if m == nil || h.spelling != "" {
		return
	}
	word, gap := m[1], m[2]
	// A title or a field names the entry. A sentence may hold the number by chance.
	lead := strings.TrimRight(before[:len(before)-len(word)-len(gap)], "#=*_.[`\"'| \t-")
	isLabel := lead == "" || strings.HasSuffix(lead, ":") && len(words(lead)) <= 2
	isID := isCapitals(word) && (len(word) > 1 || gap == "-") || recordWords.has(word) || strings.EqualFold(word, n.word())
	switch {
	case !isLabel:
	case isNeverID(word):
		h.isChapter = true
	case strings.HasPrefix(gap, ":"): // a field, as "rfc: 12"
		if isID && !strings.EqualFold(word, "id") && !recordWords.has(word) {
			h.spelling = strings.ToUpper(word) + " "
		}
		h.isRecord = h.isRecord || isID
	case isCapitals(word) && isID, recordWords.has(word), isID && gap == "-":
		h.spelling = word + gap
	}
}

// commonSpelling returns what at least half of the entries write before their number.
func commonSpelling(heads []head) string {
	counts, best := map[string]int{}, ""
	for _, h := range heads {
		if h.spelling != "" {
			counts[h.spelling]++
		}
	}
	total := 0
	for _, spelling := range slices.Sorted(maps.Keys(counts)) {
		if counts[spelling] > counts[best] {
			best = spelling
		}
	}
	for spelling, count := range counts {
		if strings.EqualFold(nameOf(spelling), nameOf(best)) {
			total += count
		}
	}
	if 2*total < len(heads) {
		return ""
	}
	return best
}

// labelledLink matches a link such as "[RFC-0003](0003-ferry.md)".
var labelledLink = regexp.MustCompile(`\[([A-Z]{2,}[- ]?)(\d+)\b[^\]\n]*\]\(([^)\s]+)`)

// spellingInIndex returns the prefix by which the index of a folder, or of its
// parent, cites the entries in its links to them.
func (d *detector) spellingInIndex(g *group) string {
	for _, dir := range []string{g.dir, path.Dir(g.dir)} {
		for _, file := range d.folder(dir).files {
			if !isIndex(file) || !proseExtensions.has(path.Ext(file)) {
				continue
			}
			links := askFirst(d.forest, "labelled links", path.Join(dir, file), func(text string) [][]string { return labelledLink.FindAllStringSubmatch(text, -1) })
			for _, m := range links {
				leadsToIt := func(n name) bool { return n.Number() == prose.Number(m[2]) && strings.Contains(m[3], n.String()) }
				if !isNeverID(nameOf(m[1])) && slices.ContainsFunc(g.entries, leadsToIt) {
					return m[1]
				}
			}
		}
	}
	return ""
}
