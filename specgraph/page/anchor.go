package page

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

var policy = specgraph.ProsePolicy()

var anchorType = policy.NodeType(specgraph.NodeType{Kind: "heading", Separator: "#", Minor: true})

// addAnchors adds a node for each heading and HTML anchor. A heading's content is
// the text up to the next one, which is what survives a retitling.
func addAnchors(doc *specgraph.Document, md *markdown.Doc, targets []specgraph.Span) {
	if len(md.Headings)+len(targets) == 0 {
		return
	}
	doc.Scope = cmp.Or(doc.Scope, doc.Path)
	own := doc.Nodes
	doc.Nodes = slices.Grow(doc.Nodes, len(md.Headings)+len(targets))
	fields := make([]specgraph.Field, len(md.Headings))
	seen := make(map[string]int, len(md.Headings))
	for i, h := range md.Headings {
		body := specgraph.Span{Start: prose.Body(md, h), End: int32(len(md.Text))}
		if i+1 < len(md.Headings) {
			body.End = max(body.Start, md.Headings[i+1].Section.Start)
		}
		fields[i] = specgraph.Field{Name: "text", Span: body}
		doc.Nodes = append(doc.Nodes, specgraph.Node{
			Type: anchorType, Name: unique(seen, slug(h.Title.In(md.Text))), NameAt: h.Title,
			Span:   specgraph.Span{Start: h.Section.Start, End: body.Start},
			Parent: prose.Holder(own, h.Title), Fields: fields[i : i+1 : i+1],
		})
	}
	for _, t := range targets {
		if name := t.In(md.Text); seen[name] == 0 {
			seen[name]++
			doc.Nodes = append(doc.Nodes, specgraph.Node{Type: anchorType, Name: name, Span: t, NameAt: t, Parent: prose.Holder(own, t)})
		}
	}
	doc.SortNodes()
}

// unique numbers a repeated slug as GitHub does.
func unique(seen map[string]int, slug string) string {
	name := slug
	for seen[name] > 0 {
		name = slug + "-" + strconv.Itoa(seen[slug])
		seen[slug]++
	}
	seen[name]++
	return name
}

// slug returns the anchor of a heading: the `{#id}` that ends it, or else what
// GitHub makes of its rendered text.
func slug(title string) string {
	if i := strings.LastIndex(title, "{#"); i >= 0 && strings.HasSuffix(title, "}") {
		return strings.TrimSpace(title[i+2 : len(title)-1])
	}
	if strings.ContainsAny(title, "<]_&") && len(title) < maxDest {
		title = html.UnescapeString(rendered(title))
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// rendered drops the markup that would leave letters in a slug: tags, the
// destinations of links, and the underscores of emphasis.
func rendered(title string) string {
	var b strings.Builder
	code, emphasis := false, false
	for i := 0; i < len(title); i++ {
		c, rest := title[i], title[i+1:]
		switch {
		case c == '`':
			code = !code
		case code:
			b.WriteByte(c)
		case c == '\\' && rest != "":
			i++
			b.WriteByte(rest[0])
		case c == '<' && (prose.IsLetter(prose.At(rest, 0)) || strings.IndexByte("/!", prose.At(rest, 0)) >= 0):
			i += strings.IndexByte(rest, '>') + 1
		case c == ']' && strings.HasPrefix(rest, "("):
			i += strings.IndexByte(rest, ')') + 1
		case c == '_':
			end := prose.Skip(title, i, func(c byte) bool { return c == '_' })
			opens := !emphasis && !prose.IsAlnum(prose.At(title, i-1)) && strings.Contains(title[end:], "_")
			if closes := emphasis && !prose.IsAlnum(prose.At(title, end)); opens || closes {
				emphasis = opens
			} else {
				b.WriteString(title[i:end])
			}
			i = end - 1
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
