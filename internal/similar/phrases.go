package similar

import (
	"strings"
	"unicode"
)

// A PhraseSet is the pairs of adjacent words of a text, for [Score].
type PhraseSet map[[2]string]bool

// Phrases returns each word with the one before it. The first is paired with "".
func Phrases(words []string) PhraseSet {
	set, last := make(PhraseSet, len(words)), ""
	for _, word := range words {
		set[[2]string{last, word}], last = true, word
	}
	return set
}

// Words returns the runs of letters of a text, in lower case. Numbers are left out,
// since a repair changes them.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
