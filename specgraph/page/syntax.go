package page

import (
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// Syntax is that of Markdown links, images, link definitions and HTML's href and
// src. A dialect uses it for its own types of such links.
type Syntax struct{}

// Resolve implements [specgraph.Syntax]. A path names a file, or the node whose
// id it is, as a feature's folder does.
func (Syntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	text := l.Span.In(from.Doc().Text)
	dest := split(text)
	target, _ := dest.locate(from.Path)
	f := from
	if target != from.Path {
		f = find(g, target)
	}
	if f == nil {
		return within(g, from, l, dest)
	}
	name := decode(strings.TrimPrefix(dest.fragment, "#"))
	if name == "" || !specgraph.IsPage(f.Path) || dest.query != "" || isBuiltIn(name) {
		return specgraph.Target{Ref: f.Root(), Status: specgraph.Resolved, Rest: int32(len(text) - len(dest.path))}
	}
	for _, name := range []string{name, strings.ToLower(strings.TrimPrefix(name, "user-content-"))} {
		if n := Anchor(f, name); n.Valid() {
			return specgraph.Target{Ref: n, Status: specgraph.Resolved}
		}
	}
	return specgraph.Target{Ref: f.Root(), Status: specgraph.Dangling, Rest: int32(len(dest.fragment))}
}

// isBuiltIn reports whether every page has the fragment, as it has "L10".
func isBuiltIn(name string) bool {
	return name == "top" || name == "readme" || name[0] == 'L' && prose.IsDigit(prose.At(name, 1)) || strings.HasPrefix(name, ":~:")
}

func find(g *specgraph.Graph, target string) *specgraph.File {
	if f := g.File(target); f != nil {
		return f
	}
	for _, f := range g.Providers(target) {
		if strings.HasPrefix(f.Path, target) && f.Root().ID() == target {
			return f
		}
	}
	return nil
}

// within resolves a link to no known file as far as a numbered folder that it
// names on the way, so that it follows that folder.
func within(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, dest destination) specgraph.Target {
	for head := dest.path; strings.Contains(head, "/"); {
		head = head[:strings.LastIndexByte(head, '/')]
		if !isNumbered(head) {
			continue
		}
		dir, _ := destination{path: head}.locate(from.Path)
		if f := find(g, dir); f != nil {
			t := specgraph.Target{Ref: f.Root(), Rest: l.Span.End - l.Span.Start - int32(len(head))}
			if l.Type.Missing == specgraph.Silent {
				t.Status = specgraph.Section
			}
			return t
		}
	}
	return specgraph.Target{}
}

// Wants implements [specgraph.Syntax].
func (Syntax) Wants(from *specgraph.Document, l *specgraph.Link) string {
	dest := split(l.Span.In(from.Text))
	target, _ := dest.locate(from.Path)
	return target + decode(dest.fragment)
}

// Spell implements [specgraph.Syntax]. Where the link's text repeats the target's
// name or number, that changes too.
func (Syntax) Spell(_ *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	text := from.Doc().Text
	head := specgraph.Span{Start: l.Span.Start, End: l.Span.End - to.Rest}
	if !to.Valid() || head.End < head.Start {
		return nil
	}
	old := split(head.In(text))
	want := to.File.Path
	if id := to.File.Root().ID(); old.path != "" && !specgraph.IsPage(old.path) && strings.HasPrefix(want, id) {
		want = id
	}
	enclosed := strings.IndexByte(`<"'`, prose.At(text, int(head.Start)-1)) >= 0
	now := destination{path: old.respell(from.Path, want, enclosed), query: old.query, fragment: old.fragment}
	if node := to.Node(); node.Type == anchorType && !strings.EqualFold(decode(old.fragment), "#"+node.Name) {
		now.fragment = "#" + encode(node.Name, false, !strings.Contains(old.fragment, "%"))
	}
	edits := []specgraph.Edit{{Span: head, Text: now.path + now.query + now.fragment}}
	label := specgraph.Span{Start: l.Extent().Start, End: l.Span.Start}
	if spelt := relabel(label.In(text), old.path, now.path); spelt != label.In(text) {
		edits = append(edits, specgraph.Edit{Span: label, Text: spelt})
	}
	return edits
}

// relabel changes what a link's text repeats of the path old.
func relabel(label, old, now string) string {
	if label == "" || old == now || now == "" {
		return label
	}
	pairs := []string{old, now}
	if bare := strings.TrimLeft(old, "./"); strings.Contains(bare, "/") {
		pairs = append(pairs, bare, strings.TrimLeft(now, "./"))
	}
	var numbers [][2]prose.Name
	for old, now = path.Clean(old), path.Clean(now); len(old) > 1 && len(now) > 1; old, now = path.Dir(old), path.Dir(now) {
		a, b := path.Base(old), path.Base(now)
		was, numbered := prose.ParseName(stem(a))
		if a != b && prose.IsAlnum(a[0]) && (numbered || path.Ext(a) != "") {
			pairs = append(pairs, a, b)
		}
		if is, ok := prose.ParseName(stem(b)); ok && numbered && was != is {
			numbers = append(numbers, [2]prose.Name{was, is})
			if was.Rest != "" {
				pairs = append(pairs, was.String(), is.String())
			}
		}
	}
	label = strings.NewReplacer(pairs...).Replace(label)
	for _, n := range numbers {
		echoes := prose.Echoes(label, specgraph.At(0, len(label)), n[0])
		label, _ = specgraph.Splice(label, prose.Renumber(label, echoes, n[1].Number())) // echoes never overlap
	}
	return label
}

func stem(name string) string {
	if specgraph.IsPage(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}
