package sequence

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"ah/specgraph"
	"ah/specgraph/layout"
)

func read(t *testing.T, files map[string]string) *specgraph.Graph {
	t.Helper()
	tree := fstest.MapFS{}
	for path, text := range files {
		tree[path] = &fstest.MapFile{Data: []byte(text)}
	}
	l, err := layout.Detect(layout.Options{}, []fs.FS{tree}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []*specgraph.File
	for path, text := range files {
		all = append(all, specgraph.NewFile(l.Read(path, text), ""))
	}
	return specgraph.New(all)
}

func TestATwinSharesMoreThanATitle(t *testing.T) {
	const head = "## Status\n\nAccepted\n\n## Decision\n\n"
	for decision, wantTwins := range map[string]int{
		"A van serves the villages.\n\nIt runs on Mondays.\n": 1,
		"The van is sold, and books go by post.\n":            0,
	} {
		g := read(t, map[string]string{
			"adr/0003-van.md":   "# 3. Van\n" + head + "A van serves the villages.\n",
			"adr/0002-fines.md": "# 2. Fines\n",
			"adr/0002-van.md":   "# 2. Van\n" + head + decision,
		})
		incoming := g.File("adr/0002-van.md")
		shifts := Settle(g, []*specgraph.File{incoming}, func(n specgraph.Ref) bool { return n.File != incoming })
		if twins := g.Twins(incoming.Root()); len(twins) != wantTwins || len(shifts) != 1-wantTwins {
			t.Errorf("%q: got the shifts %v and the twins %v", decision, shifts, twins)
		}
	}
}

func TestAnItemIsSortedWithinItsOwnList(t *testing.T) {
	const (
		tasks = "specs/001-van/tasks.md"
		later = "\n## Later\n\n- [ ] T003 c\n"
	)
	g := read(t, map[string]string{"specs/001-van/spec.md": "", tasks: "- [ ] T001 a\n- [ ] T004 d\n  - note\n- [ ] T002 b\n" + later})
	f := g.File(tasks)
	got, err := specgraph.Splice(f.Doc().Text, Sort(g, f, map[specgraph.Ref]bool{g.Lookup(tasks + ":T004")[0]: true}))
	if want := "- [ ] T001 a\n- [ ] T002 b\n- [ ] T004 d\n  - note\n" + later; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnEntryWhoseNumberWasFreeIsSortedToo(t *testing.T) {
	g := read(t, map[string]string{"CHANGELOG.md": "## #4\n## #3\n## #9\n## #5\n## #2\n"})
	f := g.File("CHANGELOG.md")
	got, err := specgraph.Splice(f.Doc().Text, Sort(g, f, map[specgraph.Ref]bool{g.Lookup("CHANGELOG.md#5")[0]: true}))
	if want := "## #9\n## #5\n## #4\n## #3\n## #2\n"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
