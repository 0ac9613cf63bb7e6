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
	glob := strings.TrimPrefix(strings.TrimPrefix(s.Files, "./"), "/")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return fail("files is %q, which is not a path or glob; write one such as %q", s.Files, "docs/**/*.md")
	}
	marker, title, _ := strings.Cut(s.Heading, " ")
	heading, err := series.ParsePattern(title)
	if err != nil || len(marker) < 1 || len(marker) > 6 || strings.Trim(marker, "#") != "" {
		return fail("heading is %q; write one to six #, a space and text with one {n}, in quotes, such as %q", s.Heading, "## RFC-{n}")
	}
	order, fixed := orders[s.Order]
	if !fixed && s.Order != "" {
		return fail("order is %q; write ascending, descending or unsorted, or leave it out", s.Order)
	}
	if !fixed {
		order = specgraph.Ascending
	}
	var cites []series.Pattern
	for _, text := range s.Cite {
		cite, err := series.ParsePattern(text)
		if err != nil || cite.Before == "" {
			return fail("cite has %q; write some text and then one {n}, such as %q", text, "RFC-{n}")
		}
		cites = append(cites, cite)
	}
	return newKind(&kind{
		name: s.Name, stem: stemOf(s.Name), glob: glob, perFile: s.PerFile,
		level: len(marker), heading: heading, cites: cites, order: order, fixedOrder: fixed,
	}), nil
}

func stemOf(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "-")) + "-" }

func compileAll(sequences []Sequence) ([]*kind, error) {
	var all []*kind
	for _, sequence := range sequences {
		s, err := sequence.compile()
		if err != nil {
			return nil, err
		}
		same := func(other *kind) bool { return stemOf(other.name) == s.stem }
		if same(changelog) || same(revisions) || slices.ContainsFunc(all, same) {
			return nil, fmt.Errorf("sequence %q: another sequence, perhaps a built-in one, has that name; choose another", s.name)
		}
		all = append(all, s)
	}
	return all, nil
}
