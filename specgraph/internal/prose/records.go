package prose

import "slices"

// RecordPrefix is how text cites a decision record. Formats other than that one
// know it because version 1 approval digests fix where any Markdown link repeats its
// target's number, and which words start no id of their own.
const RecordPrefix = "ADR"

// isRecordWord reports whether a word calls the number after it a record's.
func isRecordWord(word string) bool { return IsOneOf(word, RecordPrefix, "madr", "decision", "record") }

// IsRecordPrefix reports whether the start of a name, such as "ADR-", calls it a record.
func IsRecordPrefix(prefix string) bool {
	return slices.ContainsFunc(Words(prefix), func(word string) bool { return isRecordWord(word) || IsOneOf(word, "ad", "dr") })
}
