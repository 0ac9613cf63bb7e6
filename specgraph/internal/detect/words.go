package detect

import (
	"regexp"
	"slices"
	"strings"
)

// A wordSet holds words in lower case.
type wordSet map[string]bool

func newWordSet(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// has reports whether the set holds a word or its singular, in any letter case.
func (s wordSet) has(word string) bool {
	word = strings.ToLower(word)
	return s[word] || len(word) > 3 && s[strings.TrimSuffix(word, "s")]
}

func (s wordSet) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

// words splits a text at all that is not an ASCII letter.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
}

var (
	// recordFolders name a folder of records or proposals.
	recordFolders = newWordSet("adr madr rfc rfd bip eip jep kep pep decisions proposals enhancements")
	// workFolders name a folder that may hold records, or as well the chapters of one document.
	workFolders = newWordSet("design decision proposal spec specification requirement feature task ticket stories record")
	// exampleFolders hold what is there to be copied.
	exampleFolders = newWordSet("template example sample __snapshots__")
	// migrationFolders hold changes to a database.
	migrationFolders = newWordSet("migration migrate alembic flyway")

	// recordWords make the number after them an id, as in "Proposal 12".
	recordWords = newWordSet("adr rfc rfd dr decision record proposal enhancement requirement req spec feature task ticket story bug issue")
	// idWords are the usual prefixes of ids, which need no hyphen or zeros.
	idWords = newWordSet("ac br chk dec fr inv nfr oq sc sr tc uc us")
	// entryWords name what a list gives numbers to.
	entryWords = newWordSet(`action alternative amendment answer article assumption case clause constraint criteria criterion decision
		entry experiment faq feature finding gap goal guideline hypotheses hypothesis invariant issue item iteration note objective option
		pattern policies policy principle proposal question recommendation requirement risk rule scenario stories story task test threat`)
	// partWords name a thing whose number is not the writer's to choose.
	partWords = newWordSet("adc channel com connector cpu dac dma gpio gpu irq key led model pin port pwm register signal sku slot spi uart usb")
	// orderWords give the number after them a place in a course or a book.
	orderWords = newWordSet(`appendix book challenge chapter ch chap class demo episode ep example exercise ex fig figure
		homework hw lab lecture lesson listing module page part phase problem question round section session slide
		stage step table tip topic tutorial unit volume vol`)
	// measureWords make the number after them a date, a version or a rank, which cannot be changed.
	measureWords = newWordSet(`day week month year sprint quarter fy version v release rc priority p level tier top
		january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep oct nov dec`)
	// trackerWords make the number after them one that a tracker gave out.
	trackerWords = newWordSet("issue pr mr gh bug")
	// standardWords start the names of standards and algorithms.
	standardWords = newWordSet("aes cve cwe ecma es ghsa http ieee iec ipv iso md sha tls utf")

	// citingFileWords name a file whose ids are never definitions.
	citingFileWords = newWordSet("template changelog changes history news")
	// mentionWords name a file or section that lists ids defined elsewhere.
	mentionWords = newWordSet("coverage traceability contents toc index")
	// reviewWords name one that does so if its ids are repeats, and may otherwise be its topic.
	reviewWords = newWordSet("audit checklist design mapping matrix note plan progress report review status summary task test trace verification")
	// followUpWords start or end the title of a line that adds to an entry, and remarkWords are the whole of one.
	followUpWords = newWordSet("addendum amended amendment clarification cont continued correction erratum followup postscript rationale revised revisited")
	remarkWords   = newWordSet("consequences context detail discussion note outcome result review status update updated")
	// companionWords start or end the name of a file that goes with an entry.
	companionWords = newWordSet("addendum amendment annex appendix attachment checklist faq note plan report review summary supplement")

	proseExtensions = newWordSet(".md .markdown .mdx .rst .adoc .asciidoc")
	// codeExtensions are those of the files that may be run in the order of their numbers.
	codeExtensions = newWordSet(".sql .cql .py .rb .js .mjs .cjs .ts .go .php .java .kt .cs .ex .exs .rs .sh .xml .yaml .yml .json")
)

// copyFolder matches the name of a folder that holds a translation or a version of its neighbours.
var copyFolder = regexp.MustCompile(`(?i)^((ar|cn|de|en|es|fr|ja|jp|ko|nl|pl|pt|ru|sv|tr|uk|vi|zh)([-_][a-z]{2,4})?|(v|version-)?\d+(\.\w+)+|v\d+)$`)

// isCapitals reports whether a word is written as the prefix of an id is.
func isCapitals(word string) bool {
	return word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// isNeverID reports whether the number after a word is known not to be an id.
func isNeverID(word string) bool {
	return orderWords.has(word) || measureWords.has(word) || standardWords.has(word)
}
