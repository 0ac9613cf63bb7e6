package similar

import (
	"strings"
	"unicode"
)

// A PhraseSet is the pairs of adjacent words of a text, for [Score].
type PhraseSet map[[2]string]bool

// Phrases returns each word with the one before it. The first is paired with "".
func Phrases(words []string) PhraseSet {
	set := make(PhraseSet, len(words))
	for i := range words {
		set[phraseAt(words, i)] = true
	}
	return set
}

func phraseAt(words []string, i int) [2]string {
	if i == 0 {
		return [2]string{"", words[0]}
	}
	return [2]string{words[i-1], words[i]}
}

// Words returns the runs of letters of a text, in lower case. Numbers are left out,
// since a repair changes them.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
