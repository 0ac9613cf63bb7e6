package entries

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"ah/specgraph/internal/citation"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// A File says how a document's first node is an entry that is a file or a folder.
type File struct {
	Type *specgraph.NodeType
	ID   string
	// Name is the file's, without its extension, or the folder's.
	Name prose.Name
	// Words may stand before the number where the file repeats it, as "RFC" may.
	Words []string
	Entry specgraph.Entry // without its Number and Title
	// Keys are those by which citations find the entry.
	Keys []Keys
}

// Define makes the entry the first node of doc. md is nil unless doc is Markdown.
func (f File) Define(doc *specgraph.Document, md *markdown.Doc) {
	node := specgraph.Node{Type: f.Type, Name: f.ID, Span: specgraph.At(0, len(doc.Text))}
	spots := f.ownNumbers(doc, md)
	if len(spots) > 0 {
		node.NameAt = spots[len(spots)-1]
	}
	node.Fields = around(spots, node.Span)
	doc.Nodes = []specgraph.Node{node}
	if HoldsNumber(f.Name) {
		f.Entry.Number, f.Entry.Title = f.Name.Number(), Slug(f.Name)
		doc.Entries = append(doc.Entries, f.Entry)
		f.provide(doc)
	}
}

func (f File) provide(doc *specgraph.Document) {
	for _, keys := range f.Keys {
		doc.Provides = append(doc.Provides, keys.Of(f.Name.Number()), keys.Of(f.Name.Number())+f.Name.Rest)
	}
}

// HoldsNumber is false for a placeholder such as 0000, and for a name that is a date.
func HoldsNumber(n prose.Name) bool { return !n.IsDate() && n.Number() > 0 }

// Slug returns a name without its number.
func Slug(n prose.Name) string { return strings.TrimLeft(n.Rest, "-_ .") }

// IsTranslation reports whether a name ends in a language, as "0003-ferry.fr" does.
func IsTranslation(n prose.Name) bool {
	language, _, _ := strings.Cut(strings.TrimPrefix(path.Ext(n.Rest), "."), "-")
	return prose.IsOneOf(language, "ar", "de", "en", "es", "fr", "it", "ja", "ko", "nl", "pt", "ru", "sv", "tr", "uk", "zh")
}

// Stem returns a path without its extension.
func Stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// NewFolder returns the folder that holds an entry's file or folder once it has another id,
// and whether the entry's own folder moves for that.
func NewFolder(entry specgraph.Ref, id string) (dir string, movesFolder bool) {
	if entry.ID() != series.PathOf(entry.ID()) && id != series.PathOf(id) {
		return path.Dir(series.PathOf(id)), true
	}
	return path.Dir(id), entry.ID() == path.Dir(entry.File.Path)
}

// isFolder reports whether a document's first node stands for a folder.
func isFolder(root specgraph.Ref) bool {
	dir := path.Dir(root.File.Path)
	return root.ID() == dir || series.PathOf(root.ID()) == dir
}

// folderOf returns the folder that holds an entry's file or folder.
func folderOf(root specgraph.Ref) string {
	dir, _ := NewFolder(root, root.ID())
	return dir
}

// nameOf returns the name of the file or folder that a first node stands for.
func nameOf(root specgraph.Ref) prose.Name {
	base := Stem(path.Base(root.File.Path))
	if isFolder(root) {
		base = path.Base(root.ID())
	}
	for start, end := range prose.Digits(base) {
		if e := root.Entry(); e == nil || e.Number == prose.Number(base[start:end]) {
			return prose.Name{Prefix: base[:start], Digits: base[start:end], Rest: base[end:]}
		}
	}
	return prose.Name{Prefix: base}
}

// ownNumbers returns, in order, where a file repeats the number in its name.
func (f File) ownNumbers(doc *specgraph.Document, md *markdown.Doc) []specgraph.Span {
	if !HoldsNumber(f.Name) || strings.IndexByte(doc.Text, 0) >= 0 && md == nil {
		return nil
	}
	var places []specgraph.Span
	if md != nil {
		places = f.markdownPlaces(md)
	} else if citation.IsProse(doc.Path) {
		places = markupTitles(doc.Text)
	}
	// Approval digests fix where the records that they know give their numbers.
	if f.Type.Policy().SeparateReview && citation.IsProse(doc.Path) {
		places = append(places, f.headerFields(doc.Text)...)
	}
	return f.echoes(doc.Text, places)
}

// echoes returns, in order, where some places of a text have the entry's number.
func (f File) echoes(text string, places []specgraph.Span) (spots []specgraph.Span) {
	names := []prose.Name{f.Name}
	for _, word := range f.Words {
		names = append(names, prose.Name{Prefix: word, Digits: f.Name.Digits, Rest: f.Name.Rest})
	}
	for _, place := range places {
		for _, name := range names {
			spots = append(spots, prose.Echoes(text, place, name)...)
		}
	}
	slices.SortFunc(spots, func(a, b specgraph.Span) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(spots)
}

// markdownPlaces returns the values of the frontmatter that may give a file's number, and its title.
func (f File) markdownPlaces(md *markdown.Doc) (places []specgraph.Span) {
	if md.Front != nil {
		for _, k := range md.Front.Keys {
			if prose.IsOneOf(k.Name, "id", "adr", "adr_id", "adr-id", "adr_number", "number", "title", "name", "slug", "permalink",
				"sidebar_label", "sidebar_position", "nav_order", "weight", "linktitle") {
				places = append(places, k.Span)
			}
		}
	}
	if title, ok := underlinedTitle(md); ok {
		return append(places, title)
	}
	if len(md.Headings) == 0 {
		return places
	}
	// A later heading that starts with the number is only a numbered section.
	h := md.Headings[0]
	isSection := h.Level > 1 && len(md.Headings) > 1 && md.Headings[1].Level <= h.Level && prose.At(h.Title.In(md.Text), 0)-'1' < 9
	if isSection {
		return places
	}
	return append(places, h.Title)
}

// underlinedTitle returns a first line such as "3. Ferry" above "====", which is
// meant as a title although CommonMark reads it as a list.
func underlinedTitle(md *markdown.Doc) (specgraph.Span, bool) {
	i := slices.IndexFunc(md.Lines, func(line markdown.Line) bool { return prose.IsShown(line) || line.Kind == markdown.HeadingLine })
	if i < 0 || i+1 == len(md.Lines) || md.Lines[i].Kind == markdown.HeadingLine || !prose.IsShown(md.Lines[i+1]) {
		return specgraph.Span{}, false
	}
	title := md.Lines[i].Span
	title.Start = title.End - int32(len(strings.TrimPrefix(title.In(md.Text), "\ufeff")))
	return title, strings.Trim(md.Lines[i+1].Content.In(md.Text), "=") == ""
}

// around returns fields that cover all but the spots. See [prose.Gaps].
func around(spots []specgraph.Span, all specgraph.Span) []specgraph.Field {
	fields := make([]specgraph.Field, 0, len(spots)+1)
	for i, spot := range spots {
		fields = append(fields, specgraph.Field{Name: "head " + strconv.Itoa(i+1), Span: specgraph.Span{Start: all.Start, End: spot.Start}})
		all.Start = spot.End
	}
	return append(fields, specgraph.Field{Name: "text", Span: all})
}

// Neighbour returns the numbered name that a file has, or that its folder has, in
// a folder for which holdsEntries is true. Such a name reserves its number.
func Neighbour(file string, holdsEntries func(dir string) bool) (dir string, n prose.Name, ok bool) {
	for _, named := range []string{path.Dir(file), file} {
		base := path.Base(named)
		start := prose.Skip(base, 0, func(c byte) bool { return !prose.IsDigit(c) })
		end := prose.Skip(base, start, prose.IsDigit)
		n = prose.Name{Prefix: base[:start], Digits: base[start:end], Rest: base[end:]}
		if HoldsNumber(n) && prose.EndsNumber(base, end) && holdsEntries(path.Dir(named)) {
			return path.Dir(named), n, true
		}
	}
	return "", prose.Name{}, false
}

// Reserve keeps a renumbering from choosing a number that doc has without being an entry.
func Reserve(doc *specgraph.Document, sequence string, number int) {
	doc.Provides = append(doc.Provides, specgraph.ReservedKey(sequence, number))
}
