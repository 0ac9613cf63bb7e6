package speckit

import (
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Cite adds to doc, which has its first node, the names of features and the ids
// that its text cites. feature is the folder that holds it, or "". md is nil
// unless doc is Markdown.
func Cite(doc *specgraph.Document, md *markdown.Doc, feature string) {
	var found []prose.Found
	done, foreign := 0, false
	for start, end := range prose.Digits(doc.Text) {
		if start < done || end-start < 2 {
			continue
		}
		f, ok := citedID(doc.Text, start, feature)
		if ok {
			// In "002-cart FR-001 and FR-002", the second id is no more this feature's.
			if foreign = foreign && continuesList(doc.Text[min(done, int(f.Span.Start)):f.Span.Start]); foreign && f.Type == local {
				f.Type = unsure
			}
			other, vague := qualifier(doc.Text, int(f.Span.Start))
			foreign = foreign || vague || other != "" && other != path.Base(feature)
		} else if f, ok = citedFeature(doc.Text, start, end); ok {
			foreign = false
		}
		if !ok && !citation.IsProse(doc.Path) && doc.Nodes[0].Type == specgraph.FileType {
			f, ok = respelledID(doc.Text, start, end)
		}
		if ok {
			found, done = append(found, f), int(f.Span.End)
		}
	}
	prose.Add(doc, found)
	if feature == "" {
		prose.MarkRows(doc, md, rows)
	}
}

func citedFeature(text string, start, end int) (prose.Found, bool) {
	if before := prose.At(text, start-1); end-start < 3 || prose.IsAlnum(before) || before == '.' || !prose.EndsNumber(text, end) {
		return prose.Found{}, false
	}
	if name := text[start:prose.SlugEnd(text, end)]; prose.At(text, end) == '-' && len(name) > end-start {
		if isTime := prose.At(name, len("2024-01-31")) == 'T' && end-start == 4; isTime {
			return prose.Found{}, false
		}
		return prose.Found{Link: specgraph.Link{Type: byName, Span: specgraph.At(start, start+len(name))}, Key: fileKey(name, specFile)}, true
	}
	word, _ := prose.WordBefore(text, start)
	link := specgraph.Link{Type: byNumber, Span: specgraph.At(start, end)}
	return prose.Found{Link: link, Key: keys.Of(prose.Number(text[start:end]))}, prose.IsOneOf(word, "spec", "specs", "feature", "features")
}

// citedID reads the id whose first digit is at digits.
func citedID(text string, digits int, feature string) (prose.Found, bool) {
	start := digits
	if prose.At(text, start-1) == '-' {
		start--
	}
	for start > digits-6 && isUpper(prose.At(text, start-1)) {
		start--
	}
	name, ok := parseID(text[start:])
	if !ok || prose.IsAlnum(prose.At(text, start-1)) {
		return prose.Found{}, false
	}
	f := prose.Found{Link: specgraph.Link{Span: specgraph.At(start, start+len(name.String()))}}
	number := start + len(name.series)
	ranged := prose.InRange(text, name.series, number, number+len(name.digits))
	switch other, vague := qualifier(text, start); {
	case other != "" && other != path.Base(feature) && !ranged:
		f.Type, f.Key = qualified, fileKey(other, name.file())
	case feature != "" && (vague || ranged || isOfAnother(text[f.Span.End:], feature)):
		f.Type, f.Key = unsure, path.Join(feature, name.file())
	case feature != "":
		f.Type, f.Key = local, path.Join(feature, name.file())
	default:
		f.Type, f.Key = stray, idKey(name.String())
	}
	return f, true
}

// respelledID reads a requirement's or a criterion's id as code writes it: "test_fr_003".
func respelledID(text string, start, end int) (prose.Found, bool) {
	word, gap := prose.WordBefore(text, start)
	if gap != "_" && gap != " " || !prose.IsOneOf(word, "fr", "nfr", "sc") || end-start != 3 {
		return prose.Found{}, false
	}
	span := specgraph.At(start-len(gap)-len(word), end)
	isID := !prose.IsAlnum(prose.At(text, end)) && prose.Extension(text[prose.SlugEnd(text, end):]) == ""
	return prose.Found{Link: specgraph.Link{Type: stray, Span: span}, Key: idKey(usualID(span.In(text)))}, isID
}

// usualID returns an id as its definition writes it.
func usualID(text string) string {
	if i := strings.IndexAny(text, "_ "); i >= 0 {
		return strings.ToUpper(text[:i]) + "-" + text[i+1:]
	}
	return text
}

// qualifier returns the feature that is named just before an id, as in
// "002-cart FR-003" or "specs/002-cart/spec.md#FR-003". Where only its number is,
// as in "spec 002 FR-003", that is vague.
func qualifier(text string, at int) (feature string, vague bool) {
	lead := strings.TrimRight(text[max(0, at-128):at], "`*#§:(/"+spaces)
	for _, suffix := range []string{"'s", specFile, tasksFile} {
		lead = strings.TrimRight(strings.TrimSuffix(lead, suffix), "`/")
	}
	token := prose.Trailing(lead, func(c byte) bool { return prose.IsAlnum(c) || c == '-' || c == '_' })
	if n, ok := parseName(token); ok && prose.SlugEnd(n.Rest, 0) > 0 {
		return token, false
	}
	word, _ := prose.WordBefore(lead, len(lead)-len(token))
	return "", len(token) > 2 && prose.Number(token) > 0 && prose.IsOneOf(word, "spec", "specs", "feature")
}

// continuesList reports whether a gap only joins two ids.
func continuesList(gap string) bool {
	return prose.IsOneOf(strings.Trim(gap, "`*,/&+"+spaces), "", "and", "or")
}

// isOfAnother reports whether the text after an id gives it to a feature other
// than own, as " of 002-cart", " in spec 002" and "](../002-cart/spec.md)" do.
func isOfAnother(after, own string) bool {
	after = strings.TrimLeft(after[:min(len(after), 128)], "`*"+spaces)
	if dest, ok := prose.DestinationAfter(after, len(after)); ok {
		other := featureOf(dest + "/")
		return other != "" && path.Base(other) != path.Base(own)
	}
	word, rest, _ := strings.Cut(after, " ")
	if !prose.IsOneOf(word, "of", "in", "from") {
		return false
	}
	rest, named := strings.TrimLeft(rest, "`*[./"), false
	for _, lead := range []string{"spec ", "feature ", "specs/"} {
		if prose.HasPrefixFold(rest, lead) {
			rest, named = strings.TrimLeft(rest[len(lead):], "`*"), true
		}
	}
	digits := prose.Skip(rest, 0, prose.IsDigit)
	other := rest[:prose.SlugEnd(rest, digits)]
	return digits > 2 && (named || len(other) > digits && rest[0] == '0') && !strings.HasPrefix(path.Base(own)+"-", other+"-")
}
