package vendoring

import "testing"

func TestParseSource(t *testing.T) {
	for text, want := range map[string]source{
		"git@example.com:team/specs.git":              {"git@example.com:team/specs.git", "", ""},
		"git@example.com:specs@release/2#a/b/":        {"git@example.com:specs", "release/2", "a/b"},
		"ssh://git@example.com:22/specs":              {"ssh://git@example.com:22/specs", "", ""},
		"https://user:p#ss@example.com/specs@v1#pack": {"https://user:p#ss@example.com/specs", "v1", "pack"},
		"https://example.com/@team/specs@":            {"https://example.com/@team/specs", "", ""},
		"file:///srv/specs@main#./pack@2":             {"file:///srv/specs", "main", "pack@2"},
		"../c#/specs#":                                {"../c#/specs", "", ""},
		"specs@main":                                  {"specs", "main", ""},
	} {
		if got := parseSource(text, ""); got != want {
			t.Errorf("parseSource(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := parseSource("../a@b#pack", "pack@2"), (source{"../a@b", "pack@2", "pack"}); got != want {
		t.Errorf("with a ref apart: got %q, want %q", got, want)
	}
}
