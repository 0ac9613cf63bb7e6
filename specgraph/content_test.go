package specgraph_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ah/specgraph"
	"ah/specgraph/layout"
)

func TestContentDoesNotDependOnEarlierCalls(t *testing.T) {
	reader, err := layout.ForFile(layout.Options{}, "specs/loan.md")
	if err != nil {
		t.Fatal(err)
	}
	read := func() specgraph.Ref {
		const text = "---\nid: loan\nkind: intent\nstatement: See [[fine]] and [[ card ]].\n---\n"
		return specgraph.NewFile(reader.Read("specs/loan.md", text), "").Root()
	}
	asked := read()
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[ab]{0,2}`), 2, 2).Draw(t, "names")
		name := func(l specgraph.LinkRef) string { return names[l.Index] }
		got, want := asked.Content(name), read().Content(name)
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		clear(got) // the caller owns the result
	})
}
