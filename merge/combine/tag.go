package combine

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"ah/specgraph"
)

// A tag is the number, id or version that a heading, row or list item starts with,
// or that follows the date that it starts with. Blocks that a renumbering tells apart
// have none.
type tag struct {
	// series is what comes before the number, with the kind of block.
	series, number string
	text           string // as written
	// weak says that it may be a name or an amount, as in "S3" or "3 new flags".
	weak bool
	// wide says that the series runs through the file, and does not start again
	// under each heading.
	wide bool
}

func (t tag) key() string { return when(t.number != "", t.series+"\x00"+t.number) }

// unspaced are the scripts in which a word follows a number without a space, as in "第12回".
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}`

var (
	// tagPattern's groups are the tag, its prefix, its number, what follows it, and the
	// first letter of that if it touches the number.
	tagPattern = sync.OnceValue(func() *regexp.Regexp {
		const (
			prefix = `(?:\pL+:? ){0,3}?[\[(*` + "`" + `]*(?:\pL[\pL\d]*[-_./])*?\pL*[#§]?`
			number = `\d+(?:[.-]\d+)*(?:-(?:alpha|beta|rc|pre)[.\d]*|st|nd|rd|th|[a-z])?|第[〇零一二三四五六七八九十百千]+`
		)
		return regexp.MustCompile(`^[^\pL\d#§]*((` + prefix + `)(` + number + `))((?:(?:[^\pL\d]|([` + unspaced + `])).*)?)$`)
	})
	// datePattern's group is a text up to the end of its first number, if that is a date.
	datePattern = sync.OnceValue(func() *regexp.Regexp {
		const (
			month   = `\b(?i:(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|oct(?:ober)?|(?:sept?|nov|dec)(?:ember)?)\.?`
			day     = `\d\d?(?:st|nd|rd|th|\.)?`
			numeric = `\d{4}-\d\d(?:-\d\d)?|\d{4}/\d\d?/\d\d?|\d\d?[-./]\d\d?[-./]\d{4}`
			worded  = month + ` ` + day + `,? \d{4}|` + day + ` ` + month + `,? \d{4}`
			eastern = `(?:\d{4}[年년] ?)?\d\d?[月월](?: ?\d\d?[日일])?`
			time    = `(?:,?[ T]\d\d?:\d\d(?::\d\d)?(?:Z|[-+]\d\d:?\d\d| ?(?i:am|pm|utc)\b)?)?`
		)
		return regexp.MustCompile(`^(\D*?(?:` + numeric + `|` + worded + `|` + eastern + `)` + time + `)(?:$|[^-.\d]|[-.](?:$|\D))`)
	})
	anchorPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?a\b[^>]*>`) })
)

// withoutDates returns what follows the dates that a text starts with.
func withoutDates(text string) string {
	for {
		found := datePattern().FindStringSubmatch(text)
		if found == nil {
			return text
		}
		text = text[len(found[1]):]
	}
}

// tagOf reads the tag that a block's title, first cell or first line starts with.
func tagOf(b *block, text string) tag {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsDigit(r) || r == '第' }) {
		return tag{}
	}
	found := tagPattern().FindStringSubmatch(withoutDates(squeeze(width.Fold.String(anchorPattern().ReplaceAllString(text, "")))))
	if found == nil {
		return tag{}
	}
	prefix, number, rest := found[2], found[3], strings.TrimLeft(found[4], "*_`] ")
	isDelimited := rest == "" || strings.IndexAny(rest, ":.)(|-–—") == 0
	if strings.HasSuffix(prefix, "_") && strings.HasPrefix(found[4], "_") {
		return tag{} // the middle of a name such as step_1_undo
	}
	words, counter := strings.Count(prefix, " "), found[5]
	isOrdinal := strings.HasPrefix(found[1], "第") || prefix == "제"
	if b.kind == item && counter != "" && !isOrdinal {
		return tag{} // an amount in a sentence
	}
	if b.kind == item && words > 0 && (!isDelimited || words > 1 && !strings.HasPrefix(rest, ":")) {
		return tag{} // a sentence with a number in it
	}
	series := strings.Trim(strings.ToLower(prefix), " -_[(*`")
	if strings.Contains(number, ".") && (series == "v" || strings.HasPrefix(series, "version") || strings.HasPrefix(series, "release")) {
		series = ""
	}
	isID := words == 0 && prefix != "" && (len(number) > 1 || strings.ContainsAny(prefix, "-_#"))
	isLabel := prefix == "" && isDelimited || words > 0 && strings.HasPrefix(rest, ":")
	return tag{
		series: b.noun() + "\x00" + series + counter, number: strings.TrimLeft(number, "0") + ".", text: strings.TrimLeft(found[1], "[(*`") + counter,
		weak: b.kind == item && !isID && !isLabel,
	}
}

// isRenumbered reports whether one of two such nodes gives way if they take one number.
func isRenumbered(n *specgraph.Node) bool {
	_, ok := n.Type.Namer.(specgraph.Numberer)
	return ok
}

// isSubsectionOfEntry reports whether b is a heading such as "3.1" within an entry
// such as "3", whose renumbering it would follow.
func (b *block) isSubsectionOfEntry() bool {
	for entry := b.parent; entry != nil && b.kind == heading; entry = entry.parent {
		if entry.node != nil && entry.shares && !entry.keepsNumber && isRenumbered(entry.node) && strings.HasPrefix(b.label, entry.node.Name+".") {
			return true
		}
	}
	return false
}

// tagBlock gives b its tag, unless something else keeps its number from repeating.
func tagBlock(b *block) {
	switch isEntry := b.node != nil && b.shares; {
	case isEntry && (b.keepsNumber || !isRenumbered(b.node)):
		b.tag = tag{series: b.keys[2], number: ".", text: b.id, wide: true}
	case isEntry, b.yields:
	case b.kind == section: // its name may start with an id, and go on differently
		b.tag = tagOf(b, b.node.Name)
	case b.node != nil:
	case b.kind == heading, b.kind == item:
		b.tag = tagOf(b, b.label)
	case b.kind == row:
		b.tag = tagOf(b, b.cells[0])
	}
	if n, ok := numberIn(numberPattern(), b.tag.number); ok && b.shares && n == b.number {
		b.tag = tag{} // a row of an index follows its record
	}
}

// keepNewTags drops the tags that identify nothing new: those that the ancestor has
// in the same place, and weak ones that no other number of their series bears out.
func keepNewTags(lists [3][]*block) {
	type use struct{ numbers, inBase, restarts bool }
	uses, first, old := map[string]use{}, map[string]string{}, map[string]bool{}
	place := func(b *block) string { return b.parentLabel() + "\x00" + b.tag.key() }
	var tagged []*block
	for s, list := range lists {
		parents := map[string]*block{}
		walk(list, func(b *block) {
			if b.tag.number == "" {
				return
			}
			u := uses[b.tag.series]
			if first[b.tag.series] == "" {
				first[b.tag.series] = b.tag.number
			}
			parent, seen := parents[b.tag.key()]
			u.numbers = u.numbers || first[b.tag.series] != b.tag.number
			u.restarts = u.restarts || seen && parent != b.parent
			if side(s) == base {
				u.inBase, old[place(b)] = true, true
			}
			uses[b.tag.series], parents[b.tag.key()], tagged = u, b.parent, append(tagged, b)
		})
	}
	for _, b := range tagged {
		u := uses[b.tag.series]
		// Two new entries with one number may each have the same subsection.
		if b.tag.wide = b.tag.wide || u.inBase && !u.restarts && !b.isSubsectionOfEntry(); old[place(b)] || b.tag.weak && !u.numbers {
			b.tag = tag{}
		}
	}
}

func walk(blocks []*block, visit func(*block)) {
	for _, b := range blocks {
		visit(b)
		walk(b.parts, visit)
	}
}

func (b *block) parentLabel() string {
	if b.parent == nil {
		return ""
	}
	return b.parent.label + "\x00" + b.parent.under
}

// A tagPlace is a tag, and the block within which it must not repeat.
type tagPlace struct {
	key    string
	within *trio
}

// takenTags holds the side that brought each new tag into the result.
type takenTags map[tagPlace]side

// admit counts the tags of b's versions as written. It returns why the result
// cannot have them, or "".
func (taken takenTags) admit(b *block) string {
	for _, s := range bothSides {
		own, other := b.in(s), b.in(s.other())
		if own == nil || own.tag.number == "" || other != nil && other.tag.key() == own.tag.key() {
			continue
		}
		if old := b.in(base); old != nil && old.label == own.label {
			continue // it only moved, or the heading above it changed
		}
		place := tagPlace{key: own.tag.key()}
		if !own.tag.wide && own.parent != nil {
			place.within = own.parent.trio
		}
		if taken[place] == s.other() {
			return takenTwice(own)
		}
		taken[place] = s
	}
	return ""
}

func takenTwice(b *block) string {
	return "both sides added " + b.tag.text + ", with different content"
}

// shareOnlyTag reports whether two additions with one tag are different things. They
// are one if a side only went on with the other's, or if they collect what is unreleased.
func shareOnlyTag(o, t group) bool {
	a, b := o.head(), t.head()
	if a.tag.number == "" || a.trio == b.trio {
		return false
	}
	if a.label != b.label {
		return true
	}
	whole := [2]*block{{text: textOf(o)}, {text: textOf(t)}}
	return a.opensSection() && !strings.Contains(strings.ToLower(a.label), "unreleased") &&
		!extends(whole[0], whole[1]) && !extends(whole[1], whole[0])
}
