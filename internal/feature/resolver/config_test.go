package resolver

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestConfigVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/config-v1.yaml")
	must(t, err)
	dir := gitDir(t, string(text))
	s, err := loadSettings(dir)
	must(t, err)
	var got []string
	for _, e := range s.Resolvers {
		got = append(got, fmt.Sprint(e.Name, " ", e.Origin, " ", e.timeout))
	}
	want := "reuse rule 1m0s, tool merger model 1m0s, command sh rule 5s, https://resolver.example.com rule 1m0s, the other one rule 1m0s"
	if got := strings.Join(got, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if remote := s.Resolvers[3]; remote.TokenFile != filepath.Join(dir, "ah", "token") || !remote.RulesOnly || s.MaxFileBytes != 4096 {
		t.Errorf("got %+v", s)
	}
	for path, denied := range map[string]bool{"secrets/keys/a": true, "a/b.lock": true, "a/private/b": true, "secrets/a": false, "privateer": false} {
		if s.denies(path) != denied {
			t.Errorf("%s: denied is %v", path, !denied)
		}
	}
}

func TestConfigErrors(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2":                            "version",
		"path_deny: [a]":                        "path_deny",
		`paths_deny: ["[a"]`:                    "invalid glob",
		"resolvers: [{name: a}]":                "exactly one kind",
		"resolvers: [{tool: a, command: b}]":    "exactly one kind",
		"resolvers: [{tool: a}]":                "where to write",
		"resolvers: [{command: a, timeout: x}]": "invalid duration",
		"resolvers: [{url: a}]":                 "invalid resolver URL",
		"resolvers: [{url: 'http://example.com', token_file: t}]": "in the clear",
	} {
		_, err := loadSettings(gitDir(t, text))
		wantIn(t, err, want)
	}
}
