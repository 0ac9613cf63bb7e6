package manifest

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	aherr "ah/errors"
)

func golden(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1(t *testing.T) {
	want := []Copy{{
		Name: "tax", Commit: "1f0c3a5e7b9d1f0c3a5e7b9d1f0c3a5e7b9d1f0c", Tree: "2a4c6e8b0d2a4c6e8b0d2a4c6e8b0d2a4c6e8b0d",
		Destination: "specs/vendor/tax", URL: "git@example.com:finance/specs.git", Ref: "main", Subfolder: "pack",
		Notes: []string{"Rounding: half up."},
	}, {
		Name: "terms", Commit: strings.Repeat("1", 40), Tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
		Destination: "specs/vendor/terms", URL: "../terms", Notes: []string{},
	}}
	m, err := Parse(golden(t))
	if err != nil || !reflect.DeepEqual(m.Copies, want) {
		t.Fatalf("Parse = %+v, %v; want %+v", m, err, want)
	}
	if text, err := (&Manifest{Version: formatVersion, Copies: want}).Marshal(); text != golden(t) {
		t.Errorf("Marshal = %s, %v", text, err)
	}
	message := "Squashed\n\n    Ah-Vendor-Name: tax\n    Ah-Vendor-Upstream: " + want[0].Commit
	if got := strings.Join(want[0].Trailers(), "\n    "); !strings.HasSuffix(message, "\n    "+got) {
		t.Errorf("Trailers = %q", got)
	}
	if got := Names(message); !slices.Equal(got, []string{"tax"}) {
		t.Errorf("Names = %q", got)
	}
}

func TestCommentsSurviveANote(t *testing.T) {
	text := "# Ask finance.\n" + strings.NewReplacer("ref: main", "ref: main # until the audit", "notes: []", "notes: [] # none yet").Replace(golden(t))
	m, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	m.Find("terms").Notes = []string{"two\nlines"}
	if text, err = m.Marshal(); err != nil {
		t.Fatal(err)
	}
	for _, comment := range []string{"# Ask finance.", "# until the audit", "# none yet"} {
		if !strings.Contains(text, comment) {
			t.Errorf("%q is lost from\n%s", comment, text)
		}
	}
	if again, err := Parse(text); err != nil || !reflect.DeepEqual(again.Copies, m.Copies) {
		t.Errorf("Parse = %+v, %v from\n%s", again, err, text)
	}
}

func TestParseRefuses(t *testing.T) {
	const dest, url = "specs/vendor/tax", "git@example.com:finance/specs.git"
	for _, c := range [][3]string{
		{"version: 1", "version: 2", "format version 2"},
		{"ref: main", "branch: main", "branch"},
		{"name: terms", "name: tax", "name tax is taken"},
		{"name: tax", `name: "a\nAh-Rename: a -> b"`, "cannot be the name"},
		{"name: tax", "name: -x", "cannot be the name"},
		{"commit: 1f0c", "commit: --all", "full id of a commit"},
		{"tree: 2a4c", "tree: HEAD", "full id of a tree"},
		{url, "--upload-pack=false", "not the URL"},
		{url, "ext::false", "not the URL"},
		{url, `""`, "not the URL"},
		{url, "https://token@example.com/specs", "holds credentials"},
		{"ref: main", "ref: --all", "not the name of a branch"},
		{"ref: main", "ref: main:refs/heads/main", "not the name of a branch"},
		{"subfolder: pack", "subfolder: ../pack", "not a subfolder"},
		{dest, "specs/Vendor", "is taken"},
		{dest, `""`, "not a folder"},
		{dest, ".", "not a folder"},
		{dest, "/etc", "not a folder"},
		{dest, "a/../../b", "not a folder"},
		{dest, `..\b`, "not a folder"},
		{dest, "C:/b", "not a folder"},
		{dest, ".ah/approvals", "not a folder"},
		{dest, "a/.GIT/hooks", "not a folder"},
		{dest, ".git./hooks", "not a folder"},
		{dest, "GIT~1/hooks", "not a folder"},
		{dest, `".g\u200cit/hooks"`, "not a folder"},
	} {
		_, err := Parse(strings.Replace(golden(t), c[0], c[1], 1))
		if !aherr.Has(err, aherr.BadConfig) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestWithoutCredentials(t *testing.T) {
	for url, want := range map[string]string{
		"https://user:secret@example.com/a@b":    "https://example.com/a@b",
		"HTTPS://token@example.com:8443/a":       "HTTPS://example.com:8443/a",
		"https://me@example.com:p@ss@host/a":     "https://host/a",
		"ssh://git:secret@example.com:22/a":      "ssh://git@example.com:22/a",
		"helper::https://u:secret@example.com/a": "helper::https://example.com/a",
		"ssh://git@example.com:22/a":             "ssh://git@example.com:22/a",
		"git@example.com:a":                      "git@example.com:a",
		"https://example.com:8443/@team/a":       "https://example.com:8443/@team/a",
		"file:///srv/a@b":                        "file:///srv/a@b",
	} {
		if got := WithoutCredentials(url); got != want {
			t.Errorf("WithoutCredentials(%q) = %q, want %q", url, got, want)
		}
	}
}
