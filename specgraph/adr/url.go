package adr

import (
	"strings"

	"ah/specgraph/internal/entries"

	"ah/specgraph/internal/prose"
)

// maxURL bounds each search around a number, in bytes, which keeps a long line linear.
const maxURL = 256

// tokenStart returns where the unbroken text that i is in starts.
func tokenStart(text string, i int) int {
	start := i
	for start > max(0, i-maxURL) && text[start-1] > ' ' && text[start-1] != '[' {
		start--
	}
	return start
}

// urlBefore returns the start of the URL that i is in, without its scheme, or "".
func urlBefore(text string, i int) string {
	_, url, _ := strings.Cut(text[tokenStart(text, i):i], "://")
	return url
}

// urlAfter returns the URL of the Markdown link whose text i is in, or "".
func urlAfter(text string, i int) string {
	rest := text[i:min(len(text), i+2*maxURL)]
	label, url, ok := strings.Cut(rest, "](http")
	if !ok || strings.ContainsAny(label, "[]\n") {
		return ""
	}
	url, _, _ = strings.Cut(url, ")")
	return url
}

// nameInURL returns the number and slug with which a URL names the record that
// has a number, such as "0003-ferry", or "".
func nameInURL(url string, number int) string {
	for start, end := range prose.Digits(url) {
		if slug := entries.NameEnd(url, end); slug > end && prose.Number(url[start:end]) == number {
			return url[start:slug]
		}
	}
	return ""
}

// isPinned reports whether a URL is that of a file at one commit, which no later
// move changes.
func isPinned(url string) bool {
	_, rest, _ := strings.Cut(url, "/blob/")
	revision, _, _ := strings.Cut(rest, "/")
	return len(revision) >= 7 && strings.Trim(revision, "0123456789abcdef") == ""
}
