package changelog

import (
	"strings"
	"testing"
)

func TestShipped(t *testing.T) {
	const before = "## Unreleased\n\n## 1.1.0\n\n- Holds on books.\n\n## 1.0.0\n\n- Loans.\n"
	for _, c := range []struct{ old, new, want string }{
		{"books.\n", "books.\n- A van.\n", "A van."},
		{"Holds on", "Holds on all", ""},
		{"Unreleased\n", "Unreleased\n\n- A van.\n", ""},
		{"Loans.\n", "Loans.\n- A van.\n", ""},
		{"## 1.1.0", "## 1.2.0\n\n- A van.\n\n## 1.1.0", ""},
	} {
		after := strings.Replace(before, c.old, c.new, 1)
		if at, release, ok := Shipped(before, after); at.In(after) != c.want || ok != (release == "1.1.0") {
			t.Errorf("%q: got %q in %q, want %q", c.new, at.In(after), release, c.want)
		}
	}
}
