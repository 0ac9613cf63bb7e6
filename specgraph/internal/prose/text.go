// Package prose holds what the readers of prose dialects share: numbered names,
// and the placing of links in a document that another reader has begun.
package prose

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return IsDigit(c) || IsLetter(c) }

// At returns the byte at i, or 0 outside the text.
func At(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// Skip returns the index of the first byte from i on that is not in the class.
func Skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// HasPrefixFold is [strings.HasPrefix] in any letter case.
func HasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// IsOneOf reports whether word is among words, in any letter case.
func IsOneOf(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

// Digits yields the start and end of each run of digits.
func Digits(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := nextDigit(text, 0); i < len(text); i = nextDigit(text, i) {
			start := i
			if i = Skip(text, i, IsDigit); !yield(start, i) {
				return
			}
		}
	}
}

// nextDigit returns the index of the first digit from i on, or len(text). Every byte of
// a repository may come through here, so it tests eight at a time.
func nextDigit(text string, i int) int {
	const each = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[i:i+8])) ^ '0'*each // a digit is now below 10
		if below := (word - 10*each) &^ word & (0x80 * each); below != 0 {
			return i + bits.TrailingZeros64(below)/8
		}
	}
	for i < len(text) && !IsDigit(text[i]) {
		i++
	}
	return i
}

// WordBefore returns the letters before at, and the gap after them: at most two
// characters that join a word to a number, as in "ADR-4" or "decision #4".
func WordBefore(text string, at int) (word, gap string) {
	end := at
	for range 2 {
		r, size := utf8.DecodeLastRuneInString(text[:end])
		if !strings.ContainsRune("-_ #/\u00a0\u2011", r) {
			break
		}
		end -= size
	}
	start := end
	for IsLetter(At(text, start-1)) {
		start--
	}
	return text[start:end], text[end:at]
}

// InRange reports whether the digits from start to end, with the prefix that
// stands before them, are one end of a range such as "T010-T014". A range cannot
// follow a renumbering, since its members do not move together.
func InRange(text, prefix string, start, end int) bool {
	for _, dash := range []string{"-", "–", "..", "〜", "~"} {
		if after, ok := strings.CutPrefix(text[end:], dash); ok {
			after = strings.TrimPrefix(after, prefix)
			if n := Skip(after, 0, IsDigit); n == end-start && EndsNumber(after, n) && SlugEnd(after, n) == n {
				return true
			}
		}
		if before, ok := strings.CutSuffix(text[:start-len(prefix)], dash); ok && IsDigit(At(before, len(before)-1)) &&
			strings.HasSuffix(strings.TrimRight(before, "0123456789"), prefix) {
			return true
		}
	}
	return false
}

// maxSlug is the longest name that file systems take, in bytes.
const maxSlug = 255

// SlugEnd returns the end of the "-some-name" that starts at i. That is i if it
// has no letter, as the rest of a range or a date has not.
func SlugEnd(text string, i int) int {
	end, worded := i, false
	if c := At(text, i); c != '-' && c != '_' {
		return end
	}
	for limit := min(len(text), i+maxSlug); i < limit; {
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if worded = worded || unicode.IsLetter(r); worded {
				end = i
			}
		case r != '-' && r != '_' && (r != '.' || !IsDigit(At(text, i))):
			return end
		}
	}
	return end
}

// Body returns the start of the first line after a heading.
func Body(md *markdown.Doc, h markdown.Heading) int32 {
	i := h.Line
	for i+1 < len(md.Lines) && md.Lines[i].Span.End < h.Title.End {
		i++
	}
	// A line of a heading that opens none is an underline.
	_, opensHeading := slices.BinarySearchFunc(md.Headings, i+1, func(h markdown.Heading, line int) int { return h.Line - line })
	if next := i + 1; next < len(md.Lines) && md.Lines[next].Kind == markdown.HeadingLine && !opensHeading &&
		strings.Trim(md.Lines[next].Content.In(md.Text), "=-") == "" {
		i = next
	}
	return md.Lines[i].Span.End
}

// Under returns the files of g that are below a folder.
func Under(g *specgraph.Graph, dir string) []*specgraph.File {
	files := g.Files()
	if dir == "." {
		return files
	}
	find := func(at string) int {
		i, _ := slices.BinarySearchFunc(files, at, func(f *specgraph.File, at string) int { return strings.Compare(f.Path, at) })
		return i
	}
	return files[find(dir+"/"):find(dir+"0")] // "0" follows "/"
}

// MoveFolder adds to paths the new path of each file of g below from.
func MoveFolder(paths map[string]string, g *specgraph.Graph, from, to string) {
	for _, f := range Under(g, from) {
		paths[f.Path] = to + f.Path[len(from):]
	}
}

// ReadRegular returns the text of a file. Anything else at the path, such as a
// symbolic link or a folder, is [fs.ErrNotExist].
func ReadRegular(tree fs.FS, file string) (string, error) {
	info, err := fs.Lstat(tree, file)
	if errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular() {
		err = fs.ErrNotExist
	}
	if err != nil {
		return "", err
	}
	data, err := fs.ReadFile(tree, file)
	return string(data), err
}

// Words returns the runs of ASCII letters in a text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
}

// IsShown reports whether a line is running text.
func IsShown(line markdown.Line) bool {
	return line.Kind == markdown.Prose || line.Kind == markdown.Item || line.Kind == markdown.Quote
}

// BlockEnd returns the end of the item, paragraph or section that starts lines.
func BlockEnd(lines []markdown.Line) int32 {
	first, end := lines[0], lines[0].Span.End
	for _, line := range lines[1:] {
		if line.Kind == markdown.Blank {
			continue
		}
		inside := line.Depth > first.Depth || line.Depth == first.Depth && line.Kind != markdown.Item && (first.Depth > 0 || line.Span.Start == end)
		if line.Kind == markdown.HeadingLine || !inside && first.Kind != markdown.HeadingLine {
			break
		}
		end = line.Span.End
	}
	return end
}
