package prose

import (
	"strconv"
	"strings"
	"time"

	"ah/internal/series"

	"ah/specgraph"
)

// A Name is a numbered file or folder name, such as "ADR-027-ferry.md".
type Name struct {
	Prefix string // "ADR-"
	Digits string // "027"
	Rest   string // "-ferry.md"
}

// ParseName splits a name at its first number, which must be a word of its own
// or follow [RecordPrefix].
func ParseName(name string) (Name, bool) {
	start := Skip(name, 0, func(c byte) bool { return IsLetter(c) || c == '-' || c == '_' || c == ' ' })
	end := Skip(name, start, IsDigit)
	n := Name{name[:start], name[start:end], name[end:]}
	return n, start < end && EndsNumber(name, end) && (!IsLetter(At(name, start-1)) || IsOneOf(n.Prefix, RecordPrefix))
}

// EndsNumber reports whether digits that end at i are a whole number, and not
// the start of "3rd" or "3.1".
func EndsNumber(text string, i int) bool {
	return !IsAlnum(At(text, i)) && (At(text, i) != '.' || !IsDigit(At(text, i+1)))
}

func (n Name) String() string { return n.Prefix + n.Digits + n.Rest }

// Number returns the name's number.
func (n Name) Number() int { return Number(n.Digits) }

// IsDate reports whether the name starts with a date or a time, which two
// branches may well share.
func (n Name) IsDate() bool {
	hasYear := strings.HasPrefix(n.Digits, "19") || strings.HasPrefix(n.Digits, "20")
	switch len(n.Digits) {
	case len("2024"):
		return hasYear && Skip(n.Rest, 1, IsDigit) == len("-01")
	case len("240131"):
		_, dayErr := time.Parse("060102", n.Digits)
		_, monthErr := time.Parse("200601", n.Digits)
		return n.Digits[0] != '0' && dayErr == nil || hasYear && monthErr == nil
	}
	return len(n.Digits) >= len("20240131") && n.Digits[0] != '0'
}

// Renumbered returns the name with another number.
func (n Name) Renumbered(number int) Name {
	n.Digits = series.Pad(n.Digits, number)
	return n
}

// Number returns the value of digits, or -1 if they are too many.
func Number(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return -1
	}
	return int(n)
}

// Echoes returns the places in s, a title or the text of a link, that repeat a
// name's number: where it comes first, follows a word such as "ADR", or has the
// name's own padding and is not part of another id.
func Echoes(text string, s specgraph.Span, name Name) []specgraph.Span {
	var found []specgraph.Span
	part, number := s.In(text), name.Number()
	for start, end := range Digits(part) {
		if Number(part[start:end]) != number || !EndsNumber(part, end) {
			continue
		}
		word, gap := WordBefore(part, start)
		lead := strings.TrimRight(part[:start], " \t*_`#\"'")
		switch before := At(part, start-1); {
		case isRecordWord(word), word != "" && IsOneOf(word, strings.Trim(name.Prefix, "-_ ")):
		case (lead == "" || strings.HasSuffix(lead, "[") || strings.HasSuffix(lead, "|")) && !isCount(part[start:], name):
		case part[start:end] == name.Digits && len(name.Digits) > 2 && !IsAlnum(before) && before != '.' && gap != "-":
		default:
			continue
		}
		found = append(found, specgraph.At(int(s.Start)+start, int(s.Start)+end))
	}
	return found
}

// isCount reports whether text starts as "3 ferries" does, with a number that is
// part of the sentence. One before the first word of the name is the name's own.
func isCount(text string, name Name) bool {
	end := Skip(text, 0, IsDigit)
	if text[0] == '0' || At(text, end) != ' ' || At(text, end+1)-'a' >= 26 {
		return false
	}
	return !HasPrefixFold(strings.TrimLeft(name.Rest, "-_ "), text[end+1:Skip(text, end+1, IsLetter)])
}

// Renumber returns the edits that write a number at each of the spots.
func Renumber(text string, spots []specgraph.Span, number int) []specgraph.Edit {
	edits := make([]specgraph.Edit, len(spots))
	for i, spot := range spots {
		edits[i] = specgraph.Edit{Span: spot, Text: series.Pad(spot.In(text), number)}
	}
	return edits
}
