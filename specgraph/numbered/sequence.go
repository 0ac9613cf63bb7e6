package numbered

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ah/internal/series"

	"github.com/bmatcuk/doublestar/v4"

	"ah/specgraph"
)

// A Sequence is a run of numbered headings, as the config declares it:
//
//	sequences:
//	  - name: RFC
//	    files: docs/rfcs.md
//	    heading: "## RFC-{n}"
//	    cite: ["RFC-{n}", "RFC {n}"]
type Sequence struct {
	// Name is what reports call the sequence.
	Name string `json:"name" yaml:"name"`
	// Files is a glob, from the root of the repository, for the Markdown files
	// that hold the headings. `**` matches any folders.
	Files string `json:"files" yaml:"files"`
	// Heading is how an entry's heading starts, with {n} for its number.
	Heading string `json:"heading" yaml:"heading"`
	// Cite lists the ways in which text cites an entry, with {n} for its number.
	Cite []string `json:"cite,omitempty" yaml:"cite,omitempty"`
	// Order is "ascending", "descending" or "unsorted". Without it, a file keeps
	// the order that most of its entries are in.
	Order string `json:"order,omitempty" yaml:"order,omitempty"`
	// PerFile starts the numbers again in every file.
	PerFile bool `json:"per_file,omitempty" yaml:"per_file,omitempty"`
}

var orders = map[string]specgraph.Order{
	"ascending": specgraph.Ascending, "descending": specgraph.Descending, "unsorted": specgraph.Unsorted,
}

// Validate returns an error that names the cause and the fix if s cannot be used.
func (s Sequence) Validate() error {
	_, err := s.compile()
	return err
}

func (s Sequence) compile() (*kind, error) {
	if s.Name == "" {
		return nil, fmt.Errorf("a sequence has no name; add one, such as %q", "name: RFC")
	}
	fail := func(format string, args ...any) (*kind, error) {
		return nil, fmt.Errorf("sequence %q: %s", s.Name, fmt.Sprintf(format, args...))
	}
	if strings.ContainsFunc(s.Name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(" -_", r)
	}) {
		return fail("the name becomes part of ids; use only letters, digits, spaces, - and _")
	}
	spec := s.series()
	if glob := spec.Files[0]; glob == "" || !doublestar.ValidatePattern(glob) {
		return fail("files is %q, which is not a path or glob; write one such as %q", s.Files, "docs/**/*.md")
	}
	marker, title, _ := strings.Cut(s.Heading, " ")
	if _, err := series.ParsePattern(title); err != nil || len(marker) < 1 || len(marker) > 6 || strings.Trim(marker, "#") != "" {
		return fail("heading is %q; write one to six #, a space and text with one {n}, in quotes, such as %q", s.Heading, "## RFC-{n}")
	}
	order, fixed := orders[s.Order]
	if !fixed && s.Order != "" {
		return fail("order is %q; write ascending, descending or unsorted, or leave it out", s.Order)
	}
	if !fixed {
		order = specgraph.Ascending
	}
	for _, text := range s.Cite {
		if cite, err := series.ParsePattern(text); err != nil || cite.Before == "" {
			return fail("cite has %q; write some text and then one {n}, such as %q", text, "RFC-{n}")
		}
	}
	k := newKind(spec, stemOf(s.Name), order)
	k.fixedOrder = fixed
	return k, nil
}

// series returns the series that s declares.
func (s Sequence) series() series.Series {
	spec := series.Series{
		Name: s.Name, Files: []string{strings.TrimPrefix(strings.TrimPrefix(s.Files, "./"), "/")}, Line: []string{s.Heading}, Cite: s.Cite,
		Scope: series.Repository, OnClash: series.Renumber, Consecutive: true,
	}
	if s.PerFile {
		spec.Scope = series.File
	}
	return spec
}

func stemOf(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "-")) + "-" }

func compileAll(sequences []Sequence) ([]*kind, error) {
	var all []*kind
	for _, sequence := range sequences {
		s, err := sequence.compile()
		if err != nil {
			return nil, err
		}
		same := func(other *kind) bool { return stemOf(other.Name) == s.stem }
		if same(changelog) || same(revisions) || slices.ContainsFunc(all, same) {
			return nil, fmt.Errorf("sequence %q: another sequence, perhaps a built-in one, has that name; choose another", s.Name)
		}
		all = append(all, s)
	}
	return all, nil
}
