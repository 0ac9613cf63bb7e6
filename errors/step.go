package errors

import (
	"strings"
	"unicode"
)

// A Step is one command of a remediation. Steps are listed in the order in
// which to run them.
type Step struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	// Human marks a decision that must be made by a person, not by a script or an agent.
	Human bool `json:"human,omitempty"`
}

// Command joins words into a command line that a POSIX shell reads back as
// those same words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || word[0] == '~' || word[0] == '=' || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func special(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@+,%~", r)
}
