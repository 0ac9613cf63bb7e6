package check

import (
	"fmt"
	"slices"

	"ah/internal/format"
	"ah/internal/series"
	"ah/merge"
	"ah/specgraph"
)

// warnOfStrays names the files that the incoming side adds, and that seem to go on with
// a declared series whose patterns leave them out. A clash in one would pass unseen.
func (r *run) warnOfStrays(in merge.Input) {
	if len(r.config.Series) == 0 || r.req.ErrorsOnly {
		return
	}
	tip := in.Tips[1-r.merge.Target].Graph
	added := slices.DeleteFunc(slices.Clone(tip.Files()), func(f *specgraph.File) bool { return in.Base.File(f.Path) != nil })
	if len(added) == 0 {
		return
	}
	for _, s := range r.set.Layout.Sequences(in.Base) {
		if s.Series.Origin != series.Declared || s.Series.OnClash == series.Ignore {
			continue
		}
		except, _ := format.Compile("except", s.Series.Except) // the config has been validated
		for _, f := range added {
			standIn := series.StandIn(s.Entries[len(s.Entries)-1], f.Path)
			isInKnownSeries := slices.ContainsFunc(f.Doc().Entries, func(e specgraph.Entry) bool { return e.Node == 0 && in.Base.Highest(e.Sequence) > 0 })
			if standIn == "" || isInKnownSeries || slices.ContainsFunc(except, func(p format.Pattern) bool { return p.Covers(f.Path) }) {
				continue
			}
			entries := series.GoingOn(s.Name, s.Highest(), specgraph.NewFile(r.set.Layout.Read(standIn, f.Doc().Text), ""))
			if i := slices.IndexFunc(entries, func(n specgraph.Ref) bool { return len(tip.Holders(s.Name, n.Entry().Number)) == 0 }); i >= 0 {
				r.warnings = append(r.warnings, fmt.Sprintf(
					"%s seems to define %s, but the series %q leaves that file out, so the number was not checked; in .ah/config.yaml, add the file to that series or to its except",
					f.Path, s.Print(entries[i].Entry().Number), s.Series.Name))
			}
		}
	}
}
