package yamlfile

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
)

// readText sets f.text to the file in UTF-8, with LF line ends and no byte
// order mark.
func (f *File) readText(data []byte) error {
	const saveAsUTF8 = "save the file as UTF-8"
	if limit := cmp.Or(f.opts.MaxBytes, DefaultMaxBytes); len(data) > limit {
		return f.fail(1, 1, "shorten the file", "the file is larger than the limit of %d bytes", limit)
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		decoded, err := textunicode.UTF16(textunicode.LittleEndian, textunicode.ExpectBOM).NewDecoder().Bytes(data)
		if err != nil || bytes.Contains(decoded, []byte(string(utf8.RuneError))) {
			return f.fail(1, 1, saveAsUTF8, "the file is damaged UTF-16")
		}
		data = decoded
	}
	f.text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(string(data), "\ufeff"))
	for line, text := range strings.Split(f.text, "\n") {
		if strings.HasPrefix(text, "<<<<<<< ") {
			return f.fail(line+1, 1, "resolve the conflict", "the file has conflict markers")
		}
		column := 0
		for i, r := range text {
			column++
			switch {
			case r == 0:
				return f.fail(line+1, column, saveAsUTF8, "a NUL byte: the file is UTF-16 without a byte order mark, UTF-32 or binary")
			case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
				return f.fail(line+1, column, saveAsUTF8, "byte %#x is not UTF-8: the file may be Latin-1 or Windows-1252", text[i])
			case unicode.IsControl(r) && !strings.ContainsRune("\t\u0085", r):
				return f.fail(line+1, column, "delete it", "the control character %U", r)
			}
		}
	}
	return nil
}

// oddSpace reports whether r is invisible or looks like a space, but is ordinary text to YAML.
func oddSpace(r rune) bool {
	return r != ' ' && unicode.Is(unicode.Zs, r) || r == '\u200b' || r == '\ufeff'
}

// findOddSpace returns an error for the first odd space in the given lines,
// comments aside, or nil if they have none.
func (f *File) findOddSpace(first, last int) error {
	for i, text := range strings.Split(f.text, "\n") {
		text, _, _ = strings.Cut(text, "#")
		if at := strings.IndexFunc(text, oddSpace); at >= 0 && first <= i+1 && i+1 <= last {
			r, _ := utf8.DecodeRuneInString(text[at:])
			return f.fail(i+1, utf8.RuneCountInString(text[:at])+1, "replace it with a plain space",
				"a non-breaking or other special space (%U), which YAML does not read as a space", r)
		}
	}
	return nil
}

// findTab is like findOddSpace, for a tab in a line's indentation.
func (f *File) findTab(first, last int) error {
	for i, text := range strings.Split(f.text, "\n") {
		if rest := strings.TrimLeft(text, " -"); strings.HasPrefix(rest, "\t") && first <= i+1 && i+1 <= last {
			return f.fail(i+1, len(text)-len(rest)+1, "indent with spaces", "a tab, which YAML does not allow as indentation")
		}
	}
	return nil
}
