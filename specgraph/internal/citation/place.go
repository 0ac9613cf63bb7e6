package citation

import (
	"sort"
	"strings"

	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// A place is the kind of text that a candidate stands in.
type place uint8

const (
	inProse  place = iota // a document or a comment
	inString              // a string, or a value in a file of settings
	inCode                // anything else, data included
)

// A stretch is text of one place. It ends where the next one starts.
type stretch struct {
	start int
	place place
}

// placeAt returns the place of a byte offset.
func (s *surroundings) placeAt(offset int) place {
	if s.stretches == nil && s.md != nil {
		s.stretches = fencedCode(s.md)
	} else if s.stretches == nil {
		s.stretches = languageOf(s.path).split(nil, s.text, 0)
	}
	next := sort.Search(len(s.stretches), func(i int) bool { return s.stretches[i].start > offset })
	return s.stretches[next-1].place
}

// fencedCode returns the stretches of a Markdown file, which is prose but for the
// fences that name a language.
func fencedCode(md *markdown.Doc) []stretch {
	stretches, fence := []stretch{{0, inProse}}, ""
	var within *language
	var start int
	for _, line := range md.Lines {
		content := strings.TrimLeft(line.Content.In(md.Text), "> ")
		info := strings.TrimLeft(content, "`~")
		switch marks := content[:len(content)-len(info)]; {
		case fence == "" && line.Kind == markdown.Code && len(marks) >= 3:
			info = strings.ToLower(strings.TrimSpace(info))
			fence, start, within = marks, int(line.Span.End), languages()[info[:prose.Skip(info, 0, prose.IsAlnum)]]
		case fence != "" && info == "" && strings.HasPrefix(marks, fence):
			if fence = ""; within != nil {
				stretches = append(within.split(stretches, md.Text[:line.Span.Start], start), stretch{int(line.Span.Start), inProse})
			}
		}
	}
	return stretches
}

// split appends the stretches of a text, from an offset on.
func (l *language) split(stretches []stretch, text string, from int) []stretch {
	stretches = append(stretches, stretch{from, l.plain})
	var opens [256]bool
	for _, e := range l.enclosures {
		opens[e.open[0]] = true
	}
	// unclosedUntil keeps a text with many openings and no end linear.
	unclosedUntil := make([]int, len(l.enclosures))
	for i := from; i < len(text); i++ {
		if text[i] == '\\' {
			i++ // as in a regular expression, or a word of the shell
			continue
		}
		for n := 0; opens[text[i]] && n < len(l.enclosures); n++ {
			e := &l.enclosures[n]
			if i < unclosedUntil[n] || !e.opensAt(text, i) {
				continue
			}
			end, closed := e.end(text, i+len(e.open))
			if closed {
				stretches, i = append(stretches, stretch{i, e.place}, stretch{end, l.plain}), end-1
				break
			}
			unclosedUntil[n] = end
		}
	}
	return stretches
}

func (e *enclosure) opensAt(text string, i int) bool {
	startsWord := prose.At(text, i-1) <= ' ' || text[:i] == "\ufeff"
	return strings.HasPrefix(text[i:], e.open) && (startsWord || !e.afterSpace)
}

// end returns the offset after an enclosure whose content starts at i, or at which
// it turned out not to be closed.
func (e *enclosure) end(text string, i int) (_ int, closed bool) {
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case (c == '\n' || c == '\r') && (e.oneLine || e.close == ""):
			return i, e.close == ""
		case c == '\\' && e.escapes:
			i++
		case e.close != "" && c == e.close[0] && strings.HasPrefix(text[i:], e.close):
			return i + len(e.close), true
		}
	}
	return len(text), e.close == ""
}

// asPlaced judges a prefixed number by the kind of text that it stands in. The path
// of an entry is a citation anywhere.
func (s *surroundings) asPlaced(at spot) class {
	isPath := IsProse(prose.Extension(at.after)) || strings.HasSuffix(at.prefix, "/") && at.isInPath() || s.folders.hasName(at.parent())
	if at.Form != Prefixed || at.prefix == "" || isPath {
		return sure
	}
	// Written like this, it is as likely to be a folder, a key or a code in some data.
	isLowerCaseName := at.slug == "" && prose.IsLetter(at.prefix[0]) && at.prefix == strings.ToLower(at.prefix) && !strings.ContainsAny(at.prefix, " /")
	isBareCode := at.slug == "" && prose.IsLetter(at.prefix[len(at.prefix)-1]) && !at.isAmongWords()
	switch where := s.placeAt(at.Start); {
	case where == inCode,
		where == inString && (isLowerCaseName || isBareCode || at.isInterpolated()),
		isLowerCaseName && at.isArgument():
		return doubtful
	}
	return sure
}

// isAmongWords reports whether a word stands beside a candidate, as in a sentence.
func (at spot) isAmongWords() bool {
	lead, spaceBefore := strings.CutSuffix(strings.TrimRight(at.before, "(["), " ")
	rest, spaceAfter := strings.CutPrefix(strings.TrimLeft(at.after, ":)]"), " ")
	return spaceBefore && prose.IsLetter(prose.At(lead, len(lead)-1)) || spaceAfter && prose.IsLetter(prose.At(rest, 0))
}

// isInterpolated reports whether a candidate may be a subtraction within a string,
// as in "${ADR-3}" and "$((ADR-3))".
func (at spot) isInterpolated() bool {
	line := at.before[strings.LastIndexByte(at.before, '\n')+1:]
	isOpen := func(open, end string) bool { return strings.LastIndex(line, open) > strings.LastIndex(line, end) }
	return at.digits[0] != '0' && (isOpen("{", "}") || isOpen("$(", ")") || isOpen(`\(`, ")"))
}

// isArgument reports whether a candidate follows a command that takes a path or a branch.
func (at spot) isArgument() bool {
	lead, spaced := strings.CutSuffix(strings.TrimSuffix(at.before, "./"), " ")
	word := prose.Trailing(lead, isNameByte)
	isOption := strings.HasPrefix(word, "-") && strings.Trim(word, "-") != ""
	return spaced && (isOption || prose.IsOneOf(word, "cd", "pushd", "ls", "mkdir", "rmdir", "rm", "cp", "mv", "checkout", "switch", "branch"))
}
