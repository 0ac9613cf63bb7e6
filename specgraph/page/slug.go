package page

import (
	"bufio"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// explicitID returns the x of a title that ends with `{#x}`, or "".
func explicitID(title string) string {
	i := strings.LastIndex(title, "{#")
	if i < 0 || !strings.HasSuffix(title, "}") {
		return ""
	}
	id, _, _ := strings.Cut(title[i+len("{#"):len(title)-1], " ") // classes may follow
	return id
}

// slug returns the anchor that GitHub gives a heading, in a file that defines the
// link labels.
func slug(title string, labels map[string]bool) string {
	if needsRendering(title) && len(title) < maxDest {
		title = rendered(title, labels)
	}
	if strings.Contains(title, "Σ") || strings.Contains(title, "İ") { // their lower case is not one fixed letter
		title = cases.Lower(language.Und).String(title)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		case r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// needsRendering reports whether a title may have markup that changes its slug. Most
// markup is punctuation, which a slug drops anyway, but a code span loses its padding.
func needsRendering(title string) bool {
	_, afterTick, _ := strings.Cut(title, "` ")
	return strings.ContainsAny(title, "<]_&\n") || strings.Contains(afterTick, " `")
}

// inlineParser takes any text for a paragraph, so that "1. Boats" is not a list.
var inlineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(parser.DefaultInlineParsers()...),
)

// references tells goldmark which link labels the rest of the file defines.
type references struct {
	parser.Context
	labels map[string]bool
}

func (r references) Reference(label string) (parser.Reference, bool) {
	return parser.NewReference([]byte(label), nil, nil), r.labels[label]
}

// rendered returns the text that a browser shows for a title.
func rendered(title string, labels map[string]bool) string {
	source := []byte(title)
	root := inlineParser.Parse(text.NewReader(source), parser.WithContext(references{parser.NewContext(), labels}))
	var b strings.Builder
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.AutoLink:
			b.Write(node.Label(source))
		case *ast.Text:
			if node.IsRaw() {
				b.Write(node.Value(source))
			} else {
				b.WriteString(unescape(node.Value(source)))
			}
		}
		return ast.WalkContinue, nil
	})
	return b.String()
}

// unescape resolves backslash escapes and entities as goldmark does when it renders.
func unescape(written []byte) string {
	var out strings.Builder
	w := bufio.NewWriterSize(&out, len(written))
	goldmarkhtml.DefaultWriter.Write(w, written)
	_ = w.Flush() // a Builder never fails
	return html.UnescapeString(out.String())
}
