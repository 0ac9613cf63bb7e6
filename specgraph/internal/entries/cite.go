package entries

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// anySeries finds the files and folders of every series of a set.
const anySeries Keys = "entry "

// A spelling is one way in which text cites the entries of a series.
type spelling struct {
	series.Pattern
	sure, doubtful *specgraph.LinkType
	// isLowered marks a spelling in lower case, as anchors and labels have it.
	isLowered bool
	// isLabel marks one that is a citation only as the text of a link to an anchor.
	isLabel bool
}

func linkType(role specgraph.Role, syntax specgraph.Syntax) *specgraph.LinkType {
	return Policy.LinkType(specgraph.LinkType{Field: "cites", Role: role, Syntax: syntax})
}

var (
	byName = linkType(specgraph.Cites, nameSyntax{PathSyntax{Keys: anySeries, Named: true}})
	// likeName is a name that may as well be a word, as "3-tier" is.
	likeName = linkType(specgraph.Doubtful, byName.Syntax)
	bare     = linkType(specgraph.Doubtful, NumberSyntax{PathSyntax: PathSyntax{Keys: anySeries, Bare: true}})
)

func (s *compiled) compileSpellings() {
	add := func(text string, sure specgraph.Role, variant spelling) {
		variant.Pattern, _ = series.ParsePattern(text) // it is valid, or made from one that is
		var syntax specgraph.Syntax = NumberSyntax{PathSyntax{Keys: s.keys(), Checked: true}, variant.Before}
		if len(s.lines) > 0 {
			syntax = lineSyntax{series: s, prefix: variant.Before, byAnchor: variant.isLabel}
		}
		variant.sure, variant.doubtful = linkType(sure, syntax), linkType(specgraph.Doubtful, syntax)
		if !slices.ContainsFunc(s.spellings, func(other spelling) bool { return other.Pattern == variant.Pattern && other.isLabel == variant.isLabel }) {
			s.spellings = append(s.spellings, variant)
		}
	}
	for _, line := range s.lines {
		for _, lead := range []string{"[", "[§", "[§ ", "[Section ", "[section "} {
			if line.IsHeading {
				add(lead+line.ID.Print("{n}"), specgraph.Mentions, spelling{isLabel: true})
			}
		}
	}
	for _, text := range s.spec.Cite {
		add(text, specgraph.Cites, spelling{})
	}
	for _, text := range s.spec.Cite {
		if !strings.Contains(text, " ") {
			add(strings.ToLower(text), specgraph.Cites, spelling{isLowered: true})
		}
	}
	for _, line := range s.lines {
		if isSection := line.IsHeading && !strings.ContainsFunc(line.ID.Before, unicode.IsLetter); isSection {
			for _, lead := range []string{"§", "§ ", "Section ", "section "} {
				add(lead+line.ID.Print("{n}"), specgraph.Doubtful, spelling{})
			}
		}
	}
}

// candidates returns the text of a file that may cite an entry of the set, in order.
func (set *Set) candidates(doc *specgraph.Document) (found []prose.Found) {
	hasPaths := false
	for _, s := range set.series {
		hasPaths = hasPaths || len(s.paths) > 0
		for _, p := range s.spellings {
			for at := range p.Starts(doc.Text) {
				found = append(found, s.citationsAt(doc, p, at)...)
			}
		}
	}
	byStart := func(a, b prose.Found) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	slices.SortStableFunc(found, byStart)
	if hasPaths {
		names := slices.DeleteFunc(unprefixed(doc.Text), func(name prose.Found) bool {
			// A count must not hide the citation after it, as in "2-RFC-0003".
			name.Span.Start++
			i, _ := slices.BinarySearchFunc(found, name, byStart)
			return name.Type == likeName && i < len(found) && found[i].Span.Start < name.Span.End
		})
		found = append(found, names...)
		slices.SortStableFunc(found, byStart)
	}
	return found
}

// citationsAt returns the citation that a spelling starts at an offset, if any, and
// the numbers that go on from it as a list or a range.
func (s *compiled) citationsAt(doc *specgraph.Document, p spelling, at int) (found []prose.Found) {
	text, t := doc.Text, p.sure
	start, end, ok := p.Find(text, at)
	if word := strings.TrimRight(p.Before, "-"); !ok && strings.HasPrefix(text[at+len(word):], "s ") {
		start, t = at+len(word)+len("s "), p.doubtful
		end, ok = series.DigitsAt(text, start)
	}
	isInWord := prose.IsLetter(prose.At(text, at-1)) && !prose.IsLetter(prose.At(text, at+1)) && prose.IsLetter(text[at])
	isWeak := p.isLowered && end-start < 3 && (specgraph.IsPage(doc.Path) || !citation.IsProse(doc.Path))
	if !ok || isInWord || isWeak || p.isLabel && !labelsAnchor(text[end:]) {
		return nil
	}
	switch next := prose.At(text, end); {
	case p.After != "" || prose.EndsNumber(text, end):
	case next == '.' && end-start > 2 || p.isLabel && next == '.': // a sub-id, or a subsection
	case next == '.' || next-'a' < 26 && !prose.IsAlnum(prose.At(text, end+1)):
		t = p.doubtful
	default:
		return nil
	}
	for width := end - start; ok; t = p.doubtful {
		span, key := specgraph.At(start, end), s.lineKey(prose.Number(text[start:end]))
		if len(s.paths) > 0 {
			span.End, key = int32(NameEnd(text, end)), s.keys().Of(prose.Number(text[start:end]))
		}
		found = append(found, prose.Found{Link: specgraph.Link{Type: t, Span: span}, Key: key})
		start = nextInList(text, int(span.End))
		end, ok = series.DigitsAt(text, start)
		ok = ok && start > int(span.End) && prose.EndsNumber(text, end) && (end-start == width && width > 2 || found[0].Type == p.doubtful)
	}
	return found
}

// labelsAnchor reports whether rest is the end of the text of a link to an anchor.
func labelsAnchor(rest string) bool {
	dest, _ := prose.DestinationAfter(rest, maxName)
	return strings.Contains(dest, "#") && !strings.Contains(dest, "://")
}

// nextInList returns the offset after what joins two numbers, or at if nothing does.
func nextInList(text string, at int) int {
	for _, joiner := range []string{", and ", ", ", ",", " and ", " or ", " & ", "/", "-", "–", " – ", "..", " to ", " through "} {
		if strings.HasPrefix(text[at:], joiner) {
			return at + len(joiner)
		}
	}
	return at
}

// unprefixed returns the names of files and folders in a text, and the padded numbers.
func unprefixed(text string) (found []prose.Found) {
	for start, end := range prose.Digits(text) {
		before, number := prose.At(text, start-1), prose.Number(text[start:end])
		if number <= 0 || before == '.' || !prose.EndsNumber(text, end) {
			continue
		}
		slug := NameEnd(text, end)
		link := specgraph.Link{Type: byName, Span: specgraph.At(start, slug)}
		switch word, gap := prose.WordBefore(text, start); {
		case prose.Extension(text[slug:]) != "", before == '/' && (slug > end || prose.At(text, end) == '/'), slug > end && end-start > 2:
		case end-start > 2 && text[start] == '0' && !prose.IsAlnum(before) && before != ':' && before != ',' && (word == "" || gap != "-"):
			link.Type = bare
		case (slug > end || prose.At(text, end) == '/' && prose.IsLetter(prose.At(text, end+1))) && StandsAlone(text, start, slug):
		case slug > end:
			link.Type = likeName
		default:
			continue
		}
		found = append(found, prose.Found{Link: link, Key: anySeries.Of(number)})
	}
	return found
}

// StandsAlone reports whether a name, with any path that follows it, is all of an
// indented line or a list item, as in a toctree, or all of a cross-reference.
func StandsAlone(text string, start, end int) bool {
	before := strings.TrimRightFunc(text[max(0, start-maxName):start], isPrefixRune)
	after := text[end:min(len(text), end+maxName)]
	if strings.HasPrefix(after, "/") {
		after = strings.TrimLeftFunc(after, func(r rune) bool { return r == '/' || r == '.' || isPrefixRune(r) })
	}
	for _, marks := range [][2]string{{"<", ">"}, {":`", "`"}, {"}`", "`"}, {"[[", "]]"}, {"[[", "|"}} {
		if strings.HasSuffix(before, marks[0]) && strings.HasPrefix(after, marks[1]) {
			return true
		}
	}
	after, _, _ = strings.Cut(after, "\n")
	lead := before[strings.LastIndexByte(before, '\n')+1:]
	if strings.Trim(lead, " \t-*\"'") != "" || strings.Trim(after, " \t\r\"',") != "" {
		return false
	}
	// Unindented, it may be the last word of a wrapped paragraph, unless it is in MyST's toctree.
	above := text[max(0, start-maxToctree):start]
	return lead != "" || strings.HasPrefix(above[strings.LastIndex(above, "```")+1:], "``{toctree}")
}

// maxToctree bounds the search for the start of a toctree, in bytes.
const maxToctree = 8192

// prefixed returns the candidate that has a prefix before its number.
func prefixed(doc *specgraph.Document, l *specgraph.Link, prefix string) citation.Candidate {
	digits, _ := Parts(doc, l)
	c := citation.Candidate{Form: citation.Bare, Start: int(digits.Start), Digits: digits}
	if lead := strings.TrimRightFunc(doc.Text[:digits.Start], unicode.IsSpace); prefix != "" && strings.HasSuffix(lead, prefix) {
		c.Form, c.Start = citation.Prefixed, len(lead)-len(prefix)
	}
	return c
}

// A NumberSyntax is that of the number of a file or folder, after a prefix or alone.
type NumberSyntax struct {
	PathSyntax
	prefix string
}

// Candidate implements [citation.Syntax].
func (s NumberSyntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	return prefixed(doc, l, s.prefix)
}

// Nearest implements [series.Shared].
func (s NumberSyntax) Nearest(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) []specgraph.Target {
	return s.Among(g, from, l, anyEntry).PerSequence()
}

// nameSyntax is that of the name of a file or folder.
type nameSyntax struct{ PathSyntax }

func (s nameSyntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	return s.match(g, from, l).Target()
}

func (s nameSyntax) Nearest(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) []specgraph.Target {
	return s.match(g, from, l).PerSequence()
}

func (s nameSyntax) match(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) Match {
	text := from.Doc().Text
	before, ext := text[:l.Span.Start], prose.Extension(text[l.Span.End:])
	return s.Among(g, from, l, func(entry specgraph.Ref, n prose.Name) bool {
		lead, hasPrefix := strings.CutSuffix(before, n.Prefix)
		isWholeName := hasPrefix && !prose.IsAlnum(prose.At(lead, len(lead)-1))
		isSameKind := ext == "" || ext == ".html" || ext == path.Ext(entry.File.Path)
		// A name that is only a number needs its folder, unless it is cited from there.
		isPlaced := n.Prefix+n.Rest != "" || strings.HasSuffix(lead, path.Base(path.Dir(entry.ID()))+"/") || strings.HasPrefix(from.Path, path.Dir(entry.ID())+"/")
		return isWholeName && isSameKind && isPlaced
	})
}

func (nameSyntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	c := prefixed(doc, l, "")
	c.Form, c.Start = citation.Named, len(strings.TrimRightFunc(doc.Text[max(0, c.Start-maxName):c.Start], isPrefixRune))+max(0, c.Start-maxName)
	return c
}

func isPrefixRune(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) }
