package series

import (
	"errors"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The placeholders of a pattern.
const (
	number  = "{n}"
	anyText = "{*}"
)

// MaxDigits keeps a number within an int on every platform. A longer one is no entry.
const MaxDigits = 9

// A Pattern is the text around a number. It both finds numbers and prints them.
type Pattern struct {
	Before, After string
	spaced        bool // white space separates Before from the number
}

// ParsePattern reads text that has one {n}.
func ParsePattern(text string) (Pattern, error) {
	before, after, err := cutNumber(strings.TrimSpace(text))
	p := Pattern{Before: strings.TrimSpace(before), After: after}
	p.spaced = p.Before != before
	return p, err
}

func cutNumber(text string) (before, after string, err error) {
	before, after, ok := strings.Cut(text, number)
	switch {
	case !ok:
		err = errors.New("it has no {n}")
	case strings.Contains(after, number):
		err = errors.New("it has more than one {n}")
	case !utf8.ValidString(text):
		err = errors.New("it is not valid UTF-8")
	}
	return before, after, err
}

// Print returns the pattern with digits in place of its {n}.
func (p Pattern) Print(digits string) string {
	if p.spaced {
		return p.Before + " " + digits + p.After
	}
	return p.Before + digits + p.After
}

// Find returns where the digits are, if text has the pattern at an offset in any
// letter case. They may be the start of something longer, such as "3a".
func (p Pattern) Find(text string, at int) (start, end int, ok bool) {
	start = at + len(p.Before)
	if start > len(text) || !strings.EqualFold(text[at:start], p.Before) {
		return 0, 0, false
	}
	if p.spaced {
		if at, start = start, SkipGap(text, start); start == at {
			return 0, 0, false
		}
	}
	end, ok = DigitsAt(text, start)
	return start, end, ok && strings.HasPrefix(text[end:], p.After)
}

// Match is [Pattern.Find] for digits that are a whole number.
func (p Pattern) Match(text string, at int) (start, end int, ok bool) {
	start, end, ok = p.Find(text, at)
	return start, end, ok && (p.After != "" || EndsNumber(text[end:]))
}

// Starts yields each offset at which text has what comes before the pattern's number,
// which must not be empty.
func (p Pattern) Starts(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(p.Before) {
			n := strings.Index(text[at:], p.Before)
			if at += n; n < 0 || !yield(at) {
				return
			}
		}
	}
}

// DigitsAt returns the end of the digits at an offset. It is not ok if there are
// none, or too many.
func DigitsAt(text string, at int) (end int, ok bool) {
	for end = at; end < len(text) && isDigit(text[end]); {
		end++
	}
	return end, at < end && end-at <= MaxDigits
}

// EndsNumber reports whether digits followed by rest are a number of their own,
// and not the start of 3a, 1.2 or 2026-10-04.
func EndsNumber(rest string) bool {
	switch {
	case rest == "":
		return true
	case len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]):
		return false
	case rest[0] == '-':
		second, ok := DigitsAt(rest, 1)
		return !ok || !StartsWithDashedDigit(rest[second:])
	}
	return !IsWord(rest[0]) || rest[0] == '_' && (len(rest) == 1 || !IsWord(rest[1]) || rest[1] == '_')
}

// StartsWithDashedDigit reports whether text starts as "-1" does.
func StartsWithDashedDigit(text string) bool {
	return len(text) > 1 && text[0] == '-' && isDigit(text[1])
}

// SkipGap returns the offset after the white space at an offset. It crosses one
// line end, as prose is wrapped anywhere, but not a blank line.
func SkipGap(text string, at int) int {
	for wrapped := false; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !unicode.IsSpace(r) || r == '\n' && wrapped {
			break
		}
		wrapped = wrapped || r == '\n'
		at += size
	}
	return at
}

func isDigit(c byte) bool { return c-'0' < 10 }

// IsWord reports whether c is an ASCII letter, a digit or an underscore.
func IsWord(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 26 || c == '_' }

// A LinePattern matches the lines that define entries.
type LinePattern struct {
	// ID is how such a line writes an entry's id, without markup: "D-{n}" for "## D-{n}:".
	ID Pattern
	// IsHeading says that the line is a Markdown heading.
	IsHeading bool

	expr *regexp.Regexp
}

const blank = `[ \t\x{a0}]`

// lineSyntax turns the quoted text of a pattern into an expression that accepts
// any spacing, bullet and checkbox.
var lineSyntax = strings.NewReplacer(
	`\{\*\}`, `.*?`, `\[ \]`, `\[.\]`, `\[x\]`, `\[.\]`,
	` \| `, blank+`*\|`+blank+`*`, `\| `, `\|`+blank+`*`, ` \|`, blank+`*\|`, ` `, blank+`+`,
)

// ParseLine reads a pattern for lines.
func ParseLine(text string) (LinePattern, error) {
	before, after, err := cutNumber(strings.TrimLeft(text, " \t"))
	if err != nil {
		return LinePattern{}, err
	}
	p := LinePattern{IsHeading: strings.HasPrefix(strings.TrimLeft(before, "#"), " ") && before[0] == '#'}
	idStart := strings.LastIndexFunc(before, func(r rune) bool { return strings.ContainsRune("#*|:\"'`[]{}<>=~", r) }) + 1
	p.ID, _ = ParsePattern(strings.TrimLeft(before[idStart:], "-+_ ") + number) // it has its {n}

	lead := `^` + blank + `*`
	if rest, ok := strings.CutPrefix(before, anyText); ok {
		lead, before = "", rest
	} else if len(before) > 1 && strings.IndexByte("-*+", before[0]) >= 0 && before[1] == ' ' {
		lead, before = lead+`[-*+]`, before[1:]
	}
	translate := func(text string) string { return lineSyntax.Replace(regexp.QuoteMeta(text)) }
	p.expr, err = regexp.Compile(lead + translate(before) + `(\d+)` + translate(after))
	return p, err
}

// Numbers returns the start and end of each number that a line defines. There is
// one at most, unless the pattern starts with {*}.
func (p LinePattern) Numbers(line string) (found [][2]int) {
	if !strings.Contains(line, strings.TrimSpace(p.ID.Before[strings.LastIndexByte(p.ID.Before, ' ')+1:])) {
		return nil
	}
	for _, match := range p.expr.FindAllStringSubmatchIndex(line, -1) {
		start, end := match[2], match[3]
		rest := line[end:]
		hasSubID := len(rest) > 1 && rest[0] == '-' && IsWord(rest[1]) && match[1] == end
		if end-start <= MaxDigits && (match[1] > end && !isDigit(rest[0]) || EndsNumber(rest) && !hasSubID) {
			found = append(found, [2]int{start, end})
		}
	}
	return found
}
