package entries

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// partType is that of an entry's other files, which no approval digest constrains.
var partType = Policy.NodeType(specgraph.NodeType{})

// numbersInPart returns, in order, where another file of the entry gives the entry's
// number. A document that has the number in its name may repeat it wherever the entry
// may. Any other file does so only in a field, since its title may count something else.
func (f File) numbersInPart(part *specgraph.File) []specgraph.Span {
	isData := prose.IsOneOf(path.Ext(part.Path), ".yaml", ".yml", ".toml", ".json")
	if !isData && !citation.IsProse(part.Path) {
		return nil
	}
	name, hasNumber := sharesNumber(Stem(path.Base(part.Path)), f.Name, path.Dir(part.Path) == path.Dir(f.ID))
	if strings.HasPrefix(part.Path, f.ID+"/") {
		if path.Dir(part.Path) != f.ID {
			return nil
		}
		hasNumber = hasNumber && strings.HasPrefix(name.Rest, f.Name.Rest)
	}
	text := part.Doc().Text
	if sub := subNumber.FindString(name.Rest); hasNumber && sub != "" {
		// With a hyphen the number is a whole one, and no offset changes.
		text = strings.ReplaceAll(text, name.Digits+sub, name.Digits+"-"+sub[1:])
	}
	if isData || !hasNumber {
		return f.numbersInFields(part.Path, text, hasNumber)
	}
	var md *markdown.Doc
	if specgraph.IsPage(part.Path) {
		md = markdown.Parse(text)
	}
	f.Name = name
	return f.ownNumbers(&specgraph.Document{Path: part.Path, Text: text}, md)
}

var (
	subNumber = regexp.MustCompile(`^\.\d+`)
	// numberField matches the indentation, name and value of a field in YAML, TOML or JSON.
	numberField = regexp.MustCompile(`^(\s*)["':]?([\w -]+?)["']?\s*[:=]\s*(["']?(?:\pL+[-_ ]?)?\d+(?:-\d+)?["']?),?\s*(?:#.*)?$`)
	capital     = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// numbersInFields returns where the outermost fields of a file have the entry's
// number. Such a field must name the series, as "kep-number" does, unless the file
// is about the entry as a whole, as "metadata.yaml" is.
func (f File) numbersInFields(file, text string, isAboutEntry bool) []specgraph.Span {
	f.Words = slices.Clone(f.Words)
	for _, folder := range prose.Words(path.Dir(f.ID)) {
		f.Words = append(f.Words, strings.TrimSuffix(folder, "s"))
	}
	stem := Stem(path.Base(file))
	isAboutEntry = isAboutEntry || prose.IsOneOf(stem, f.Words...) || prose.IsOneOf(stem, "meta", "metadata", "info", "index", "readme")

	var places []specgraph.Span
	count, outermost := 0, -1
	for line := range lines(text, 0) {
		content := line.In(text)
		isPastHeader := count >= headerLines || strings.HasPrefix(content, "```")
		if count++; citation.IsProse(file) && isPastHeader || path.Ext(file) == ".toml" && strings.HasPrefix(content, "[") {
			break
		}
		if indent := len(content) - len(strings.TrimLeft(content, " \t")); outermost < 0 && prose.At(content, indent) == '"' {
			outermost = indent
		}
		at := numberField.FindStringSubmatchIndex(content)
		if at == nil || at[3] > 0 && (path.Ext(file) != ".json" || at[3] != outermost) || content[at[4]] == '-' {
			continue
		}
		field := capital.ReplaceAllString(content[at[4]:at[5]], "$1 $2")
		namesSeries := slices.ContainsFunc(prose.Words(field), func(word string) bool { return prose.IsOneOf(word, f.Words...) })
		if f.namesNumber(field) && (isAboutEntry || namesSeries) {
			places = append(places, specgraph.At(int(line.Start)+at[6], int(line.Start)+at[7]))
		}
	}
	return f.echoes(text, places)
}
