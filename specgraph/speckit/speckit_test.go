package speckit_test

import (
	"strings"
	"testing"

	"ah/specgraph/internal/formattest"
)

const (
	spec  = "specs/001-login/spec.md"
	tasks = "specs/001-login/tasks.md"
	plan  = "specs/001-login/plan.md"
)

var tree = formattest.Files{
	spec:                     "# Login\n\n- **FR-001**: Dock.\n- **FR-002**: Charge.\n- **SC-001**: Fast.\n",
	tasks:                    "- [ ] T001 Build FR-001\n",
	"specs/002-cart/spec.md": "# Cart\n\n- **FR-001**: Hold.\n",
}

var definitions = []struct{ file, text, want string }{
	{spec, "- **FR-001**: a\n* **SC-002:** b\n\n**NFR-003** (P1): c", ":FR-001 = 1 of FR; :SC-002 = 2 of SC; :NFR-003 = 3 of NFR"},
	{spec, "- **FR-008b**: a\n- **FR-011-002**: b", ":FR-008b; :FR-011-002 = 2 of FR-011"},
	{spec, "- FR-001: a\n### FR-002: b", ":FR-001 = 1 of FR; :FR-002 = 2 of FR"},
	{spec, "- **FR-001**: a\n- FR-001: asked\n- **FR-001** is hard\n- [ ] T001 x\n```\n- **FR-002**: b\n```", ":FR-001 = 1 of FR"},
	{tasks, "- [ ] T001 a\n- [X] **T002** [P] b\n- [ ] T003-T005 c\n- T001: d\n- [ ] SC-001: e", "/tasks.md:T001 = 1 of T; /tasks.md:T002 = 2 of T"},
	{tasks, "#### T001: a\ntext", "/tasks.md:T001 = 1 of T"},
	{tasks, "- [ ]\u00a0T001\u00a0a", "/tasks.md:T001 = 1 of T"},
	{spec, "- __FR-001__: a\n- SC-001: b\n- **NFR-001** It must dock.", ":FR-001 = 1 of FR; :SC-001 = 1 of SC; :NFR-001 = 1 of NFR"},
	{plan, "- **FR-001**: a", ""},
}

func TestDefinitions(t *testing.T) {
	for _, c := range definitions {
		got := strings.Join(formattest.Read(t, tree.With(c.file, c.text)).Nodes(c.file, "requirement", "task"), "; ")
		formattest.Equal(t, strings.NewReplacer(" in specs/001-login", "", "specs/001-login", "").Replace(got), c.want)
	}
}

func TestAMisspeltIDIsNotPassedOver(t *testing.T) {
	var cures []string
	for _, p := range formattest.Read(t, tree.With(spec, "- **fr-001**: a\n- **FR\u2011002**: b\n- **FR-003**: c\n- utf-16: d\n")).File(spec).Doc().Problems {
		cures = append(cures, p.Cure)
	}
	formattest.Equal(t, cures, []string{"write it as FR-001", "write it as FR-002"})
}

func TestOnlyNumberedFeaturesHoldANumber(t *testing.T) {
	const timed = "specs/20260319-143022-search/spec.md"
	g := formattest.Read(t, tree.With(timed, "# Search\n"))
	formattest.Equal(t, g.Nodes(spec, "feature"), []string{"specs/001-login = 1 of specs"})
	formattest.Equal(t, g.Nodes(timed, "feature"), []string{"specs/20260319-143022-search"})
}

func TestAFeatureWithoutASpecHoldsItsNumber(t *testing.T) {
	const notes, only = "specs/003-van/research.md", "specs/003-van/plan.md"
	files := tree.With(only, "**Branch**: `003-van`\n").With(notes, "# Notes\n")
	g := formattest.Read(t, files)
	formattest.Equal(t, append(g.Nodes(only, "feature"), g.Nodes(notes, "feature")...), []string{"specs/003-van = 3 of specs"})
	formattest.RoundTrip(t, files, "specs/003-van", "specs/777-van", 777)
	if _, err := g.Rename("specs/003-van", "specs/003-bus"); err == nil || !strings.Contains(err.Error(), "has no spec.md") {
		t.Errorf("got %v", err)
	}
}

func TestContent(t *testing.T) {
	g := formattest.Read(t, tree.With(spec, "- **FR-001**: Dock\n  gently:\n\n  - fore\n- Other\n").With(tasks, "- [x] T001 Build\n  - [x] done\n"))
	formattest.Equal(t, g.Content("specs/001-login:FR-001"), "Dock gently: - fore")
	formattest.Equal(t, g.Content(tasks+":T001"), "Build")
}

func TestCitations(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{plan, "FR-001, T001; FR-009 XFR-001 FR-0011", "FR-001 -> 001-login:FR-001; T001 -> 001-login/tasks.md:T001"},
		{"specs/001-login/contracts/a.yaml", "# SC-001", "SC-001 -> 001-login:SC-001"},
		{plan, "`specs/002-cart/spec.md` FR-001", "002-cart -> 002-cart; FR-001 -> 002-cart:FR-001"},
		{plan, "spec 002 FR-002", "002 -> 002-cart [doubtful]; FR-002 -> 001-login:FR-002 [doubtful]"},
		{plan, "FR-001-FR-002, T001–009", "FR-001 -> 001-login:FR-001 [doubtful]; FR-002 -> 001-login:FR-002 [doubtful]; T001 -> 001-login/tasks.md:T001 [doubtful]"},
		{plan, "002-cart FR-001 and FR-002; our SC-001", "002-cart -> 002-cart; FR-001 -> 002-cart:FR-001; FR-002 -> 001-login:FR-002 [doubtful]; SC-001 -> 001-login:SC-001"},
		{plan, "FR-001 of 002-cart, FR-002 of 001-login", "FR-001 -> 001-login:FR-001 [doubtful]; 002-cart -> 002-cart; FR-002 -> 001-login:FR-002; 001-login -> 001-login"},
		{plan, "[FR-001](../002-cart/spec.md) SC-001 in 200 ms", "FR-001 -> 001-login:FR-001 [doubtful]; ../002-cart/spec.md -> 002-cart; SC-001 -> 001-login:SC-001"},
		{"a.go", "FR-002 FR-001", "FR-002 -> 001-login:FR-002 [doubtful]; FR-001 -> 002-cart:FR-001 [ambiguous, doubtful]"},
		{"a.py", "test_fr_002_mfa FR 002 xfr_002 fr_002.md fr_0021", "fr_002 -> 001-login:FR-002 [doubtful]; FR 002 -> 001-login:FR-002 [doubtful]"},
		{"a.go", "feature/002-cart. 002-carts 1002-cart 002", "002-cart -> 002-cart [doubtful]"},
		{"README.md", "- 002-cart: adds a cart", "002-cart -> 002-cart [row]"},
	} {
		got := strings.Join(formattest.Read(t, tree.With(c.file, c.text)).Links(c.file), "; ")
		formattest.Equal(t, strings.ReplaceAll(got, "specs/", ""), c.want)
	}
}

func TestRenumberAFeature(t *testing.T) {
	files := func(n string) formattest.Files {
		name := n + "-search"
		return tree.With("specs/"+name+"/spec.md", "**Feature Branch**: `"+name+"`\n\n- **FR-002**: Find.\n\nspec 002 FR-002, "+name+" FR-002\n").
			With("specs/"+name+"/plan.md", "[specs/"+name+"/spec.md](spec.md) [FR-002](../"+name+"/spec.md) [c](../002-cart/spec.md)").
			With("specs/"+name+"/mock.png", "\x00").
			With("README.md", "[Feature "+n+"](specs/"+name+"/) [api](specs/"+name+"/contracts/) "+name+" FR-002")
	}
	g := formattest.Read(t, files("002"))
	got, err := g.Renumber(g.Node("specs/002-search"), 100)
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, got, files("100"))
}

func TestRename(t *testing.T) {
	g := formattest.Read(t, tree)
	got, err := g.Rename("specs/001-login:FR-001", "specs/001-login:FR-010")
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, got, tree.With(spec, strings.Replace(tree[spec], "FR-001", "FR-010", 1)).With(tasks, "- [ ] T001 Build FR-010\n"))
	if got, err = g.Rename("specs/001-login", "specs/005-entry"); err != nil || got["specs/005-entry/tasks.md"] != tree[tasks] {
		t.Errorf("got %q, %v", got, err)
	}
	for _, c := range [][3]string{
		{"specs/001-login", "specs/002-login", "has the number 2"},
		{"specs/001-login", "other/003-login", "not an id for a feature"},
		{"specs/001-login:FR-001", "specs/002-cart:FR-005", "not an id for a requirement"},
		{"specs/001-login:FR-001", "specs/001-login:T005", "not an id for a requirement"},
	} {
		if _, err := g.Rename(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("rename to %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzFeature(f *testing.F) {
	for _, c := range definitions {
		f.Add(c.text + "\n`001-login` FR-001 [a](../001-login/spec.md)")
	}
	f.Fuzz(func(t *testing.T, text string) {
		files := tree.With(spec, text).With(tasks, text).With("README.md", text)
		formattest.RoundTrip(t, files, "specs/001-login", "specs/007-login", 7)
		formattest.RoundTrip(t, files, "specs/001-login:FR-001", "specs/001-login:FR-007", 7)
	})
}
