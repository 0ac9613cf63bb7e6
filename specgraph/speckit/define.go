package speckit

import (
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// An id is a name such as "FR-001", "FR-008b", "FR-011-002" or "T012".
type id struct {
	series string // "FR-", "FR-011-" or "T"
	digits string
	suffix string // a letter that slots it in after another
}

func (i id) String() string { return i.series + i.digits + i.suffix }

func (i id) file() string {
	if i.series == "T" {
		return tasksFile
	}
	return specFile
}

// otherPrefixes start the numbers of what is not a requirement.
var otherPrefixes = []string{prose.RecordPrefix, "SHA", "AES", "RFC", "ISO", "HTTP"}

func isUpper(c byte) bool { return c-'A' < 26 }

// parseID reads the id that text starts with.
func parseID(text string) (id, bool) {
	text = text[:min(len(text), 20)]
	start := prose.Skip(text, 0, isUpper)
	switch word := text[:start]; {
	case word == "T":
	case len(word) < 2 || len(word) > 4 || prose.At(text, start) != '-' || prose.IsOneOf(word, otherPrefixes...):
		return id{}, false
	default:
		start++
	}
	end := prose.Skip(text, start, prose.IsDigit)
	if start > 1 && end-start == 3 && prose.At(text, end) == '-' && prose.Skip(text, end+1, prose.IsDigit) == end+4 {
		start, end = end+1, end+4
	}
	last := end
	if prose.At(text, last)-'a' < 26 {
		last++
	}
	ok := end-start >= 2 && end-start <= 4 && (start > 1 || end-start > 2) && prose.EndsNumber(text, last)
	return id{text[:start], text[start:end], text[end:last]}, ok
}

// A definition is a line that starts with an id.
type definition struct {
	id
	line  int
	at    int  // where the id starts
	usual bool // it is written as Spec Kit's templates do
}

// definitions returns the lines that define ids of a file. Where some of a series
// have the usual form, the others only cite.
func definitions(md *markdown.Doc, file string) []definition {
	var found []definition
	hasUsual := map[string]bool{}
	for i, line := range md.Lines {
		if line.Kind == markdown.Item || line.Kind == markdown.Prose || line.Kind == markdown.HeadingLine {
			if d, ok := definitionIn(line.Content.In(md.Text), line.Kind); ok && d.file() == file {
				d.line, d.at = i, d.at+int(line.Content.Start)
				found, hasUsual[d.series] = append(found, d), hasUsual[d.series] || d.usual
			}
		}
	}
	return slices.DeleteFunc(found, func(d definition) bool { return !d.usual && hasUsual[d.series] })
}

// spaces are what may stand between the parts of a definition.
const spaces = " \t\u00a0"

// misspelt warns of each item that would define an id, but for its letter case or
// its kind of hyphen.
func misspelt(md *markdown.Doc, file string) (problems []specgraph.Problem) {
	for _, line := range md.Lines {
		if line.Kind != markdown.Item {
			continue
		}
		text := line.Content.In(md.Text)
		if _, ok := definitionIn(text, line.Kind); ok || !strings.ContainsAny(text[:min(len(text), 20)], "0123456789") {
			continue
		}
		if d, ok := definitionIn(strings.ToUpper(hyphens.Replace(text)), line.Kind); ok && d.usual && d.file() == file {
			problems = append(problems, specgraph.Problem{
				Span: line.Content, Rule: markdown.UnreadRows, Severity: specgraph.Warning,
				Message: "this item defines nothing: an id has capital letters and a plain hyphen", Cure: "write it as " + d.String(),
			})
		}
	}
	return problems
}

var hyphens = strings.NewReplacer("\u2010", "-", "\u2011", "-", "\u2013", "-")

func definitionIn(line string, kind markdown.LineKind) (definition, bool) {
	rest := strings.TrimLeft(line, "#"+spaces)
	box := kind == markdown.Item && prose.At(rest, 0) == '[' && prose.At(rest, 2) == ']'
	if box {
		rest = strings.TrimLeft(rest[3:], spaces)
	}
	rest = strings.TrimPrefix(rest, "~~")
	bold := strings.HasPrefix(rest, "**") || strings.HasPrefix(rest, "__")
	if bold {
		rest = rest[len("**"):]
	}
	name, ok := parseID(rest)
	if !ok {
		return definition{}, false
	}
	d := definition{id: name, at: len(line) - len(rest)}
	after := strings.TrimLeft(rest[len(name.String()):], "*_~"+spaces)
	if name.file() == tasksFile && box {
		d.usual = true
		return d, strings.IndexByte("-,/", prose.At(rest, len(name.String()))) < 0
	}
	for _, pair := range []string{"()", "[]"} {
		if _, tail, closed := strings.Cut(after, pair[1:]); closed && after[0] == pair[0] {
			after = strings.TrimLeft(tail, "*_"+spaces)
		}
	}
	d.usual = bold && !box && name.file() == specFile
	separated := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：") || bold && (strings.HasPrefix(after, "—") || strings.HasPrefix(after, "- "))
	if !separated && bold && kind == markdown.Item && isUpper(prose.At(after, 0)) {
		d.usual, separated = false, true // a sentence of its own follows the id
	}
	return d, separated && (bold || kind != markdown.Prose)
}

// define adds the ids of a feature's spec.md or tasks.md to doc.
func define(doc *specgraph.Document, md *markdown.Doc, feature string, t *specgraph.NodeType) {
	file := doc.Path[len(feature)+1:]
	found := definitions(md, file)
	doc.Problems = append(doc.Problems, misspelt(md, file)...)
	for i, d := range found {
		limit := len(md.Lines)
		if i+1 < len(found) {
			limit = found[i+1].line
		}
		first, name := md.Lines[d.line], d.String()
		span := specgraph.Span{Start: first.Span.Start, End: prose.BlockEnd(md.Lines[d.line:limit])}
		text := specgraph.Span{Start: int32(d.at + len(name)), End: span.End}
		title := specgraph.Span{Start: text.Start, End: first.Content.End}
		if t == taskType {
			text = title // what is below a task is notes on its progress
		}
		doc.Nodes = append(doc.Nodes, specgraph.Node{
			Type: t, Name: name, Span: span, NameAt: specgraph.At(d.at, d.at+len(name)),
			Fields: []specgraph.Field{{Name: "text", Span: skipSeparator(md.Text, text)}},
		})
		doc.Provides = append(doc.Provides, idKey(name))
		if d.suffix == "" {
			order := specgraph.Unsorted
			// Only a whole item can change places with its neighbour.
			if first.Kind == markdown.Item && first.Depth == 1 && (limit == len(md.Lines) || md.Lines[limit].Depth <= 1) {
				order = specgraph.Ascending
			}
			doc.Entries = append(doc.Entries, specgraph.Entry{
				Node: int32(len(doc.Nodes) - 1), Sequence: sequence(d.id, feature), Number: prose.Number(d.digits), Order: order,
				Title: strings.Join(strings.Fields(skipSeparator(md.Text, text).In(md.Text)), " "),
			})
		}
	}
}

func sequence(i id, feature string) string {
	return strings.TrimSuffix(i.series, "-") + " in " + feature
}

func skipSeparator(text string, s specgraph.Span) specgraph.Span {
	s.Start = s.End - int32(len(strings.TrimLeft(s.In(text), "*_:"+spaces)))
	return s
}
