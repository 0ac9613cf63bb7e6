package docs

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	names, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, name := range append(names, "../README.md", "../CHANGELOG.md") {
		texts[name] = read(t, name)
	}
	return texts
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Error(err)
	}
	return string(data)
}

var (
	example = regexp.MustCompile("(?s)<!-- output of (\\S+) -->\n```\\w*\n(.*?)```\n")
	gap     = regexp.MustCompile(`(?m)^(\$ .*|…)\n`)
	fence   = regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
)

// An example that names a scenario shows what that scenario expects of ah.
func TestExamplesAreRealOutput(t *testing.T) {
	for name, text := range pages(t) {
		for _, found := range example.FindAllStringSubmatch(text, -1) {
			scenario := read(t, "../fixtures/scenarios/"+found[1]+".txtar")
			for _, part := range gap.Split(found[2], -1) {
				if !strings.Contains(scenario, part) {
					t.Errorf("%s shows what %s does not expect:\n%s", name, found[1], part)
				}
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	plain := strings.NewReplacer("`", "", ":", "", ",", "", "'", "", " ", "-")
	for name, text := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			target := name
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(name), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if found[2] != "" && !strings.Contains(plain.Replace(strings.ToLower(read(t, target))), "#-"+found[2]+"\n") {
				t.Errorf("%s: %s has no heading #%s", name, target, found[2])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	all := pages(t)
	for name := range all {
		if name != "../README.md" && !strings.Contains(all["../README.md"], "("+path.Join("docs", name)+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func TestEveryLabelIsExplained(t *testing.T) {
	page := read(t, "commands.md") + read(t, "merging.md") + read(t, "rules.md")
	for _, found := range regexp.MustCompile(`Code = "(.*)"`).FindAllStringSubmatch(read(t, "../errors/code.go"), -1) {
		if !strings.Contains(page, "`"+found[1]+"`") {
			t.Errorf("the manual lacks %s", found[1])
		}
	}
}
