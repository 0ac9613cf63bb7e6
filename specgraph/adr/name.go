package adr

import (
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// A name is that of a record's file, without its extension.
type name struct{ prose.Name }

// parseName reads the name of a Markdown file that is numbered as records are.
func parseName(file string) (name, bool) {
	n, ok := prose.ParseName(path.Base(stem(file)))
	return name{n}, ok && specgraph.IsPage(file) && (n.Prefix == "" || isRecordPrefix(n.Prefix))
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
}

func isRecordPrefix(prefix string) bool {
	for _, word := range words(prefix) {
		if prose.IsOneOf(word, "adr", "madr", "ad", "dr", "decision", "record") {
			return true
		}
	}
	return false
}

// slug returns the name without its number.
func (n name) slug() string { return strings.TrimLeft(n.Rest, "-_ .") }

// holdsNumber is false for a placeholder, and for a record named after its date.
func (n name) holdsNumber() bool {
	return !n.IsDate() && n.Number() > 0
}

// isTranslation reports whether the name ends in a language, as "0003-ferry.fr" does.
func (n name) isTranslation() bool {
	language, _, _ := strings.Cut(strings.TrimPrefix(path.Ext(n.Rest), "."), "-")
	return prose.IsOneOf(language, "ar", "de", "en", "es", "fr", "it", "ja", "ko", "nl", "pt", "ru", "sv", "tr", "uk", "zh")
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
	base := strings.ToLower(path.Base(stem(file)))
	if !strings.Contains(base, "template") {
		return false
	}
	n, ok := parseName(file)
	return !ok || n.Number() == 0 || prose.IsOneOf(n.slug(), "template", "adr-template", "adr_template", "madr-template", "template-adr")
}

// LooksNumbered reports whether a path ends in what may be a record's name, with
// or without its extension.
func LooksNumbered(target string) bool {
	if !specgraph.IsPage(target) {
		target += ".md"
	}
	n, ok := parseName(target)
	return ok && n.holdsNumber() && (len(n.Digits) > 2 || n.Prefix != "") && prose.SlugEnd(n.Rest, 0) == len(n.Rest)
}
