package citation

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// surroundings are the file around a candidate.
type surroundings struct {
	path, text  string
	md          *markdown.Doc
	isProse     bool
	folders     Folders
	stretches   []stretch         // the places of the text, once they are needed
	definitions map[string]string // the destinations of link references, once they are needed
}

// reach bounds each search around a candidate, in bytes, which keeps a long line linear.
const reach = 256

// A spot is a candidate and the text on either side of it.
type spot struct {
	Candidate
	before, prefix, digits, slug, after string
}

// classify returns a candidate's class. If it labels a link that may lead to its
// entry, dest is that link's destination.
func (s *surroundings) classify(c Candidate, l *specgraph.Link) (_ class, dest string) {
	start, end := int(c.Digits.Start), int(l.Span.End)
	at := spot{
		Candidate: c, before: s.text[max(0, c.Start-reach):c.Start], prefix: s.text[c.Start:start],
		digits: c.Digits.In(s.text), slug: s.text[c.Digits.End:end], after: s.text[end:min(len(s.text), end+reach)],
	}
	switch {
	case c.Form == Fixed:
		return sure, ""
	case at.isInHostName() || isPinned(at.urlBefore()):
		return unrelated, ""
	case c.Consecutive:
		return s.asPlaced(at), ""
	case at.isRangeEnd():
		return doubtful, ""
	}
	inLabel, dest := s.asLabel(at, end)
	return max(inLabel, s.asWord(at, l.Type.Index), s.asPath(at), s.asPlaced(at), s.asForeign(at), at.asSlugged()), dest
}

// asWord judges a candidate by the characters that touch it.
func (s *surroundings) asWord(at spot, opensRow bool) class {
	switch {
	case at.Form == Bare && !opensRow:
		return doubtful
	case at.Form != Prefixed:
		return sure
	}
	last, word := prose.At(at.before, len(at.before)-1), strings.TrimRight(at.prefix, "-_ #/\u00a0")
	if strings.HasSuffix(at.before, `\n`) || strings.HasSuffix(at.before, `\t`) {
		last = ' '
	}
	lead := prose.Trailing(strings.TrimSuffix(at.before, "-"), prose.IsAlnum)
	isCapital := at.prefix != strings.ToLower(at.prefix)
	isShort := len(at.digits) < 3 && at.slug == ""
	switch {
	case prose.IsAlnum(last) && isCapital && last >= 'a',
		!isCapital && word == at.prefix && !at.isFileName(),
		at.isInSnakeCase():
		return doubtful // a name in code
	case prose.IsAlnum(last),
		last == '-' && lead != "" && lead == strings.ToUpper(lead) && !prose.IsDigit(lead[len(lead)-1]):
		return unrelated // a longer word or id
	case isShort && strings.HasSuffix(at.prefix, "/") && !at.isInPath():
		return unrelated // a division
	case isShort && !isCapital && !s.isProse, at.isAmount(),
		last == '-' && lead != "" && !isCapital && at.slug == "",
		at.Plural && !strings.HasSuffix(at.prefix, "/"):
		return doubtful
	}
	return sure
}

// isAmount reports whether a number goes on as a sum, a share or a time does: "ADR 3,000", "ADR 3%".
func (at spot) isAmount() bool {
	if at.slug != "" || at.digits[0] == '0' || strings.TrimRight(at.prefix, " \u00a0") == at.prefix {
		return false
	}
	unit, _ := utf8.DecodeRuneInString(strings.TrimLeft(at.after, " \u00a0"))
	hasMoreDigits := strings.IndexAny(at.after, ",:'") == 0 && prose.IsDigit(prose.At(at.after, 1))
	return hasMoreDigits || unit == '%' || unicode.Is(unicode.Sc, unit)
}

// isInSnakeCase is false for the underscores of emphasis.
func (at spot) isInSnakeCase() bool {
	lead, rest := strings.TrimRight(at.before, "_"), strings.TrimLeft(at.after, "_")
	return lead != at.before && prose.IsAlnum(prose.At(lead, len(lead)-1)) || rest != at.after && prose.IsAlnum(prose.At(rest, 0))
}

func (at spot) isFileName() bool { return strings.HasPrefix(at.after, ".md") }

func (at spot) isInPath() bool { return strings.HasSuffix(at.before, "/") }

// parent returns the name of the folder that is written before a candidate, or "".
func (at spot) parent() string {
	if !at.isInPath() {
		return ""
	}
	return prose.Trailing(at.before[:len(at.before)-1], isNameByte)
}

// asPath judges a candidate that is part of a path, or the name of a branch.
func (s *surroundings) asPath(at spot) class {
	ext, parent := prose.Extension(at.after), at.parent()
	isRelative := strings.Trim(parent, ".") == ""
	switch isName := at.Form == Named || at.Form == Folder; {
	case at.Form == Folder && ext != "":
		return unrelated
	case IsProse(ext) || s.folders.hasName(parent) || at.Form == Named && ext != "":
		return sure
	case at.Form == Folder:
		return s.asFolder(at, parent, isRelative)
	case isName && !isRelative && !s.isProse && at.urlBefore() == "" && !at.isSitePath():
		return unrelated
	case !isName && !at.InFile && at.isLowerCaseFileName(parent, ext):
		return unrelated
	}
	return sure
}

// isLowerCaseFileName reports whether a prefixed number is a whole name in a path,
// as in "checks/adr-0003" or "adr-0003.go".
func (at spot) isLowerCaseFileName(parent, ext string) bool {
	isSegment := parent != "" && !prose.IsDigit(parent[len(parent)-1]) || ext != "" || strings.HasPrefix(at.after, "/") && prose.IsLetter(prose.At(at.after, 1))
	return isSegment && at.prefix == strings.ToLower(at.prefix) && !strings.HasSuffix(at.prefix, "/")
}

func (at spot) isSitePath() bool {
	return strings.HasPrefix(prose.Trailing(at.before, isPathByte), "/")
}

// asFolder judges the name of an entry's folder that does not follow its parent's.
func (s *surroundings) asFolder(at spot, parent string, isRelative bool) class {
	goesOn := strings.HasPrefix(at.after, "/")
	inside := at.after[:prose.Skip(at.after, 0, isPathByte)]
	word := prose.Trailing(strings.TrimRight(at.before, " \t:`*\"'[("), prose.IsLetter)
	switch {
	case isRelative && goesOn && IsProse(strings.TrimRight(inside, ".")):
		return sure
	case !isRelative && (goesOn || prose.IsOneOf(parent, "test", "tests", "src")):
		return unrelated // another folder of that name
	case at.Own:
		return sure
	case !isRelative, prose.IsOneOf(word, "branch", "branches", "checkout", "switch", "origin"):
		return doubtful
	case s.isProse, prose.IsOneOf(word, "spec", "feature"):
		return sure
	}
	return doubtful
}

// rangeMarks join the ends of a range. The words must stand between spaces.
var rangeMarks = []string{"...", "..", "…", "--", "-", "–", "—", "~", "〜", "to", "through", "thru"}

// padding is what may stand between an end of a range and its mark.
const padding = " \t\u00a0`*"

// isRangeEnd reports whether a candidate is one end of a range. A range cannot
// follow a renumbering, since its members do not move together.
func (at spot) isRangeEnd() bool {
	if at.slug != "" {
		return false
	}
	before, after := strings.TrimRight(at.before, padding), strings.TrimLeft(at.after, padding)
	for _, mark := range rangeMarks {
		gap := padding
		if prose.IsLetter(mark[0]) {
			gap += "\r\n"
		}
		if rest, ok := strings.CutPrefix(after, mark); ok && at.opensRange(strings.TrimLeft(rest, gap)) {
			return true
		}
		if lead, ok := strings.CutSuffix(before, mark); ok && at.closesRange(strings.TrimRight(lead, gap)) {
			return true
		}
	}
	return false
}

func (at spot) opensRange(rest string) bool {
	rest, prefixed := strings.CutPrefix(rest, at.prefix)
	end := prose.Skip(rest, 0, prose.IsDigit)
	isAlike := prefixed && at.prefix != "" || end == len(at.digits) || at.digits[0] != '0' && end == len(at.digits)+1 && end < 4
	return isAlike && prose.EndsNumber(rest, end) && prose.SlugEnd(rest, end) == end && prose.Number(rest[:end]) > prose.Number(at.digits)
}

func (at spot) closesRange(lead string) bool {
	digits := prose.Trailing(lead, prose.IsDigit)
	return digits != "" && strings.HasSuffix(lead[:len(lead)-len(digits)], at.prefix) && prose.Number(digits) < prose.Number(at.digits)
}

func isNameByte(c byte) bool { return prose.IsAlnum(c) || c == '-' || c == '_' || c == '.' }

// IsProse reports whether a path has the extension of a language for documents.
func IsProse(file string) bool {
	return specgraph.IsPage(file) || prose.IsOneOf(path.Ext(file), ".rst", ".adoc", ".asciidoc", ".txt")
}
