package report

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	aherr "ah/errors"
)

// A Printer writes text for a terminal. Whatever is passed as an argument is
// escaped, so that no spec, path or branch name can send control characters.
type Printer struct {
	w     *bufio.Writer
	color bool
	// All turns off the cutting of long lists.
	All bool
	// Width is the terminal's, in cells. With 0, as for a pipe, no line is wrapped.
	Width int
}

// NewPrinter returns a printer that uses colour if asked to.
func NewPrinter(w io.Writer, color bool) *Printer {
	return &Printer{w: bufio.NewWriter(w), color: color}
}

// Flush writes what is buffered and returns the first error of any write.
func (p *Printer) Flush() error { return p.w.Flush() }

// Styled is text with a colour, for use as an argument of [Printer.Linef].
type Styled struct{ sgr, text string }

// Good marks a pass.
func Good(text string) Styled { return Styled{"1;32", text} }

// Bad marks a failure.
func Bad(text string) Styled { return Styled{"1;31", text} }

// Warn marks what needs attention.
func Warn(text string) Styled { return Styled{"1;33", text} }

// Strong marks a name, a heading or a command.
func Strong(text string) Styled { return Styled{"1", text} }

// Faint marks an aside.
func Faint(text string) Styled { return Styled{"2", text} }

// Linef prints one line. The format must be a constant; the arguments are escaped.
func (p *Printer) Linef(format string, args ...any) { p.put(p.format(format, args)) }

// Prosef is Linef for words that may be wrapped. The lines after the first are
// indented a little further.
func (p *Printer) Prosef(format string, args ...any) {
	text := p.format(format, args)
	body := strings.TrimLeft(text, "\n")
	indent := body[:len(body)-len(strings.TrimLeft(body, " "))]
	lead := text[:len(text)-len(body)]
	p.put(lead + indent + strings.Join(wrap(body[len(indent):], p.Width-len(indent), 2), "\n  "+indent))
}

func (p *Printer) put(line string) {
	_, _ = p.w.WriteString(line + "\n") // the error is kept for Flush
}

func (p *Printer) format(format string, args []any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case int, int32, int64, float64, bool:
			safe[i] = arg
		case Styled:
			safe[i] = Escape(arg.text)
			if p.color && arg.sgr != "" && arg.text != "" {
				safe[i] = "\x1b[" + arg.sgr + "m" + Escape(arg.text) + "\x1b[0m"
			}
		default:
			safe[i] = Escape(fmt.Sprint(arg))
		}
	}
	return fmt.Sprintf(format, safe...)
}

// Steps prints commands to run, each below the reason for it.
func (p *Printer) Steps(steps []aherr.Step) {
	if len(steps) == 0 {
		return
	}
	p.Linef("\n%s", Strong("Next:"))
	for _, step := range steps {
		for _, line := range wrap(Escape(step.Description), p.Width-len("  # "), 0) {
			p.Linef("  %s", Faint("# "+line))
		}
		p.Linef("  %s", Strong(step.Command))
	}
}

// Escape returns text with control characters, direction overrides and bytes
// that are not UTF-8 spelt as in a Go string. Tabs stay.
func Escape(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafeRune) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unsafeRune(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

func unsafeRune(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// minWrap is the narrowest column that is worth wrapping to, in cells.
const minWrap = 20

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// wrap breaks escaped text at spaces into lines of at most width cells, or hang
// fewer after the first. A word that is too long stays whole, as it may be a path.
func wrap(text string, width, hang int) []string {
	if width < minWrap {
		return []string{text}
	}
	var lines []string
	start, end, room := 0, 0, width // the line so far is text[start:end], with its last space
	for word := range strings.SplitSeq(text, " ") {
		cells := runewidth.StringWidth(colorCode.ReplaceAllString(word, ""))
		if cells > room && end > start {
			lines, start, room = append(lines, text[start:end-1]), end, width-hang
		}
		end, room = end+len(word)+1, room-cells-1
	}
	return append(lines, text[start:])
}
