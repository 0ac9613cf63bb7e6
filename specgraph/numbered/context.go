package numbered

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/internal/series"

	"ah/specgraph/internal/prose"
)

// lookBack is how many bytes before a number can say what it cites. It keeps a
// long line of numbers linear.
const lookBack = 256

// otherThings are the words that make #N something other than a changelog entry.
var otherThings = wordSet("pr prs pull request requests mr mrs issue issues bug bugs ticket tickets " +
	"gh github gitlab discussion discussions")

// likelyOtherThings are the words after which #N is usually something else.
var likelyOtherThings = wordSet("fix fixes fixed close closes closed resolve resolves resolved " +
	"step item rule option case row line question finding goal build run")

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// hashCitation says what the #N between before and rest cites, if it may be an
// entry of a changelog. inside is set within such a changelog.
func hashCitation(before, rest string, inside bool) (spelling, bool) {
	if strings.HasSuffix(before, "&") || strings.HasSuffix(before, "](") || strings.HasPrefix(rest, "](http") {
		return spelling{}, false // a character reference, an anchor or a link elsewhere
	}
	word, lead := lastWord(before)
	attached := word != "" && strings.HasSuffix(before, word)
	if lower := strings.ToLower(word); lower == "entry" || lower == "entries" {
		if owner, _ := lastWord(lead); namesChangelog(owner) {
			word = owner
		}
	}
	lower := strings.ToLower(word)
	c := spelling{kind: changelog, where: nearest}
	switch {
	case attached && (strings.HasSuffix(lead, "](") || strings.HasPrefix(rest, "-") || strings.HasSuffix(lead, ":")):
		return c, false // the fragment of a link or an address
	case namesChangelog(word):
		if isChangelog(word) && strings.Contains(word, "/") {
			c.where, c.name = inFile, word
		}
		return c, true
	case attached || otherThings[lower] || isFileName(word):
		return c, false
	case inside:
		c.where, c.doubtful = here, likelyOtherThings[lower]
	default:
		c.doubtful = true
	}
	return c, true
}

func namesChangelog(word string) bool {
	return strings.EqualFold(word, "changelog") || isChangelog(word)
}

// revisionCitation says what the Revision N between before and rest cites.
func (s *scanner) revisionCitation(before, rest string, capital bool) spelling {
	c := spelling{kind: revisions}
	word, _ := lastWord(before)
	of := fileAfterOf(rest)
	switch id := linkedID(before); {
	case isFileName(of):
		c.where, c.name = inFile, of
	case id != "":
		c.where, c.name = inSpec, id
	case isFileName(word):
		c.where, c.name = inFile, word
	case s.doc.Dialect != "":
		c.doubtful = !capital
	default:
		c.where, c.doubtful = anywhere, true
	}
	return c
}

// lastWord returns the word or path that text ends in, and the text before it.
// It looks through what may stand between a name and its number, as in
// "`loan.md`'s" and "[it](CHANGELOG.md) §", but not through a sentence's end.
func lastWord(text string) (word, lead string) {
	text = text[max(len(text)-lookBack, 0):]
	end := trimGap(text)
	if bare := strings.TrimRight(end, "(§"); bare != end {
		end = trimGap(bare)
	}
	end = strings.TrimSuffix(strings.TrimSuffix(end, "'s"), "’s")
	end = strings.TrimRight(end, "`*_")
	if link, ok := strings.CutSuffix(end, ".md)"); ok {
		end = end[:len(link)+len(".md")]
	}
	lead = strings.TrimRightFunc(end, inPath)
	return strings.TrimLeft(end[len(lead):], "_"), lead
}

// trimGap drops the white space at the end of text, back to a blank line at most.
func trimGap(text string) string {
	trimmed := strings.TrimRightFunc(text, unicode.IsSpace)
	if strings.Count(text[len(trimmed):], "\n") > 1 {
		return ""
	}
	return trimmed
}

// linkedID returns the id of the [[link]] that text ends in, or "".
func linkedID(text string) string {
	text = trimGap(text[max(len(text)-lookBack, 0):])
	text, ok := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(text, "'s"), "’s"), "]]")
	if start := strings.LastIndex(text, "[["); ok && start >= 0 {
		return strings.TrimSpace(text[start+len("[["):])
	}
	return ""
}

// fileAfterOf returns the word in a text that starts " of WORD", or "".
func fileAfterOf(text string) string {
	text = text[:min(len(text), lookBack)]
	text, ok := strings.CutPrefix(text[series.SkipGap(text, 0):], "of")
	if !ok || series.SkipGap(text, 0) == 0 {
		return ""
	}
	text = strings.TrimLeft(text[series.SkipGap(text, 0):], "`")
	return strings.TrimRight(text[:len(text)-len(strings.TrimLeftFunc(text, inPath))], ".")
}

func inPath(r rune) bool {
	if r < utf8.RuneSelf {
		return series.IsWord(byte(r)) || r == '.' || r == '/' || r == '-'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// isFileName reports whether a word ends in an extension, as "e.g" does not.
func isFileName(word string) bool {
	ext := path.Ext(word)
	return len(ext) > 2 && len(ext) < len(word) && prose.IsLetter(ext[1]) && series.IsWord(ext[len(ext)-1])
}
