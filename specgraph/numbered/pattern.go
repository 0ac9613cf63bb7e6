package numbered

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// A pattern is the text around a number.
type pattern struct {
	before, after string
	spaced        bool // white space separates before from the number
}

func parsePattern(text string) (pattern, bool) {
	before, after, ok := strings.Cut(strings.TrimSpace(text), "{n}")
	p := pattern{before: strings.TrimSpace(before), after: after}
	p.spaced = p.before != before
	return p, ok && !strings.Contains(after, "{n}")
}

// match returns where the number is, if text has the pattern at an offset.
func (p pattern) match(text string, at int) (specgraph.Span, bool) {
	at += len(p.before)
	if at > len(text) || !strings.EqualFold(text[at-len(p.before):at], p.before) {
		return specgraph.Span{}, false
	}
	if p.spaced {
		next := skipGap(text, at)
		if next == at {
			return specgraph.Span{}, false
		}
		at = next
	}
	digits, ok := digitsAt(text, at)
	rest := text[digits.End:]
	return digits, ok && strings.HasPrefix(rest, p.after) && (p.after != "" || endsNumber(rest))
}

// maxDigits keeps a number within an int on every platform.
const maxDigits = 9

func digitsAt(text string, at int) (specgraph.Span, bool) {
	end := at
	for end < len(text) && prose.IsDigit(text[end]) {
		end++
	}
	return specgraph.At(at, end), at < end && end-at <= maxDigits
}

// endsNumber reports whether digits followed by rest are a number of their own,
// and not the start of 3a, 1.2 or 2026-10-04.
func endsNumber(rest string) bool {
	switch {
	case rest == "":
		return true
	case len(rest) > 1 && rest[0] == '.' && prose.IsDigit(rest[1]):
		return false
	case rest[0] == '-':
		second, ok := digitsAt(rest, 1)
		return !ok || !startsWithDashedDigit(rest[second.End:])
	}
	return !isWord(rest[0]) || rest[0] == '_' && (len(rest) == 1 || !isWord(rest[1]) || rest[1] == '_')
}

func startsWithDashedDigit(s string) bool { return len(s) > 1 && s[0] == '-' && prose.IsDigit(s[1]) }

// startsWord reports whether an offset is not in the middle of a word. An
// underscore may be emphasis.
func startsWord(text string, at int) bool {
	for n := 0; n < 2 && at > 0 && text[at-1] == '_'; n++ {
		at--
	}
	return at == 0 || !isWord(text[at-1])
}

// skipGap returns the offset after the white space at an offset. It crosses one
// line end, as prose is wrapped anywhere, but not a blank line.
func skipGap(text string, at int) int {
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

func isWord(c byte) bool { return prose.IsAlnum(c) || c == '_' }

// numberIn returns the value of the digits that digitsAt found.
func numberIn(text string, digits specgraph.Span) int {
	n, _ := strconv.Atoi(digits.In(text))
	return n
}

// respell returns the edit that writes n over the digits, with their padding.
func respell(text string, digits specgraph.Span, n int) []specgraph.Edit {
	width := 0
	if old := digits.In(text); old[0] == '0' {
		width = len(old)
	}
	return []specgraph.Edit{{Span: digits, Text: fmt.Sprintf("%0*d", width, n)}}
}
