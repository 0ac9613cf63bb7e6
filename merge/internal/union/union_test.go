package union_test

import (
	"slices"
	"testing"

	"ah/merge/internal/union"
)

func TestFound(t *testing.T) {
	const a = "- a\n"
	for name, c := range map[string]struct {
		base, ours, theirs, merged string
		want                       []string
	}{
		"a deleted line":         {a, "", a + "- t\n", a + "- t\n", []string{"- a"}},
		"a reworded line":        {a, "- b\n", a + "- t\n", "- b\n" + a + "- t\n", []string{"- a"}},
		"a moved line":           {"# H\n" + a, a + "# H\n", "# H\n" + a + "- t\n", a + "# H\n- t\n", nil},
		"deleted again":          {a, "", a + "- t\n", "- t\n", nil},
		"a closing fence":        {a, a + "~~~\no\n~~~\n", a + "~~~\nt\n~~~\n", a + "~~~\no\nt\n~~~\n", []string{"~~~"}},
		"an entry's last line":   {a, a + "- o\n  by Ann\n", a + "- t\n  by Ann\n", a + "- o\n- t\n  by Ann\n", []string{"  by Ann"}},
		"one bullet from both":   {a, a + "- o\n- x\n", a + "- t\n- x\n", a + "- o\n- t\n- x\n", nil},
		"one heading from both":  {a, a + "### F\n- o\n", a + "### F\n- t\n", a + "### F\n- o\n- t\n", nil},
		"lines within one fence": {"~~~\n~~~\n", "~~~\no\n~~~\n", "~~~\nt\n~~~\n", "~~~\no\nt\n~~~\n", nil},
	} {
		var got []string
		for _, fault := range union.Found(union.Risks(c.base, [2]string{c.ours, c.theirs}), c.merged) {
			got = append(got, fault.Line())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: found %q, want %q", name, got, c.want)
		}
	}
}
