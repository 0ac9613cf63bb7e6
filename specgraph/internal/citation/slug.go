package citation

import (
	"strings"
	"unicode"

	"ah/specgraph/internal/prose"
)

// SlugFits reports whether what follows a number, such as "-ferry", lets it mean
// the entry whose name goes on with own. It does if it has whole words of that name,
// in order, and then at most a sub-id or an ending such as "-style".
func SlugFits(slug, own string) bool {
	words := slugWords(slug)
	if n := len(words); own == "" || n == 0 || n == 1 && mayBeEnding(words[0]) {
		return true
	}
	rest := slugWords(own)
	for len(words) > 0 {
		for len(rest) > 0 && !strings.EqualFold(rest[0], words[0]) {
			rest = rest[1:]
		}
		if len(rest) == 0 {
			break
		}
		words, rest = words[1:], rest[1:]
	}
	return len(words) == 0 || isEnding(strings.Join(words, "")) || isSubID(words)
}

func slugWords(slug string) []string {
	return strings.FieldsFunc(slug, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isSubID reports whether words name a part of an entry, as "AC-1", "B" and "section-2" do.
func isSubID(words []string) bool {
	label := strings.TrimRight(strings.Join(words, ""), "0123456789")
	isCapitals := label == strings.ToUpper(label) && prose.Skip(label, 0, prose.IsAlnum) == len(label)
	isNumbered := len(label) < len(strings.Join(words, ""))
	return len(label) <= 1 || isNumbered && (isCapitals && len(label) <= 6 || prose.IsOneOf(label, "section", "part", "step", "phase", "option", "rev", "amendment"))
}

// isEnding reports whether a word makes an adjective or a compound of a citation.
func isEnding(word string) bool {
	return prose.IsOneOf(word, "style", "like", "era", "specific", "compliant", "conformant", "compatible", "aware", "driven", "only", "safe", "bound",
		"followup", "amendment", "based", "related", "mandated", "required", "defined", "approved", "aligned")
}

// mayBeEnding reports whether the one word after a number may as well be an ending or a
// sub-id as another entry's slug: "inspired" and "embedded" look alike, as do "AC" and "API".
func mayBeEnding(word string) bool {
	return strings.HasSuffix(word, "ed") || len(word) > 1 && word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// asSlugged judges a prefixed number by a slug that [SlugFits] cannot decide on.
func (at spot) asSlugged() class {
	words := slugWords(at.slug)
	isUndecided := len(words) == 1 && mayBeEnding(words[0]) && !isEnding(words[0]) && !isSubID(words)
	if at.Form == Prefixed && !at.InFile && isUndecided && prose.Extension(at.after) == "" {
		return doubtful
	}
	return sure
}
