package format

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/testutil/gittest"
	"ah/merge"
)

// summaryWithPatch checks the branch feature, and returns the verdict and the summary as a web page.
func summaryWithPatch(t *testing.T, dir string) (merge.Verdict, string) {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = repo.Close() }()
	res, err := check.New(t.Context(), repo, load.Options{NoCache: true}).Check(check.Request{Theirs: "feature", Into: "main"})
	if err != nil {
		t.Fatal(err)
	}
	patch, err := apply.MakePatch(t.Context(), repo, res)
	if err != nil {
		t.Fatal(err)
	}
	r := Merge(res, false)
	r.AddPatch(patch)
	source := render(t, Markdown, r)
	if len(source) > maxMarkdown {
		t.Errorf("the summary has %d bytes", len(source))
	}
	return res.Verdict, asGitHub(source)
}

var patchPattern = regexp.MustCompile(`(?s)Save this as <code>(.*?)</code>.*?<pre><code[^>]*>(.*?)\n</code></pre>.*?<pre><code[^>]*>(.*?)</code></pre>`)

// runPatch does what the summary tells the author to do.
func runPatch(t *testing.T, dir, page string) (output []byte, err error) {
	t.Helper()
	found := patchPattern.FindStringSubmatch(page)
	if found == nil {
		t.Fatalf("no patch in:\n%s", page)
	}
	copied := strings.ReplaceAll(html.UnescapeString(found[2]), "\r\n", "\n") // as a browser reads it
	if err := os.WriteFile(filepath.Join(dir, found[1]), []byte(copied), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", html.UnescapeString(found[3]))
	cmd.Dir = filepath.Join(dir, "doc")
	return cmd.CombinedOutput()
}

// clashing returns a repository on its branch feature, whose record 2 clashes with main's.
func clashing(t *testing.T, base, ours, theirs gittest.Files) *gittest.Repo {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the steps are for a POSIX shell")
	}
	base["doc/adr/0001-start.md"], ours["doc/adr/0002-ferry.md"], theirs["doc/adr/0002-tides.md"] = "# 1. Start\n", "# 2. Ferry\n", "# 2. Tides\n"
	dir := gittest.New(t)
	dir.Diverge(base, ours, theirs)
	dir.Git("switch", "-q", "feature")
	return dir
}

const index = "# Records\n\n* [1. Start](0001-start.md)\n"

func TestThePatchRepairsTheBranch(t *testing.T) {
	type files = gittest.Files
	for name, c := range map[string]struct {
		base, ours, theirs files
		path, want         string
		merges, encoded    bool
	}{
		"plain": {theirs: files{"a.go": "// ADR-0002 \n\n\tx"}, path: "a.go", want: "// ADR-0003 \n\n\tx"},
		"markup": {
			theirs: files{"a $(b)'.md": "```\n```\n\n`````\n`````\n</details><img src=x>\n\nADR-0002\n"},
			path:   "a $(b)'.md", want: "```\n```\n\n`````\n`````\n</details><img src=x>\n\nADR-0003\n",
		},
		"CRLF and controls": {theirs: files{"a.go": "// ADR-0002 \x1b[31m\r\n"}, path: "a.go", want: "// ADR-0003 \x1b[31m\r\n", encoded: true},
		"a conflict": {
			base: files{"doc/adr/README.md": index}, ours: files{"doc/adr/README.md": index + "* [2. Ferry](0002-ferry.md)\n"},
			theirs: files{"doc/adr/README.md": index + "* [2. Tides](0002-tides.md)\n"},
			path:   "doc/adr/README.md", want: index + "* [2. Ferry](0002-ferry.md)\n* [3. Tides](0003-tides.md)\n", merges: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.base == nil {
				c.base, c.ours = files{}, files{}
			}
			dir := clashing(t, c.base, c.ours, c.theirs)
			_, page := summaryWithPatch(t, dir.Dir)
			if strings.Contains(page, "<img") || strings.Contains(page, "\x1b") || strings.Contains(page, "base64") != c.encoded {
				t.Errorf("the patch is not shown safely:\n%s", page)
			}
			if out, err := runPatch(t, dir.Dir, page); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if got, _ := os.ReadFile(filepath.Join(dir.Dir, c.path)); string(got) != c.want {
				t.Errorf("%s is %q, want %q", c.path, got, c.want)
			}
			if verdict, page := summaryWithPatch(t, dir.Dir); verdict != merge.Merged || strings.Contains(page, "git apply") {
				t.Errorf("after the patch:\n%s", page)
			}
			if parents := strings.Fields(dir.Git("rev-parse", "HEAD^@")); len(parents) > 1 != c.merges {
				t.Errorf("the commit has the parents %v", parents)
			}
			if left := dir.Git("status", "--porcelain"); left != "" {
				t.Errorf("it leaves %s", left)
			}
			if trailers := strings.Split(dir.Git("log", "-1", "--format=%(trailers)"), "\n"); !slices.Contains(trailers, "Ah-Renumbered: doc/adr/0002-tides -> doc/adr/0003-tides") {
				t.Errorf("the trailers are %q", trailers)
			}
		})
	}
}

func TestThePatchSparesUncommittedWork(t *testing.T) {
	const path = "doc/adr/README.md"
	dir := clashing(t, gittest.Files{path: index}, gittest.Files{path: index + "* [2. Ferry](0002-ferry.md)\n"}, gittest.Files{path: index + "* [2. Tides](0002-tides.md)\n"})
	_, page := summaryWithPatch(t, dir.Dir)
	if err := os.WriteFile(filepath.Join(dir.Dir, path), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := runPatch(t, dir.Dir, page)
	if got, _ := os.ReadFile(filepath.Join(dir.Dir, path)); err == nil || string(got) != "mine" {
		t.Errorf("the file is %q after:\n%s", got, out)
	}
}

func TestALargePatchIsLeftOutWhole(t *testing.T) {
	dir := clashing(t, gittest.Files{}, gittest.Files{}, gittest.Files{"a.go": strings.Repeat("// ADR-0002 decides this"+strings.Repeat(".", 200)+"\n", 100)})
	_, page := summaryWithPatch(t, dir.Dir)
	if contains(t, page, "too large to show as a patch", "100 citations follow"); strings.Contains(page, "diff --git") {
		t.Errorf("it has a part of the patch:\n%s", page)
	}
}
