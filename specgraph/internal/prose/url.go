package prose

import "strings"

// Trailing returns the bytes at the end of text that are in a class.
func Trailing(text string, class func(byte) bool) string {
	start := len(text)
	for start > 0 && class(text[start-1]) {
		start--
	}
	return text[start:]
}

// maxToken bounds the search for the start of a URL, in bytes, which keeps a long line linear.
const maxToken = 256

// Token returns the end of text, back to a space or to one of the stops.
func Token(text, stops string) string {
	return Trailing(text[max(0, len(text)-maxToken):], func(c byte) bool { return c > ' ' && strings.IndexByte(stops, c) < 0 })
}

// DestinationAfter returns where an inline link leads, if rest starts within its
// text. It looks at no more than limit bytes.
func DestinationAfter(rest string, limit int) (string, bool) {
	label, dest, ok := strings.Cut(rest[:min(len(rest), limit)], "](")
	if !ok || strings.ContainsAny(label, "[]\n") {
		return "", false
	}
	dest, _, _ = strings.Cut(dest, ")")
	return dest, true
}

// Extension returns the extension of a file that rest starts with, such as ".md", or "".
func Extension(rest string) string {
	if At(rest, 0) != '.' || At(rest, 1)-'a' >= 26 {
		return ""
	}
	return rest[:Skip(rest, 1, IsAlnum)]
}
