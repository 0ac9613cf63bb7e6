package yamlfile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	aherr "ah/errors"
	"ah/internal/infra/yamlfile"
)

type settings struct {
	Version int
	Name    string
	Paths   []string
	Limit   struct {
		On    bool `yaml:"switched_on"`
		Count int
	}
	At     time.Time
	Labels map[string][]string
}

const clean = "name: café\npaths: [a]\nlimit:\n  switched_on: true\n"

func utf16(t *testing.T, order unicode.Endianness, bom unicode.BOMPolicy) string {
	t.Helper()
	text, err := unicode.UTF16(order, bom).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestSpellingsOfOneFile(t *testing.T) {
	want := settings{Name: "café", Paths: []string{"a"}}
	want.Limit.On, want.Limit.Count = true, 7
	for name, text := range map[string]string{
		"clean":           clean,
		"byte order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":        utf16(t, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        utf16(t, unicode.BigEndian, unicode.UseBOM),
		"single value":    strings.Replace(clean, "[a]", "a", 1),
		"quoted flag":     strings.Replace(clean, "true", `"true"`, 1),
		"empty value":     clean + "  count:\n",
		"fenced":          "---\n" + clean + "---\n",
		"odd comment":     "#\u00a0note\n" + clean,
	} {
		var got settings
		got.Limit.Count = 7
		if _, err := yamlfile.Decode("f", []byte(text), &got, yamlfile.Options{}); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := []byte("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := range 9 {
		bomb = fmt.Appendf(bomb, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for _, c := range [][2]string{
		{"namee: x", `f:1:1: unknown key "namee"; did you mean "name"?`},
		{"limit: {cuont: 1}", `f:1:9: unknown key "limit.cuont"; did you mean "limit.count"?`},
		{"limit:\ncount: 1", `f:2:1: the key "count" belongs under "limit"`},
		{"name: a\nname: b", `f:2:1: the key "name" is already set on line 1`},
		{"name: a\n---\nname: b", "f:2:1: a second YAML document"},
		{"new_key: 1\nversion: 2", "f:2:10: the file has format version 2"},
		{"secret: 1", `f:1:1: "secret" does not belong in this file: elsewhere`},
		{"limit: {count: 1.5}", `f:1:16: limit.count must be a whole number, not "1.5"`},
		{"limit: {switched_on: maybe}", "must be true or false"},
		{`limit: {switched_on: ""}`, "must be true or false"},
		{"name: [a]", "f:1:7: name must be text, not a list"},
		{"name:x", "with a space after each colon"},
		{"at: noon", "f:1:5: at must be a time"},
		{"paths: a, b", "could be one value or several"},
		{"paths: [a, ~]", "f:1:12: paths[1] is empty"},
		{"paths:\n- !draft", "as a tag"},
		{"<<: {name: a}", "merge key"},
		{"name: a\nlimit:\n\tcount: 1", "f:3:1: a tab"},
		{"name:\u00a0a", "f:1:6: a non-breaking"},
		{"limit:\n\u00a0\u00a0count: 1", "f:2:1: a non-breaking"},
		{"paths: [a,\u00a0b]", "f:1:11: a non-breaking"},
		{"paths:\n  -\u00a0a", "f:2:4: a non-breaking"},
		{"name: caf\xe9", "f:1:10: byte 0xe9 is not UTF-8: the file may be Latin-1"},
		{utf16(t, unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16 without a byte order mark"},
		{"name: a\n<<<<<<< HEAD\n", "f:2:1: the file has conflict markers"},
		{"name: [", "not valid YAML"},
		{"paths: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "limit of 32 levels"},
		{"paths: " + strings.Repeat("[", 20_000), "limit of 32 levels"},
		{"paths: &a [*a]", "limit of 32 levels"},
		{string(bomb), "limit of 100000 values"},
		{strings.Repeat("#", yamlfile.DefaultMaxBytes+1), "limit of 1048576 bytes"},
	} {
		opts := yamlfile.Options{Version: 1, Misplaced: map[string]string{"secret": "elsewhere"}}
		_, err := yamlfile.Decode("f", []byte(c[0]), new(settings), opts)
		if !aherr.Has(err, aherr.BadConfig) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestUnknownKeysCanBeSkipped(t *testing.T) {
	var got settings
	file, err := yamlfile.Decode("f", []byte("later: 1\nlabels: {a: b}\n"), &got, yamlfile.Options{AllowUnknown: true, Code: aherr.VendorRefused})
	if err != nil || !cmp.Equal(got.Labels, map[string][]string{"a": {"b"}}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	err = file.Errorf("labels.a[0].missing", "add it", "no good")
	if !aherr.Has(err, aherr.VendorRefused) || err.Error() != "f:2:13: no good" {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{clean, "", "# only a comment", "labels: {a: &x [b], c: *x}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := yamlfile.Decode("f", data, new(settings), yamlfile.Options{}); err != nil && !aherr.Has(err, aherr.BadConfig) {
			t.Errorf("an error without a label: %v", err)
		}
	})
}
