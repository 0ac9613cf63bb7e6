package markdown

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"ah/specgraph"
)

// head is how many bytes of a refused file are searched for frontmatter, so
// that a spec is still recognised.
const head = 64 << 10

// utf16Order detects UTF-16 by its byte order mark, or else by the zero bytes of
// its first two characters.
func utf16Order(text string) (order unicode.Endianness, ok bool) {
	switch {
	case len(text) < 4:
		return order, false
	case text[:2] == "\xff\xfe", text[0] != 0 && text[1] == 0 && text[3] == 0:
		return unicode.LittleEndian, true
	case text[:2] == "\xfe\xff", text[0] == 0 && text[1] != 0 && text[2] == 0:
		return unicode.BigEndian, true
	}
	return order, false
}

// IsUTF16 reports whether text is in UTF-16, which [Parse] does not read. It
// gives only the frontmatter's keys, with empty spans.
func IsUTF16(text string) bool {
	_, ok := utf16Order(text)
	return ok
}

func (d *Doc) refuseUTF16() bool {
	order, ok := utf16Order(d.Text)
	if !ok {
		return false
	}
	// The decoder fails on nothing: it writes U+FFFD for what it cannot read.
	decoded, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().String(d.Text[:min(len(d.Text), head)])
	if d.Front = frontmatterOf(decoded); d.Front != nil {
		d.Front.Span = specgraph.Span{}
		for i, key := range d.Front.Keys {
			d.Front.Keys[i] = Key{Name: key.Name, Value: key.Value}
		}
	}
	d.refuse(specgraph.Problem{
		Rule: specgraph.ParseError, Severity: specgraph.Error,
		Message: "the file is UTF-16, which git takes for binary and cannot merge",
		Cure:    "save it as UTF-8",
	})
	return true
}

// refuseOversize splits the text into lines, unless there is too much of it.
func (d *Doc) refuseOversize() bool {
	const hint = "split it into smaller files"
	switch n := countLines(d.Text); {
	case len(d.Text) > MaxBytes:
		d.refuse(pastLimit(specgraph.Span{}, hint, "the file is larger than the limit of %d MiB", MaxBytes>>20))
	case n-1 > MaxLines:
		d.refuse(pastLimit(specgraph.Span{}, hint, "the file is longer than the limit of %d lines", MaxLines))
	default:
		d.Lines = splitLines(d.Text, n)
		return false
	}
	d.Front = frontmatterOf(d.Text[:head])
	return true
}

func (d *Doc) refuse(why specgraph.Problem) {
	d.Lines = []Line{{Span: specgraph.At(0, len(d.Text)), Kind: Code}}
	d.Problems = append(d.Problems, why)
}

// frontmatterOf reads the frontmatter at the start of a refused file. Its own
// problem is left out, since cutting the text may have caused it.
func frontmatterOf(start string) *Frontmatter {
	d := &Doc{Text: start, Lines: splitLines(start, countLines(start))}
	if d.readFrontmatter(); d.Front != nil {
		d.Front.Problem = nil
	}
	return d.Front
}

func (d *Doc) checkUTF8() {
	if utf8.ValidString(d.Text) {
		return
	}
	for at, r := range d.Text {
		if r == utf8.RuneError && !strings.HasPrefix(d.Text[at:], "\ufffd") {
			d.Problems = append(d.Problems, specgraph.Problem{
				Span: specgraph.At(at, at+1), Rule: specgraph.ParseError, Severity: specgraph.Error,
				Message: fmt.Sprintf("byte 0x%02X is not UTF-8; the file may be Latin-1 or Windows-1252", d.Text[at]),
				Cure:    "save it as UTF-8",
			})
			return
		}
	}
}

// forParser returns text, at the same length, with spaces for no-break spaces
// and question marks for bytes that are not UTF-8.
func forParser(text string) string {
	text = strings.ReplaceAll(text, noBreakSpace, "  ")
	if utf8.ValidString(text) {
		return text
	}
	fixed := []byte(text)
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\ufffd") {
			fixed[at] = '?'
		}
	}
	return string(fixed)
}
