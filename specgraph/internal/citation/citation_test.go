package citation_test

import (
	"cmp"
	"io/fs"
	"strings"
	"testing"

	"ah/specgraph"
	"ah/specgraph/internal/formattest"
	"ah/specgraph/layout"
)

var tree = formattest.Files{
	"doc/adr/0001-harbour.md":  "# 1. Harbour\n",
	"doc/adr/0003-ferry.md":    "# 3. Ferry\n",
	"specs/002-search/spec.md": "# Search\n\n- **FR-002**: Find.\n",
}

const (
	sure      = "sure"
	doubtful  = "doubtful"
	unrelated = "unrelated"
)

// classOf returns the surest class of a file's links to record 3 or to feature 2.
func classOf(t *testing.T, files formattest.Files, file string) string {
	t.Helper()
	g, class := formattest.Read(t, files), unrelated
	for i, target := range g.Targets(g.File(file)) {
		if !target.Valid() || strings.Contains(target.ID(), "harbour") || target.File.Path == file {
			continue
		}
		if class = doubtful; g.File(file).Doc().Links[i].Type.Role != specgraph.Doubtful {
			return sure
		}
	}
	return class
}

type example struct{ file, text, want string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, c := range examples {
		if got := classOf(t, tree.With(c.file, c.text), c.file); got != c.want {
			t.Errorf("%s: %q is %s, want %s", c.file, c.text, got, c.want)
		}
	}
}

func TestText(t *testing.T) {
	check(t, []example{
		{"a.md", "See ADR-0003.", sure},
		{"a.md", "pre-ADR-0003, _ADR 3_", sure},
		{"a.md", "见ADR-0003。", sure},
		{"a.md", "ADR-0003-AC-1", sure},
		{"a.md", "an ADR-0003-style boat", sure},
		{"a.md", "ADR-0001/ADR-0003", sure},
		{"a.md", "ADR-0003 - 5 boats", sure},
		{"a.md", "- ADR-0001\n- ADR-0003\n", sure},
		{"a.py", `raise Closed("no\nADR-0003")`, sure},
		{"a.go", "// doc/adr/0003-ferry.md", sure},
		{"a.md", "[ADR-0003][f]\n\n[f]: https://example.com/blob/main/doc/adr/0003-ferry.md\n", sure},
		{"a.py", "# Built to specs/002-search/spec.md", sure},
		{"a.py", "# Feature: 002-search", sure},
		{"a.md", "002-search adds a box", sure},

		{"a.md", "0003", doubtful},
		{"a.md", "decision 3", doubtful},
		{"a.md", "ADR-0001 to ADR-0003", doubtful},
		{"a.md", "`ADR-0003` through\n`ADR-0009`", doubtful},
		{"a.md", "ADR 3 – 12", doubtful},
		{"a.md", "ADRs 1 and 3", doubtful},
		{"a.md", "ADR-0001, 0003", doubtful},
		{"a.go", "func TestADR_0003()", doubtful},
		{"a.go", "x = adr-3", doubtful},
		{"a.go", "package adr0003", doubtful},
		{"a.md", "[ADR-0003](notes.md)", doubtful},
		{"a.yml", "branches: [002-search]", doubtful},
		{"a.md", "git checkout 002-search", doubtful},

		{"a.md", "the MADR 3 template", unrelated},
		{"a.md", "SEC-ADR-003", unrelated},
		{"a.md", "ADR-0003-logging", unrelated},
		{"a.py", "per_guest = adr/3", unrelated},
		{"a.go", `import "acme/checks/adr-0003"`, unrelated},
		{"a.go", `import "acme/checks/0003-ferry"`, unrelated},
		{"a.js", "require('./002-search.js')", unrelated},
		{"a.yml", "run: pytest tests/002-search/", unrelated},
		{"a.yml", "host: https://002-search.preview.example.com", unrelated},
		{"a.md", "[ADR-0003](../platform/docs/adr/0003-logging.md)", unrelated},
		{"a.md", "[ADR-0003][up]\n\n[up]: https://example.com/adr/0003-logging.md\n", unrelated},
		{"a.md", "[ADR-0003]\r\n\r\n[adr-0003]: https://example.com/decisions\r\n", unrelated},
		{"a.md", "https://example.com/a/b/blob/v1.2.0/doc/adr/0003-ferry.md", unrelated},
		{"a.md", "https://example.com/a/b/-/tree/1a2b3c4d/specs/002-search/", unrelated},
	})
}

func TestCodeAndData(t *testing.T) {
	check(t, []example{
		{"a.py", "x = 1  # ADR-3", sure},
		{"a.py", "\"\"\"Tides.\n\nIt's as ADR-3 says.\n\"\"\"", sure},
		{"a.py", "\ufeff# ADR-3\r\n", sure},
		{"a.c", "/*\n * ADR-3\n */", sure},
		{"a.c", "c = '\"'; // ADR-3", sure},
		{"a.go", "s := `a\nADR-0003`", sure},
		{"a.rs", "fn f<'a>(s: &'a str) {} // ADR-3", sure},
		{"a.sql", "select 1; -- ADR-3", sure},
		{"a.sql", "comment on table t is 'see ADR003';", sure},
		{"a.sh", "\ufeff# ADR-3", sure},
		{"a.sh", "cat doc/adr/0003-ferry.md", sure},
		{"a.java", "@Decision(\"ADR-0003\")", sure},
		{"a.yml", "why: ADR-0003", sure},
		{"a.json", "{\"adr\": \"ADR-0003\"}", sure},
		{"pom.xml", "<!-- ADR 3 -->", sure},
		{"a.html", "<p>See ADR 3</p>", sure},
		{"Dockerfile.dev", "#ADR-3", sure},
		{"NOTES", "See ADR-3.", sure},
		{"a.unheard", "# ADR-3", sure},
		{"a.md", "```go\n// ADR-3\n```", sure},
		{"a.md", "```go\nx\n```\nADR-3", sure},
		{"a.md", "```\nADR-3\n```", sure},
		{"a.md", "see adr-0003", sure},
		{"a.md", "ADR 3, 400 boats", sure},
		{"a.go", "f(\"ADR-0003%s\")", sure},

		{"a.py", "x = ADR-3", doubtful},
		{"a.py", "x = y // ADR-3", doubtful},
		{"a.py", "# a\r\nx = ADR-3", doubtful},
		{"a.py", "f(\"#\", ADR-3, \"a\")", doubtful},
		{"a.py", "f\"{ADR-3}\"", doubtful},
		{"a.py", "x = FR-002 + ADR-0003", doubtful},
		{"a.c", "#define X (ADR-3)", doubtful},
		{"a.c", "/* a */ x = ADR-3;", doubtful},
		{"a.c", "i--; x = ADR-3;", doubtful},
		{"a.go", "f(\"http://a\", ADR-3)", doubtful},
		{"a.go", "f(\"\\\"\", ADR-3, \"\")", doubtful},
		{"a.rs", "fn f<'a>() { ADR-3 } fn g<'b>() {}", doubtful},
		{"a.js", "/\\/*/.test(ADR-3) /* a */", doubtful},
		{"a.js", "`${ADR-3}`", doubtful},
		{"a.sql", "select ADR-3 from t;", doubtful},
		{"a.sql", "values ('ADR003');", doubtful},
		{"a.sh", "echo $((ADR-3))", doubtful},
		{"a.sh", "echo \"$((ADR-3))\"", doubtful},
		{"a.sh", "echo $# $((ADR-3))", doubtful},
		{"a.sh", "cd adr-0003", doubtful},
		{"a.sh", "cd \"adr-0003\"", doubtful},
		{"a.yml", "working-directory: adr-0003", doubtful},
		{"a.html", "<script>x = ADR-3</script>", doubtful},
		{"a.csv", "ADR003,Oak Street", doubtful},
		{"a.csv", "\"ADR-0003\",# a", doubtful},
		{"a.unheard", "x = ADR-3", doubtful},
		{"a.md", "- a\n\n  ```python\n  x = ADR-3\n  ```", doubtful},
		{"a.md", "Run `cd adr-0003`.", doubtful},
		{"a.md", "ADR 3,000 euro", doubtful},
		{"a.md", "ADR 3% up", doubtful},
		{"a.md", "ADR 3 €", doubtful},
	})
}

func TestOtherProjects(t *testing.T) {
	check(t, []example{
		{"a.rst", "`ADR-0003 <doc/adr/0003-ferry.md>`_", sure},
		{"a.rst", "ADR-0003 and `a <https://other.org>`_", sure},
		{"a.rst", ":ref:`ADR-0003 <ferry>`", sure},
		{"a.rst", "ADR-0003\n\n.. _a: https://other.org", sure},
		{"a.adoc", "https://other.org[a] and ADR-0003", sure},
		{"a.adoc", "link:doc/adr/0003-ferry.md[ADR-0003]", sure},
		{"a.md", "<a href=\"https://other.org\">a</a> ADR-0003", sure},
		{"src/a.go", "// ../doc/adr/0003-ferry.md", sure},
		{"a.sh", "cat $ROOT/doc/adr/0003-ferry.md", sure},
		{"a.sh", "cat ${ROOT}/doc/adr/0003-ferry.md", sure},
		{"a.py", "\"a\\ndoc/adr/0003-ferry.md\"", sure},
		{"a.md", "adr/0003-ferry.md", sure},
		{"a.md", "log.md#ADR-0003", sure},
		{"a.md", "SEE ADR 3", sure},
		{"a.md", "the API ADR-0003", sure},

		{"a.md", "other/repo#ADR-0003", doubtful},
		{"a.md", "../other/doc/adr/0003-ferry.md", doubtful},
		{"src/a.go", "// ../other/doc/adr/0003-ferry.md", doubtful},
		{"a.md", "../other/records/0003-ferry.md", doubtful},
		{"a.md", "other/specs/002-search/spec.md", doubtful},
		{"a.md", "[ADR-0003](../other/doc/adr/0003-ferry.md)", doubtful},
		{"a.md", "https://other.org/ADR-0003", doubtful},
		{"a.md", "other.org/ADR-0003", doubtful},
		{"a.md", "IETF ADR-0003", doubtful},
		{"a.md", "upstream's\nADR-0003", doubtful},
		{"a.md", "ACME ADR 3", doubtful},

		{"a.rst", "`ADR-0003 <https://other.org/x>`_", unrelated},
		{"a.rst", "`their ADR-0003 on logs\n<https://other.org/x>`__", unrelated},
		{"a.rst", "`ADR 3`_\n\n.. _ADR 3: https://other.org/x", unrelated},
		{"a.rst", "ADR-0003_\r\n\r\n.. _adr-0003: https://other.org/x\r\n", unrelated},
		{"a.adoc", "https://other.org/x[ADR-0003]", unrelated},
		{"a.adoc", "link:https://other.org/0003-logs[their ADR-0003^]", unrelated},
		{"a.org", "[[https://other.org/x][ADR-0003]]", unrelated},
		{"a.md", "<a href=\"https://other.org/x\"><b>ADR-0003</b></a>", unrelated},
		{"a.go", "// [ADR-0003](https://other.org/x)", unrelated},
	})
}

func TestOtherProjectsInAnySeries(t *testing.T) {
	rfcs := formattest.Files{"rfcs/0001.md": "# RFC-0001\n", "rfcs/0002.md": "# RFC-0002\n", "rfcs/0003.md": "# RFC-0003\n", "rfcs/0004.md": "# RFC-0004\n"}
	for text, want := range map[string]string{
		"RFC 4":        sure,
		"rfcs/0004.md": sure,
		"IETF RFC 4":   doubtful,
		"https://example.com/other/rfcs/RFC-0004": doubtful,
		"https://example.com/other/rfcs/0004.md":  doubtful,
		"[RFC 4](https://example.com/rfc4)":       doubtful,
	} {
		formattest.Equal(t, text+": "+classOf(t, rfcs.With("a.md", text), "a.md"), text+": "+want)
	}
}

func TestSlugs(t *testing.T) {
	files := tree.With("doc/adr/0004-use-postgres-for-bookings.md", "# 4. Use Postgres\n")
	for want, slugs := range map[string][]string{
		sure:      {"use-postgres-for-bookings", "use-postgres", "Postgres", "postgres-bookings", "postgres-style", "based", "follow-up", "AC-1", "B", "section-2"},
		doubtful:  {"inspired", "embedded", "API"},
		unrelated: {"use-kafka", "use-postgres-replicas", "distributed-tracing", "post", "safe-deploys", "API-gateway", "USE-KAFKA", "use-http2", "日志"},
	} {
		for _, slug := range slugs {
			formattest.Equal(t, slug+": "+classOf(t, files.With("a.md", "See ADR-0004-"+slug+"."), "a.md"), slug+": "+want)
		}
	}
}

func TestWhatAhStoresIsNeverRead(t *testing.T) {
	l, err := layout.Detect(layout.Options{}, []fs.FS{tree.FS()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]layout.Class{
		".ah/approvals/a.yaml": layout.Ignored, ".ah/config.yaml": layout.Ignored, ".ah/vendor.yaml": layout.Ignored,
		".ah/doc/adr/0001-a.md": layout.Ignored, "lib/.ah/approvals/a.yaml": layout.Ignored, ".ahead/a.yaml": layout.Guest, "a.ah/a.yaml": layout.Guest,
	} {
		if got := l.Class(file); got != want {
			t.Errorf("%s has class %v, want %v", file, got, want)
		}
	}
}

func TestFiles(t *testing.T) {
	for _, c := range []struct{ file, header, attributes, want string }{
		{"src/vendors.go", "", "", sure},
		{"src/a.go", "// Code that is generated elsewhere calls this.\n", "", sure},
		{"vendor/lib/a.go", "", "", unrelated},
		{"pkg/testdata/a.md", "", "", unrelated},
		{"Cargo.lock", "", "", unrelated},
		{"web/package-lock.json", "", "", unrelated},
		{"fix.patch", "", "", unrelated},
		{"ui/__snapshots__/a.js", "", "", unrelated},
		{"a.go", "// Code generated by stringer; DO NOT EDIT.\r\n", "", doubtful},
		{"a.md", "\ufeff<!-- Auto-generated, do not edit -->\n", "", doubtful},
		{"lib/deep/a.go", "", "lib/** linguist-vendored\r\n", unrelated},
		{"my lib/a.go", "", "\"my lib/*\" linguist-vendored=true\n", unrelated},
		{"lib/a.gen.go", "", "*.gen.go text linguist-generated\n", doubtful},
		{"lib/a.go", "", "lib/** linguist-vendored\nlib/a.go linguist-vendored=false\n", sure},
		{"lib/a.go", "", "lib linguist-vendored\n", sure},
		{"vendor/a.go", "", "/vendor/** -linguist-vendored\n", sure},
	} {
		files := tree.With(c.file, c.header+"// See ADR-0003.\n").With(".gitattributes", cmp.Or(c.attributes, "\n"))
		if got := classOf(t, files, c.file); got != c.want {
			t.Errorf("%s with %q%q is %s, want %s", c.file, c.header, c.attributes, got, c.want)
		}
	}
}

func TestEitherSidesAttributesCount(t *testing.T) {
	trees := []fs.FS{tree.With(".gitattributes", "lib/** -linguist-generated\n").FS(), tree.With("lib/.gitattributes", "* linguist-generated\n").FS()}
	l, err := layout.Detect(layout.Options{}, trees, []string{"lib/a.go"})
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, l.Read("lib/a.go", "// ADR-0003").Links[0].Type.Role, specgraph.Doubtful)
	formattest.Equal(t, l.Read("app/a.go", "// ADR-0003").Links[0].Type.Role, specgraph.Cites)
}
