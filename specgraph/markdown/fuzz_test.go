package markdown

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ah/specgraph"
)

func addSeeds(f *testing.F) {
	f.Helper()
	for _, c := range blockCases {
		f.Add(c.text)
	}
	for _, c := range keyCases {
		f.Add("---\n" + c.yaml + "\n---\n")
	}
	f.Add("---\nid: a\nb: \"c\"\n---\n# D #\n- `e`\n**f**\n- [g]\n\n(h)\n##\n\"é\"")
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(checkSpans)
}

func checkSpans(t *testing.T, text string) {
	within := func(what string, outer, s specgraph.Span) {
		if s.Start > s.End || !outer.Contains(s) {
			t.Fatalf("%s at %v is outside %v", what, s, outer)
		}
	}
	d, all := Parse(text), specgraph.At(0, len(text))
	var joined strings.Builder
	for _, line := range d.Lines {
		joined.WriteString(line.Span.In(text))
		within("content", line.Span, line.Content)
		rest := line.Content
		for _, cell := range Cells(nil, text, line.Content) {
			within("a cell", rest, cell)
			rest.Start = cell.End
		}
	}
	if joined.String() != text {
		t.Error("the lines do not cover the text")
	}
	for _, h := range d.Headings {
		within("a section", all, h.Section)
		within("a title", h.Section, h.Title)
	}
	for _, p := range d.Problems {
		within("a problem", all, p.Span)
	}
	if d.Front != nil {
		within("the frontmatter", all, d.Front.Span)
		for _, key := range d.Front.Keys {
			within("a key", d.Front.Span, key.Lines)
			within("a value", key.Lines, key.Span)
		}
		if d.Front.Problem != nil {
			within("a problem", all, d.Front.Problem.Span)
		}
	}
	for _, comment := range d.Comments {
		within("a comment", all, comment)
		all.Start = comment.End
	}
}

func unread(text string) *Doc { return &Doc{Text: text, Lines: splitLines(text, countLines(text))} }

func FuzzPlainBlocksAgreeWithGoldmark(f *testing.F) {
	addSeeds(f)
	f.Fuzz(checkPlainBlocks)
}

func checkPlainBlocks(t *testing.T, text string) {
	quick, full := unread(text), unread(text)
	quick.readFrontmatter()
	full.readFrontmatter()
	comments := quick.readBlocks(quick.readPlainBlocks(0), quick.readPlainBlocks)
	fullComments := full.readBlocks(0, func(from int) int { return from })
	if !slices.Equal(quick.Lines, full.Lines) || !slices.Equal(quick.Headings, full.Headings) ||
		!slices.Equal(quick.Problems, full.Problems) || !slices.Equal(comments, fullComments) {
		t.Errorf("got %v %v, but goldmark %v %v", quick, comments, full, fullComments)
	}
}

func FuzzPlainKeysAgreeWithYAML(f *testing.F) {
	for _, c := range keyCases {
		f.Add(c.yaml)
	}
	f.Add("id: a.b\r\nn: 12  \nstatement: \"WHEN a: b, THE c # d\"\nkind: it's [a], é")
	f.Fuzz(checkPlainKeys)
}

func checkPlainKeys(t *testing.T, yaml string) {
	d := unread("---\n" + yaml + "\n")
	quick, plain := d.keysByLine(1, len(d.Lines))
	if !plain {
		return
	}
	if full, problem := parseYAML(d.Text, specgraph.At(len("---\n"), len(d.Text))); !slices.Equal(quick, full) {
		t.Errorf("got %v, but yaml.v3 %v %v", quick, full, problem)
	}
}

// Text made of syntax reaches cases that random bytes seldom do.
func TestGeneratedText(t *testing.T) {
	markdown := strings.Split("\n,\n,\n,\n\n,\r,\r\n, ,    ,\t,\u00a0,- ,-,* ,**a,1. ,>,#,## ,---,===,```,`,~~~,<!--,-->,<pre>,</pre>,|,a,é,\\,<<<<<<< ", ",")
	lines := strings.SplitAfter("\n\n\n\n\na\nb\n# a\n- a\n* a\n-\n1. a\n12. a\n2. a\n  a\n  2. a\n  - a\n    a\n```\n```\n```a\n````\n  ```\n*a\n_a\n***\n_ _ _\n> a\n---\n===\n<!--\n-->\n<pre>\n", "\n")
	yaml := strings.Split("\n;\n;\n  ;\r\n;a: ;b: ;c:;d; ;\t;\";';[;];{;};,;- ;? ;: ; #;|;>;&x ;*x;!t ;é;\u2028;\ufeff;\xff;\\;1;%;...", ";")
	random := rand.New(rand.NewPCG(1, 2))
	generate := func(pieces []string) string {
		var b strings.Builder
		for range random.IntN(14) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	var body, front string
	defer func() {
		if t.Failed() {
			t.Logf("the body is %q, and the frontmatter %q", body, front)
		}
	}()
	for i := 0; i < 5000 && !t.Failed(); i++ {
		body, front = generate(markdown), generate(yaml)
		checkSpans(t, body)
		checkPlainBlocks(t, body)
		body += "\n" + generate(lines)
		checkPlainBlocks(t, body)
		checkSpans(t, "---\n"+front+"\n---\n")
		checkSpans(t, "---\nid: "+front+"\n---\n")
		checkPlainKeys(t, "id: "+front)
	}
}
