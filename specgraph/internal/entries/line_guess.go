package entries

import (
	"path"
	"slices"
	"strings"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// guesses returns, in order, the numbers that may cite an entry that is a line, but
// in none of its series' spellings: "test_req_104", or "DECISIONS.md §3". All are doubtful.
func (set *Set) guesses(doc *specgraph.Document) (found []prose.Found) {
	if !slices.ContainsFunc(set.series, func(s *compiled) bool { return len(s.lines) > 0 }) {
		return nil
	}
	text := doc.Text
	for start, end := range prose.Digits(text) {
		lead := withoutJoiner(text[:start])
		last := prose.At(lead, len(lead)-1)
		if !prose.IsAlnum(last) && last != '#' && !strings.HasSuffix(lead, "§") || end-start > series.MaxDigits || prose.At(text, end)-'a' < 26 {
			continue
		}
		digits := specgraph.At(start, end)
		name, section := fileBeside(text, digits)
		for _, s := range set.series {
			t := s.respelled
			if name != "" && s.numbersHeadings(section) && s.fileNamed(doc.Path, name) != "" {
				t = s.inFile
			} else if t == nil || !s.isRespelled(text, digits) {
				continue
			}
			found = append(found, prose.Found{Link: specgraph.Link{Type: t, Span: digits}, Key: s.lineKey(prose.Number(digits.In(text)))})
		}
	}
	return found
}

// withoutJoiner returns a text without the one character at its end that may join the parts of an id.
func withoutJoiner(text string) string {
	switch prose.At(text, len(text)-1) {
	case '-', '_', ' ', '.':
		return text[:len(text)-1]
	}
	return text
}

// isRespelled reports whether a number has the prefix of the series in another letter case,
// or with other joiners.
func (s *compiled) isRespelled(text string, digits specgraph.Span) bool {
	lead, joiner := text[:digits.Start], prose.At(text, int(digits.Start)-1)
	for _, word := range s.words {
		before, ok := cutLoosely(lead, word)
		if !ok || !prose.IsLetter(word[0]) || slices.ContainsFunc(s.spellings, func(p spelling) bool { return strings.HasSuffix(lead, p.Before) }) {
			continue
		}
		last := prose.At(before, len(before)-1)
		isInWord := prose.IsAlnum(last) && (last < 'a' || lead[len(before)] >= 'a')
		isInID := last == '-' && prose.At(before, len(before)-2)-'A' < 26
		// A short number is as likely to be part of a variable or a sum, as in req2 and n-1.
		isDistinct := digits.End-digits.Start > 2 || joiner == '_' || len(word) > 1 && !prose.IsLetter(joiner)
		if !isInWord && !isInID && isDistinct {
			return true
		}
	}
	return false
}

// cutLoosely is [strings.CutSuffix] in any letter case, and with any joiners or none.
func cutLoosely(text, word string) (before string, ok bool) {
	for word != "" {
		text, word = withoutJoiner(text), withoutJoiner(word)
		if text == "" || word == "" || text[len(text)-1]|0x20 != word[len(word)-1]|0x20 {
			return "", false
		}
		text, word = text[:len(text)-1], word[:len(word)-1]
	}
	return text, true
}

// fileBeside returns the word that may name the file of a number, as in "LOG.md, section 3"
// and "§3 of LOG.md", or "". section is the "5." of "§5.2".
func fileBeside(text string, digits specgraph.Span) (name, section string) {
	if c := prose.At(text, int(digits.Start)-1); prose.IsLetter(c) || c == '_' {
		return "", "" // as for most digits in code
	}
	lead := text[max(0, int(digits.Start)-maxName):digits.Start]
	section = prose.Trailing(lead, func(c byte) bool { return prose.IsDigit(c) || c == '.' })
	lead = strings.TrimSuffix(lead[:len(lead)-len(section)], " ")
	marked := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(lead, "#"), "§"), " ")
	if word := prose.Trailing(marked, prose.IsLetter); prose.IsOneOf(word, "section", "decision", "entry") {
		marked = marked[:len(marked)-len(word)]
	} else if marked == lead {
		return "", ""
	}
	isPathByte := func(c byte) bool { return prose.IsAlnum(c) || strings.IndexByte("-_./", c) >= 0 }
	if after := text[digits.End:min(len(text), int(digits.End)+maxName)]; strings.HasPrefix(after, " of ") || strings.HasPrefix(after, " in ") {
		after = strings.TrimLeft(after[len(" of "):], "`*[")
		if name = strings.TrimRight(after[:prose.Skip(after, 0, isPathByte)], "."); path.Ext(name) != "" {
			return name, section
		}
	}
	if name = prose.Trailing(strings.TrimRight(marked, " ,:(`*)]"), isPathByte); name != "" && path.Ext(name) == "" && name == strings.ToUpper(name) {
		name += ".md"
	}
	return name, section
}

// numbersHeadings reports whether the entries are headings, within a section such as "5." or in none.
func (s *compiled) numbersHeadings(section string) bool {
	return slices.ContainsFunc(s.lines, func(line series.LinePattern) bool {
		return line.IsHeading && (line.ID.Before == section || section == "" && !strings.HasSuffix(line.ID.Before, "."))
	})
}

// fileNamed returns the file of the series that a name in another file may mean, or "".
func (s *compiled) fileNamed(from, name string) string {
	if !citation.IsProse(name) {
		return ""
	}
	for _, file := range []string{path.Join(path.Dir(from), name), path.Clean(name)} {
		if s.readsLines(file) {
			return file
		}
	}
	for _, p := range s.files {
		if p.Glob == p.Base && strings.HasSuffix(p.Glob, "/"+name) {
			return p.Glob
		}
	}
	return ""
}

// outweighs reports whether a guess is a better reading of its number than another link is.
func outweighs(doc *specgraph.Document, guess, other *specgraph.Link) bool {
	c := other.Type.Syntax.(citation.Syntax).Candidate(doc, other)
	if c.Form == citation.Named { // the "104_mfa" of "test_req_104_mfa"
		isCode := !citation.IsProse(doc.Path) || prose.HasPrefixFold(doc.Text[nameSyntax{}.Candidate(doc, other).Start:], "test")
		isInDigest := len(doc.Entries) > 0 || doc.Nodes[0].Type != specgraph.FileType
		return isCode && !isInDigest && prose.At(doc.Text, int(guess.Span.End)) == '_' && prose.Extension(doc.Text[other.Span.End:]) == ""
	}
	own, _ := guess.Type.Syntax.(lineSyntax)
	return other.Type.Role == specgraph.Doubtful && (own.byFile || c.Form == citation.Bare)
}
