package entries

import (
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"ah/internal/series"
)

func TestFindPartsAgreesWithReadingEveryName(t *testing.T) {
	name := rapid.StringMatching(`db/(v2-)?[12]{1,2}[-_](fog|tide)(\.up|\.down|-annex)?\.sql`)
	rapid.Check(t, func(t *rapid.T) {
		var trees []fs.FS
		for _, names := range rapid.SliceOfN(rapid.SliceOfN(name, 0, 12), 1, 3).Draw(t, "trees") {
			tree := fstest.MapFS{}
			for _, name := range names {
				tree[name] = &fstest.MapFile{}
			}
			trees = append(trees, tree)
		}
		s, err := compile(series.Series{Name: "DB", Path: []string{"db/{n}*.sql", "db/v2-{n}*.sql"}})
		if err != nil {
			t.Fatal(err)
		}
		want, err := s.partsAmong(trees, slices.Clone)
		if err == nil {
			err = s.findParts(trees)
		}
		if err != nil || !maps.Equal(s.parts, want) {
			t.Fatalf("got %v, %v; want %v", s.parts, err, want)
		}
	})
}
