package merge

import (
	"cmp"
	"slices"

	"ah/merge/approval"
	"ah/merge/overlap"
	"ah/specgraph"
)

// A loss is a side's line that the result has wrongly lost or got back. It is not a node,
// and gets a review apart from the overlaps, whose stored approvals so stay valid.
type loss struct {
	why    Why
	side   overlap.Side
	action Action // what the side did with the line
	path   string // in the result
	// key identifies the line in the digest, and name for people, if its text will not do.
	key, name string
	at        specgraph.Location // in the side, or in the ancestor if the side removed it
	// remains reports whether the result of a later merge, which has the file, still has the fault.
	remains func(*result, *specgraph.File) bool
}

// withLosses adds a review of this merge's losses, and one for each prior merge whose
// losses have not been made good since.
func (out reviews) withLosses(fixed repaired, prior []*Report) reviews {
	for i, report := range prior {
		left := slices.DeleteFunc(slices.Clone(report.unfinished.lost), func(l loss) bool {
			f := fixed.graph.File(l.path)
			return f == nil || fixed.conflicts.has(l.path) || !l.remains(fixed.result, f)
		})
		out.addLosses(slices.Concat(left, fixed.unionLosses[i]), true)
	}
	out.addLosses(slices.Concat(out.lost, fixed.unionLosses[len(prior)]), false)
	return out
}

func (out *reviews) addLosses(losses []loss, earlier bool) {
	var subject approval.Subject
	for _, l := range losses {
		subject.Overlaps = append(subject.Overlaps, approval.Item{ID: l.path, Kind: string(l.why), Before: []specgraph.Value{{Field: "line", Text: l.key}}})
	}
	record := approval.Record{Digest: subject.Digest(), Renames: []approval.Rename{}}
	if len(losses) == 0 || slices.ContainsFunc(out.needed, func(known Review) bool { return known.Digest == record.Digest }) {
		return
	}
	for _, l := range losses {
		o := l.overlap()
		o.Digest, o.Earlier = record.Digest, earlier
		out.overlaps, record.Overlaps = append(out.overlaps, o), append(record.Overlaps, approval.Overlap{ID: o.ID, Kind: o.Kind})
	}
	out.needed = append(out.needed, Review{Digest: record.Digest, Record: record})
}

// maxQuoted is the most characters of a line that stand for it in an id.
const maxQuoted = 60

func (l loss) overlap() Overlap {
	text := []rune(l.at.Mark.In(l.at.Source))
	if len(text) > maxQuoted {
		text = append(text[:maxQuoted-1], '…')
	}
	id := cmp.Or(l.name, `"`+string(text)+`"`) + " in " + l.path
	cause := &Cause{Change{Side: l.side, ID: id, Action: l.action, After: &l.at}, overlap.Touches}
	if l.action == Removed {
		cause.Before, cause.After = cause.After, nil
	}
	o := Overlap{ID: id, Kind: overlap.Direct, Why: l.why, At: specgraph.Location{Path: l.path}, NeedsReview: true, Ours: []string{}, Theirs: []string{}}
	if l.side == overlap.Ours {
		o.Ours, o.Causes.Ours = []string{id}, cause
	} else {
		o.Theirs, o.Causes.Theirs = []string{id}, cause
	}
	return o
}

// Unsettled returns the files in which a merge given to [Recall] left something to repair
// or restore. The graphs of a later check must hold them, even if they no longer differ.
func (r *Report) Unsettled() (paths []string) {
	paths = slices.Clone(r.unfinished.numbered)
	for _, repair := range r.Repairs {
		paths = append(paths, repair.Path)
	}
	for _, l := range r.unfinished.lost {
		paths = append(paths, l.path)
	}
	for _, bad := range r.unfinished.unions {
		paths = append(paths, bad.path)
	}
	for l, meant := range r.unfinished.stale {
		if l.Link().Type.Navigation && meant.Valid() {
			paths = append(paths, meant.File.Path)
		}
	}
	for _, broken := range r.unfinished.broken {
		paths = append(paths, broken.path, broken.targetPath)
	}
	return paths
}
