package merge

import (
	"ah/merge/internal/align"
	"ah/merge/overlap"
	"ah/specgraph"
)

// content returns the content of a node of the result, in the ancestor's names.
func (r *result) content(n specgraph.Ref) []specgraph.Value {
	var origins [2]*align.File
	return r.fork.MergedContent(r.graph, n, r.identity, func(l specgraph.LinkRef) (side overlap.Side, written specgraph.LinkRef) {
		if origins[overlap.Ours] == nil {
			origins = r.originsInTips(n.File)
		}
		for _, s := range []overlap.Side{r.target, r.incoming()} {
			origin := origins[s].Origins[l.Index].Link
			if origin.File == nil {
				continue
			}
			meant := r.mergedMeaning(s, origin)
			isSameLink := origin.Text() == l.Text() || meant.Valid() && meant.Ref == r.graph.Target(l).Ref
			if isSameLink && (written.File == nil || r.wrote(s, origin) && !r.wrote(side, written)) {
				side, written = s, origin
			}
		}
		return side, written
	})
}
