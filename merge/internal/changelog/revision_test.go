package changelog_test

import (
	"strings"
	"testing"

	"ah/merge/internal/changelog"
)

// spec returns a file at a revision, in which each letter of edits marks a paragraph.
func spec(revision, edits string) string {
	blocks := []string{"---\nid: loan\nrevision: " + revision + "\n---"}
	for _, paragraph := range []string{"x", "y", "z"} {
		if strings.Contains(edits, paragraph) {
			paragraph += " is edited"
		}
		blocks = append(blocks, paragraph)
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func TestRevision(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, c := range map[string]struct{ base, target, incoming, want string }{
		"different edits":           {spec("4", ""), spec("5", "x"), spec("5", "y"), spec("6", "xy")},
		"two raises each":           {spec("4", ""), spec("6", "x"), spec("6", "y"), spec("8", "xy")},
		"a shared edit and one own": {spec("4", ""), spec("5", "xz"), spec("5", "yz"), spec("6", "xyz")},
		"the same edit":             {spec("4", ""), spec("5", "x"), spec("5", "x"), spec("5", "x")},
		"one side raised":           {spec("4", ""), spec("5", "x"), spec("4", "y"), spec("5", "xy")},
		"incoming has more":         {spec("4", ""), spec("5", "x"), spec("5", "xy"), spec("6", "xy")},
		"the target has more":       {spec("4", ""), spec("5", "xy"), spec("5", "x"), spec("5", "xy")},
		"both lowered":              {spec("4", ""), spec("3", "x"), spec("3", "y"), spec("3", "xy")},
		"quotes, padding, comment":  {spec(`"008" # n`, ""), spec(`"009" # n`, "x"), spec(`"009" # n`, "y"), spec(`"010" # n`, "xy")},
		"a version":                 {spec("1.4", ""), spec("1.5", "x"), spec("1.5", "y"), spec("1.5", "xy")},
		"a date":                    {spec("20260101", ""), spec("20260131", "x"), spec("20260131", "y"), spec("20260131", "xy")},
		"CRLF":                      {crlf(spec("4", "")), crlf(spec("5", "x")), crlf(spec("5", "y")), crlf(spec("6", "xy"))},
		"no frontmatter":            {"revision: 4\n", "revision: 5\n", "revision: 5\n", "revision: 5\n"},
	} {
		t.Run(name, func(t *testing.T) {
			result, clean := gitMerge(t, c.base, c.target, c.incoming)
			if !clean {
				t.Fatalf("git found a conflict:\n%s", result)
			}
			texts := changelog.Texts{Base: c.base, Target: c.target, Incoming: c.incoming, Result: result}
			if got := mended(t, changelog.Revision, texts); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestRevisionAfterAConflict(t *testing.T) {
	texts := changelog.Texts{Base: spec("4", ""), Target: spec("6", "x"), Incoming: spec("7", "y")}
	for chosen, want := range map[string]string{"6": "9", "7": "9", "8": "8", "9": "9", "20": "20"} {
		texts.Result = spec(chosen, "xy")
		if got := mended(t, changelog.Revision, texts); got != spec(want, "xy") {
			t.Errorf("a person chose %s; got\n%s\nwant revision %s", chosen, got, want)
		}
	}
	texts.Result = spec("7", "xy")
	if r, _ := changelog.Revision(texts); r.From != "7" || r.To != "9" || r.At.In(texts.Result) != "7" {
		t.Errorf("got %+v", r)
	}
}
