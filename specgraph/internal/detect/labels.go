package detect

import (
	"path"
	"slices"
	"strings"
)

// numberEntries reports whether most marks of a file show that their numbers were
// given out in turn. The number of a pin or a quarter is part of its name.
func numberEntries(file string, marks []mark) bool {
	return most(marks, func(m mark) bool { return m.numbersEntry(file) })
}

func (m mark) numbersEntry(file string) bool {
	w := words(m.prefix)
	if len(w) == 0 {
		return true
	}
	last := w[len(w)-1]
	switch {
	case partWords.hasAny(words(m.column)) && !idWords.has(w[0]), len(w) == 1 && partWords.has(last) && len(m.digits) < 3:
		return false
	case idWords.has(last) || recordWords.has(last) || entryWords.has(last) || m.isPadded():
		return true
	case strings.HasSuffix(m.prefix, " "): // "Step 3", and not "Python 3"
		return orderWords.has(last)
	case strings.ContainsAny(m.prefix, "-_"):
		return true
	case m.separator != "" && (m.prefix == "D" || m.prefix == "R"): // a decision or a requirement
		return true
	}
	return m.column == "#" || m.column == "no" || slices.Contains(words(m.column), "id") || m.isExplained(file)
}

// isExplained reports whether the prefix is short for a word near it, as "Q" is
// below "Open questions".
func (m mark) isExplained(file string) bool {
	around := slices.Concat(m.under, []string{m.columns, path.Base(file), path.Base(path.Dir(file))})
	prefix := strings.ToLower(m.prefix)
	return slices.ContainsFunc(words(strings.Join(around, " ")), func(word string) bool {
		return entryWords.has(word) && (word[0] == prefix[0] || word[0] == prefix[len(prefix)-1])
	})
}
