package specs

import (
	"reflect"
	"slices"

	"ah/internal/series"
	"ah/specgraph"
)

// A Series is one sequence of numbers that is read.
type Series struct {
	Name  string `json:"name"`
	Where string `json:"where"`
	// Entries is how many there are.
	Entries  int            `json:"entries"`
	Highest  int            `json:"highest"`
	OnClash  series.OnClash `json:"on_clash"`
	Declared bool           `json:"declared"`
	// Last is the highest number as the series writes it.
	Last string `json:"-"`
}

// Series lists the sequences in the folder of interest.
func (t *Tree) Series() []Series {
	listed := []Series{}
	for _, s := range t.sequences() {
		listed = append(listed, Series{
			Name: s.Series.Name, Where: s.Where, Entries: len(s.Entries), Highest: s.Highest(),
			OnClash: s.Series.OnClash, Declared: s.Series.Origin == series.Declared, Last: s.Print(s.Highest()),
		})
	}
	return listed
}

func (t *Tree) sequences() []series.Sequence {
	return slices.DeleteFunc(t.Layout.Sequences(t.Graph), func(s series.Sequence) bool {
		return !slices.ContainsFunc(s.Entries, func(n specgraph.Ref) bool { return t.Covers(n.File.Path) })
	})
}

// SeriesConfig returns the config that declares those series. It leaves out the
// lines that a built-in format or the sequences setting reads.
func (t *Tree) SeriesConfig() string {
	all := []series.Series{}
	for _, sequence := range t.sequences() {
		s, first := sequence.Series, sequence.Entries[0]
		isFormats := first.Index != 0 && (s.Origin == series.BuiltIn || !first.Policy().SeparateReview)
		if isFormats || slices.ContainsFunc(all, func(other series.Series) bool { return reflect.DeepEqual(s, other) }) {
			continue
		}
		if slices.ContainsFunc(all, func(other series.Series) bool { return other.Name == s.Name }) {
			s.Name += " in " + sequence.Where
		}
		all = append(all, s)
	}
	return series.Config(all)
}
