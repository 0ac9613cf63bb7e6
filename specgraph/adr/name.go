package adr

import (
	"path"
	"strings"

	"ah/specgraph/internal/entries"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// A name is that of a record's file, without its extension.
type name struct{ prose.Name }

// parseName reads the name of a Markdown file that is numbered as records are.
func parseName(file string) (name, bool) {
	n, ok := prose.ParseName(path.Base(entries.Stem(file)))
	return name{n}, ok && specgraph.IsPage(file) && (n.Prefix == "" || prose.IsRecordPrefix(n.Prefix))
}

// sequence names the numbers that a record in the folder must differ from.
func (n name) sequence(dir string) string {
	if prefix := strings.Trim(n.Prefix, "-_ "); prefix != "" && !prose.IsOneOf(prefix, "adr") {
		return path.Join(dir, prefix)
	}
	return dir
}

// IsTemplate reports whether a file in a record folder is there to be copied, so
// that its links are only examples.
func IsTemplate(file string) bool {
	base := strings.ToLower(path.Base(entries.Stem(file)))
	if !strings.Contains(base, "template") {
		return false
	}
	n, ok := parseName(file)
	return !ok || n.Number() == 0 || prose.IsOneOf(entries.Slug(n.Name), "template", "adr-template", "adr_template", "madr-template", "template-adr")
}

// LooksNumbered reports whether a path ends in what may be a record's name, with
// or without its extension.
func LooksNumbered(target string) bool {
	if !specgraph.IsPage(target) {
		target += ".md"
	}
	n, ok := parseName(target)
	return ok && entries.HoldsNumber(n.Name) && (len(n.Digits) > 2 || n.Prefix != "") && prose.SlugEnd(n.Rest, 0) == len(n.Rest)
}
